"""Format the findings of `compare` and `ab` for the terminal, as Markdown and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from runner.analysis.compare.findings import Findings
from runner.analysis.compare.gate import Gate
from runner.analysis.compare.verdicts import Comparison
from runner.formats import cell, first_few, number
from runner.reporting import markdown
from runner.reporting.tables import TextTable
from runner.result.metrics import declared, find

CONTRIBUTIONS_SHOWN = 10
DIFFERENCES_SHOWN = 25


def as_json(findings: Findings, limit: float | None) -> str:
    everything = asdict(findings)
    document: dict[str, Any] = {"comparisons": everything.pop("comparisons")} | everything
    if limit is not None:
        gate = Gate(limit, findings.comparisons)
        document["gate"] = {
            "limit": limit,
            "outcome": gate.outcome,
            "passed": gate.outcome == "passed",
            "failures": list(map(_label, gate.failures)),
            "undecided": list(map(_label, gate.undecided)),
        }
    return json.dumps(document, indent=1)


def as_markdown(findings: Findings, limit: float | None) -> str:
    parts = [
        f"**{markdown.text(headline(findings.comparisons))}**",
        f"- A: {markdown.text(findings.a)}\n- B: {markdown.text(findings.b)}",
    ]
    for table in tables_of(findings):
        parts += [markdown.text(table.title), markdown.table(table.headings, table.rows), table.note]
    parts.append("\n".join(f"- {markdown.text(note)}" for note in findings.notes))
    return "\n\n".join(
        filter(None, [*parts, *(f"**{markdown.text(line)}**" for line in gate_lines(findings, limit))])
    )


def _label(each: Comparison) -> str:
    return f"{each.case}: {each.metric}" if each.case else each.metric


def headline(comparisons: list[Comparison]) -> str:
    first, counts = comparisons[0], Counter(each.verdict for each in comparisons)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    if first.case:
        return f"B against A: {tally}."
    if first.verdict == "incomparable" or first.ratio is None:
        sentence = f"A and B are incomparable on {first.metric}: {first.reason}."
    else:
        interval = f"95% confidence interval {first.low:.3f} to {first.high:.3f}" if first.low else ""
        span = "; ".join(filter(None, [interval, first.remark]))
        opening = {"same": "No change", "inconclusive": "Inconclusive"}.get(
            first.verdict, f"B is {first.verdict}"
        )
        change = f"B takes {first.ratio:.3f}x A's time"
        if not declared(first.metric).is_speed:
            change = (
                f"{_value(first, first.b)} against A's {_value(first, first.a)}, a ratio of {first.ratio:.3f}"
            )
        sentence = f"{opening} on {first.metric}: {change} ({span})."
    return sentence if len(comparisons) == 1 else f"{sentence} In all: {tally}."


def _value(each: Comparison, value: float | None) -> str:
    """Format a side's value with enough digits for the ratio to be checked."""
    return "-" if value is None else number(value, 4)


def gate_lines(findings: Findings, limit: float | None) -> Iterator[str]:
    if limit is None:
        return
    gate = Gate(limit, findings.comparisons)
    opening = f"Gate at {100 * limit:g}%"
    if gate.failures:
        named = first_few([f"{_label(each)} ({each.verdict})" for each in gate.failures], 5)
        yield f"{opening} failed: {named}."
    elif gate.undecided:
        named = first_few([_label(each) for each in gate.undecided], 5)
        yield f"{opening} is undecided: for {named}, a change above the limit is neither shown nor ruled out."
        yield "To decide, use `ab` with no --budget or a larger one, or raise the limit."
    elif (applied := max(map(gate.limit_of, gate.comparisons), default=limit)) > limit:
        yield f"Gate passed at {100 * applied:g}%, as a smaller change than that counts as none."
    else:
        yield f"{opening} passed."


def comparison_table(comparisons: list[Comparison]) -> TextTable:
    rows = [
        [
            _label(each),
            _value(each, each.a),
            _value(each, each.b),
            "-" if each.ratio is None else f"{each.ratio:.3f}",
            "" if each.low is None else f"{each.low:.3f} to {each.high:.3f}",
            ": ".join(filter(None, [each.verdict, each.reason])) + (each.remark and f" ({each.remark})"),
        ]
        for each in comparisons
    ]
    known = list(filter(None, (find(each.metric) for each in comparisons)))
    ratio = "time B/A" if all(metric.is_speed for metric in known) else "ratio"
    note = "A ratio above 1 means that B is worse. Where more is better, it is A / B."
    is_plain = all(metric.better == "lower" for metric in known)
    headings = ["metric", "A", "B", ratio, "95% interval", "verdict"]
    return TextTable("", headings, rows, frozenset({1, 2, 3, 4}), "" if is_plain else note)


def tables_of(findings: Findings) -> Iterator[TextTable]:
    yield comparison_table(findings.comparisons)
    if rows := findings.differences:
        more = (
            f" ({DIFFERENCES_SHOWN} of {len(rows)}; --json has all)" if len(rows) > DIFFERENCES_SHOWN else ""
        )
        shown = [[row["key"], _setting(row["a"]), _setting(row["b"])] for row in rows[:DIFFERENCES_SHOWN]]
        yield TextTable(f"What differs{more}", ["", "A", "B"], shown)
    if rows := findings.contributions:
        if "case" in rows[0]:
            rows = sorted(rows, key=lambda row: -abs(row["change_ms"]))
        shown = [
            [
                f"{row['case']}: {row['name']}" if "case" in row else row["name"],
                cell("", row["a_ms"]),
                cell("", row["b_ms"]),
                ("+" if row["change_ms"] > 0 else "") + number(row["change_ms"]),
                "-" if row["ratio"] is None else f"{row['ratio']:.2f}",
                cell("share", row["share"]),
            ]
            for row in rows[:CONTRIBUTIONS_SHOWN]
        ]
        headings = ["", "A ms", "B ms", "change ms", "B/A", "of all change"]
        yield TextTable(
            f"What accounts for it ({len(shown)} of {len(rows)} rows)",
            headings,
            shown,
            frozenset(range(1, 6)),
        )


def _setting(value: object) -> str:
    return value[:80] if isinstance(value, str) else "-" if value is None else json.dumps(value)[:80]

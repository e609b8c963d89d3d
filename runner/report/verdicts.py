"""The findings of `compare` and `ab`, for the terminal, Markdown and JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from runner.comparing.findings import Findings
from runner.comparing.verdicts import Comparison, gate
from runner.report import markdown
from runner.report.formats import cell, number
from runner.report.tables import Grid
from runner.report.terminal import Terminal

CONTRIBUTIONS_SHOWN = 10
DIFFERENCES_SHOWN = 25


def as_json(findings: Findings, limit: float | None) -> str:
    everything = asdict(findings)
    document: dict[str, Any] = {"comparisons": everything.pop("comparisons")} | everything
    if limit is not None:
        failures = gate(findings.comparisons, limit)
        document["gate"] = {"limit": limit, "passed": not failures, "failures": list(map(_label, failures))}
    return json.dumps(document, indent=1)


def as_markdown(findings: Findings, limit: float | None) -> str:
    parts = [
        f"**{markdown.text(_headline(findings))}**",
        f"- A: {markdown.text(findings.a)}\n- B: {markdown.text(findings.b)}",
    ]
    for grid in _grids(findings):
        parts += [markdown.text(grid.title), markdown.table(grid.headings, grid.rows)]
    parts.append("\n".join(f"- {markdown.text(note)}" for note in findings.notes))
    return "\n\n".join(
        filter(None, [*parts, *(f"**{markdown.text(line)}**" for line in _gate(findings, limit))])
    )


def show(findings: Findings, limit: float | None) -> None:
    terminal = Terminal()
    terminal.line(f"A: {findings.a}")
    terminal.line(f"B: {findings.b}")
    for grid in _grids(findings):
        terminal.grid(grid)
    terminal.line("")
    for note in findings.notes:
        terminal.line(note)
    for line in (_headline(findings), *_gate(findings, limit)):
        terminal.line(line, "bold")


def _label(each: Comparison) -> str:
    return f"{each.case}: {each.metric}" if each.case else each.metric


def _headline(findings: Findings) -> str:
    first, counts = findings.comparisons[0], Counter(each.verdict for each in findings.comparisons)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    if first.case:
        return f"B against A: {tally}."
    if first.verdict == "incomparable" or first.ratio is None:
        sentence = f"A and B are incomparable on {first.metric}: {first.reason}."
    else:
        span = "; ".join(filter(None, [f"{first.low:.3f} to {first.high:.3f}", first.remark]))
        opening = {"same": "No change", "inconclusive": "Inconclusive"}.get(
            first.verdict, f"B is {first.verdict}"
        )
        sentence = f"{opening} on {first.metric}: B takes {first.ratio:.3f}x A's time ({span})."
    return sentence if len(findings.comparisons) == 1 else f"{sentence} In all: {tally}."


def _gate(findings: Findings, limit: float | None) -> Iterator[str]:
    if limit is None:
        return
    if failures := gate(findings.comparisons, limit):
        named = ", ".join(f"{_label(each)} ({each.verdict})" for each in failures[:5])
        more = f" and {len(failures) - 5} more" if len(failures) > 5 else ""
        yield f"Gate at {100 * limit:g}% failed: {named}{more}."
        return
    open_cases = sum((each.high or 0) > 1 + limit for each in findings.comparisons)
    doubt = (
        f" For {open_cases} timing(s), a slowdown past it is neither shown nor ruled out."
        if open_cases
        else ""
    )
    yield f"Gate at {100 * limit:g}% passed.{doubt}"


def comparison_grid(comparisons: list[Comparison]) -> Grid:
    rows = [
        [
            _label(each),
            cell("", each.a),
            cell("", each.b),
            "-" if each.ratio is None else f"{each.ratio:.3f}",
            "" if each.low is None else f"{each.low:.3f} to {each.high:.3f}",
            ": ".join(filter(None, [each.verdict, each.reason])) + (each.remark and f" ({each.remark})"),
        ]
        for each in comparisons
    ]
    return Grid("", ["metric", "A", "B", "time B/A", "95% interval", "verdict"], rows, frozenset({1, 2, 3}))


def _grids(findings: Findings) -> Iterator[Grid]:
    yield comparison_grid(findings.comparisons)
    if rows := findings.differences:
        more = (
            f" ({DIFFERENCES_SHOWN} of {len(rows)}; --json has all)" if len(rows) > DIFFERENCES_SHOWN else ""
        )
        shown = [[row["key"], _setting(row["a"]), _setting(row["b"])] for row in rows[:DIFFERENCES_SHOWN]]
        yield Grid(f"What differs{more}", ["", "A", "B"], shown)
    if rows := findings.contributions:
        if "case" in rows[0]:
            rows = sorted(rows, key=lambda row: -abs(row["change_ms"]))
        shown = [
            [
                f"{row['case']}: {row['name']}" if "case" in row else row["name"],
                cell("", row["a_ms"]),
                cell("", row["b_ms"]),
                "+" * (row["change_ms"] > 0) + number(row["change_ms"]),
                "-" if row["ratio"] is None else f"{row['ratio']:.2f}",
                cell("share", row["share"]),
            ]
            for row in rows[:CONTRIBUTIONS_SHOWN]
        ]
        headings = ["", "A ms", "B ms", "change ms", "B/A", "of all change"]
        yield Grid(
            f"What accounts for it ({len(shown)} of {len(rows)} rows)",
            headings,
            shown,
            frozenset(range(1, 6)),
        )


def _setting(value: object) -> str:
    return value[:80] if isinstance(value, str) else "-" if value is None else json.dumps(value)[:80]

"""Format the findings of `compare` and `ab` for the terminal, as Markdown and as JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from runner.analysis.compare.findings import Findings
from runner.analysis.compare.gate import Gate
from runner.formats import cell, counted, first_few, number
from runner.kinds.common.tables import TextTable
from runner.kinds.common.verdict_text import comparison_table, headline, label
from runner.reporting import markdown

CONTRIBUTIONS_SHOWN = 10
DIFFERENCES_SHOWN = 25
LONGEST_NAME = 80


def as_json(findings: Findings, limit: float | None) -> str:
    everything = asdict(findings)
    document: dict[str, Any] = {"comparisons": everything.pop("comparisons")} | everything
    if limit is not None:
        gate = Gate(limit, findings.comparisons)
        document["gate"] = {
            "limit": limit,
            "outcome": gate.outcome,
            "passed": gate.outcome == "passed",
            "failures": list(map(label, gate.failures)),
            "undecided": list(map(label, gate.undecided)),
        }
    return json.dumps(document, indent=1)


def as_markdown(findings: Findings, limit: float | None) -> str:
    """Return the verdict in one line, and the rest folded away below it."""
    gate = list(gate_lines(findings, limit))
    verdict = headline(findings.comparisons, *_short_names(findings.a, findings.b))
    parts = [f"- A: {markdown.text(findings.a)}\n- B: {markdown.text(findings.b)}"]
    parts += [markdown.titled_table(table) for table in tables_of(findings)]
    parts.append("\n".join(f"- {markdown.text(note)}" for note in [*findings.notes, *gate[1:]]))
    summary = f"Details, with {counted(len(findings.caveats), 'caveat')}" if findings.caveats else "Details"
    return markdown.folded(" ".join([verdict, *gate[:1]]), summary, parts)


def _short_names(a: str, b: str) -> tuple[str, str]:
    """A side that is only a ref is named by it."""
    refs = [re.fullmatch(r"ref=(\S+)", name) for name in (a, b)]
    first, second = (ref[1].strip("'\"") if ref else name for ref, name in zip(refs, (a, b), strict=True))
    is_clear = any(refs) and first != second and max(len(first), len(second)) <= LONGEST_NAME
    return (first, second) if is_clear else ("A", "B")


def gate_lines(findings: Findings, limit: float | None) -> Iterator[str]:
    if limit is None:
        return
    gate = Gate(limit, findings.comparisons)
    opening = f"Gate at {100 * limit:g}%"
    if gate.failures:
        named = first_few([f"{label(each)} ({each.verdict})" for each in gate.failures], 5)
        yield f"{opening} failed: {named}."
    elif gate.undecided:
        named = first_few([label(each) for each in gate.undecided], 5)
        yield f"{opening} is undecided: for {named}, a change above the limit is neither shown nor ruled out."
        yield "To decide, use `ab` with no --budget or a larger one, or raise the limit."
    elif (applied := max(map(gate.limit_of, gate.comparisons), default=limit)) > limit:
        yield f"Gate passed at {100 * applied:g}%, as a smaller change than that counts as none."
    else:
        yield f"{opening} passed."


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

"""Print results in the terminal."""

import sys
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from rich.console import Console

from runner import kinds
from runner.analysis.compare.findings import Findings
from runner.analysis.ranking import Ranking
from runner.formats import first_few, fitted, printable, printable_lines, short_path, terminal_width, wrapped
from runner.kinds.common import verdict_text
from runner.kinds.common.tables import TextTable
from runner.reporting import key_figures, ranking_finding, sweep_table, tables, text_layout, verdicts
from runner.reporting.causes import each_cause_once
from runner.reporting.conclusions import unranked_ranges
from runner.reporting.heading import heading, heading_parts
from runner.result import Result, RunWarning, Sweep

PIPED_WIDTH = 140


class Terminal:
    """Prints results, tables and lines of text to standard output."""

    def __init__(self) -> None:
        self._width = terminal_width()
        self._console = Console(
            markup=False, emoji=False, highlight=False, soft_wrap=True, force_jupyter=False
        )

    def result(self, result: Result) -> None:
        self.line(heading(result), "bold")
        for text_table in tables.text_tables(result):
            self.table(text_table)
        if found := key_figures.figures(result):
            table = TextTable("", ["", "", "95% interval", ""], list(map(list, found)), frozenset({1, 2}))
            self.table(table, bold={at for at, figure in enumerate(found) if figure.label[0] != " "})
        self.line("")
        for note in result.notes:
            self.line(note)
        for warning in each_cause_once(result.warnings):
            self._warning(warning)
        if (advice := kinds.named(result.kind).advice) and (findings := advice(result)):
            self.line("")
            self.line("Findings, by the time that each could win", "bold")
            for number, text in enumerate(findings, 1):
                self.line(f"{number}. {text}")
            self.line("")
        if result.error:
            print(fitted(f"{result.status}: {printable_lines(result.error)}"), file=sys.stderr)

    def table(self, table: TextTable, bold: Container[int | None] = ()) -> None:
        """Print a table. `bold` has the indices of the rows to stress."""
        self.line("")
        if table.title:
            self.line(table.title)
        for text, row in text_layout.table_lines(table, self._width or PIPED_WIDTH):
            self._console.print(text, style="bold" if row in bold else "")
        if table.note:
            self.line(table.note, "dim")

    def job(self, label: str, result: Result, after: str = "") -> None:
        names = sweep_table.present(sweep_table.HEADLINES, [result])
        found = ", ".join(sweep_table.headline(result, name) for name in names)
        if result.awaits_pairing:
            label += ", first pass"
        if result.error:
            text = f"{label}: {result.status}. {result.error}{found and f' Measured: {found}.'}{after}"
            for line in text.split("\n"):
                self.line(line, "yellow" if result.status == "skipped" else "red")
        else:
            self.line(f"{label}: {found or result.status}{after}")

    def comparison(self, sweep: Sweep, results: list[Result], rankings: list[Ranking]) -> None:
        self.line("")
        self.line(f"{sweep.name}: {len(results)} of {sweep.jobs} jobs", "bold")
        for shared in _shared_lines(results):
            self.line(shared)
        if results:
            self.table(sweep_table.text_table(results, rankings))
        self._sweep_warnings(results)
        for ranking in rankings:
            self.line(ranking_finding.text(ranking, results), "bold")
        for text, _ in unranked_ranges(results):
            self.line(text, "bold")

    def findings(self, findings: Findings, limit: float | None) -> None:
        """Print what `ab` or `compare` found. `limit` is that of `--fail-above`."""
        self.line(f"A: {findings.a}")
        self.line(f"B: {findings.b}")
        for table in verdicts.tables_of(findings):
            self.table(table)
        self.line("")
        for note in findings.notes:
            self.line(note)
        for line in (verdict_text.headline(findings.comparisons), *verdicts.gate_lines(findings, limit)):
            self.line(line, "bold")

    def footer(self, saved: Path, upload_status: str, unsaved: str | None) -> None:
        """Say where the results are. `unsaved` is the message to give instead, if they are not all there."""
        if unsaved:
            self.command(unsaved, "red")
        else:
            self.line(f"Saved: {short_path(saved)}")
        self.line(upload_status)

    def _sweep_warnings(self, results: list[Result]) -> None:
        """Print each kind of warning once, with the jobs that gave it."""
        by_code: dict[str, dict[int, RunWarning]] = defaultdict(dict)
        for index, result in enumerate(results, 1):
            for warning in result.warnings:
                by_code[warning.code].setdefault(index, warning)
        for jobs in by_code.values():
            first, *others = jobs
            also = f" Also job {first_few(list(map(str, others)), 12)}." if others else ""
            self._warning(jobs[first], f"job {first}, ", also)

    def _warning(self, warning: RunWarning, before: str = "", after: str = "") -> None:
        self.line(f"warning ({warning.code}): {before}{warning.message}{after} {warning.remedy}", "yellow")

    def line(self, text: str, style: str = "") -> None:
        self._console.print(fitted(printable(text)), style=style)

    def command(self, text: str, style: str = "") -> None:
        """Print a line that ends in a shell command, so that the command can be pasted even if it wraps."""
        parts = wrapped(printable(text), self._width - 2 if self._width else len(text) * 10)
        self._console.print(" \\\n".join(parts), style=style)


def _shared_lines(results: list[Result]) -> list[str]:
    """Return the parts of the heading that all measured jobs share, and a line on each phase's scope."""
    ran = [result for result in results if result.metrics]
    if not ran:
        return []
    headings = [heading_parts(result) for result in ran]
    shared = " | ".join(part for part in headings[0] if all(part in other for other in headings))
    scopes = [
        f"{name}: {_shared_scope([result.scopes.get(name, scope) for result in ran])}"
        for name, scope in ran[0].scopes.items()
        if "/" not in name
    ]
    return [line for line in (shared, *scopes) if line]


def _shared_scope(scopes: list[str]) -> str:
    parts = [part for part in scopes[0].split("; ") if all(part in other.split("; ") for other in scopes)]
    if len(set(scopes)) == 1:
        return scopes[0]
    return "; ".join([*parts, "the rest differs between jobs"]) if parts else "the step differs between jobs"

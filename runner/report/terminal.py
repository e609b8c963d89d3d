"""Results in the terminal."""

import os
import sys
from collections import defaultdict
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from runner.report import comparison, figures, tables
from runner.report.formats import plain
from runner.result import Caution, Result, Sweep

PIPED_WIDTH = 140


class Terminal:
    def __init__(self) -> None:
        width = None if sys.stdout.isatty() else PIPED_WIDTH
        self._console = Console(markup=False, emoji=False, highlight=False, width=width)

    def result(self, result: Result) -> None:
        self.line(figures.heading(result), "bold")
        for grid in tables.grids(result):
            self.grid(grid)
        if found := list(figures.figures(result)):
            table = _table("", "", "95% interval", "")
            table.columns[1].justify = "right"
            for column in table.columns[:3]:
                column.no_wrap = True
            for figure in found:
                table.add_row(*map(plain, figure), style="" if figure.label.startswith(" ") else "bold")
            self.line("")
            self._console.print(table)
        self.line("")
        for note in result.notes:
            self.line(note)
        for warning in result.warnings:
            self._warning(warning)
        if result.error:
            print(f"{result.status}: {plain(result.error)}", file=sys.stderr)

    def grid(self, grid: tables.Grid) -> None:
        table = _table(*grid.headings)
        for index in grid.numeric:
            table.columns[index].justify, table.columns[index].no_wrap = "right", True
        for row in grid.rows:
            table.add_row(*map(plain, row))
        self.line("")
        if grid.title:
            self.line(grid.title)
        self._console.print(table)

    def job(self, label: str, result: Result, after: str = "") -> None:
        names = comparison.present(comparison.HEADLINES, [result])
        found = ", ".join(comparison.headline(result, name) for name in names)
        if result.error:
            self.line(
                f"{label}: {result.status}. {result.error}{found and f' Measured: {found}.'}{after}",
                "yellow" if result.status == "skipped" else "red",
            )
        else:
            self.line(f"{label}: {found or result.status}{after}")

    def comparison(self, sweep: Sweep, results: list[Result]) -> None:
        self.line("")
        self.line(f"{sweep.name}: {len(results)} of {sweep.jobs} jobs", "bold")
        for shared in _shared(results):
            self.line(shared)
        self.grid(comparison.grid(results))
        if any(result.metrics for result in results):
            self.line("Speed is against the first job. An interval does not cover drift between jobs.", "dim")
        self._sweep_warnings(results)

    def closing(self, saved: Path, advice: str) -> None:
        relative = os.path.relpath(saved)
        self.line(f"Saved: {saved if relative.startswith('..') else relative}")
        self.line(advice)

    def _sweep_warnings(self, results: list[Result]) -> None:
        """Each kind of warning once, with the jobs that gave it."""
        by_code: dict[str, dict[int, Caution]] = defaultdict(dict)
        for index, result in enumerate(results, 1):
            for warning in result.warnings:
                by_code[warning.code].setdefault(index, warning)
        for jobs in by_code.values():
            first, *others = jobs
            also = (
                f" Also job {', '.join(map(str, others[:12]))}{' and more' * (len(others) > 12)}."
                if others
                else ""
            )
            self._warning(jobs[first], f"job {first}, ", also)

    def _warning(self, warning: Caution, before: str = "", after: str = "") -> None:
        self.line(f"warning ({warning.code}): {before}{warning.message}{after} {warning.remedy}", "yellow")

    def line(self, text: str, style: str = "") -> None:
        self._console.print(plain(text), style=style, soft_wrap=True)


def _shared(results: list[Result]) -> list[str]:
    """The parts of the heading, and the scopes, that hold for every job that ran."""
    ran = [result for result in results if result.metrics]
    if not ran:
        return []
    headings = [figures.heading(result).split(" | ") for result in ran]
    heading = " | ".join(part for part in headings[0] if all(part in other for other in headings))
    scopes = [
        f"{name}: {scope}"
        if all(r.scopes.get(name, scope) == scope for r in ran)
        else f"{name}: the scope differs between jobs"
        for name, scope in ran[0].scopes.items()
        if "/" not in name
    ]
    return [line for line in (heading, *scopes) if line]


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")  # Never cut a number short.
    return table

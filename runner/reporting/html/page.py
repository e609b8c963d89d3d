"""Render the HTML report. The page holds no script and fetches nothing."""

import base64
import io
from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from runner.analysis.ranking import RankedJob, Ranking
from runner.kinds.common.kind import KeyFigure
from runner.kinds.common.tables import TextTable
from runner.reporting import (
    charts,
    conclusions,
    key_figures,
    report_tables,
    run_finding,
    sweep_table,
    tables,
)
from runner.reporting.conclusions import RankedSweep
from runner.reporting.heading import heading
from runner.reporting.html import plots, sweep_plots
from runner.reporting.report import Report, ranked_table
from runner.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILE = "report.html"
MAX_RANKED_JOBS = 30
MAX_DETAILED_RUNS = 6
"""The most runs, sweeps or trends whose charts are shown. Each one's take most of a second to draw."""


@dataclass(frozen=True)
class RunDetail:
    """The figures, tables and charts in one run's section of the page."""

    number: int
    result: Result
    heading: str
    figures: list[KeyFigure]
    text_tables: list[TextTable]
    pictures: list[tuple[str, str]]


@dataclass(frozen=True)
class RankingChart:
    """One ranking in a sweep's section of the page: a table with a bar for each job, and plots."""

    table: TextTable
    jobs: list[RankedJob]
    """The jobs in the table's rows."""
    fastest: list[str]
    scale: float
    """The speed at which a bar has its full length."""
    left_out: int
    pictures: list[str]


def render(report: Report) -> str:
    results, runs = report.results, report.runs
    in_sweeps = {result.id for sweep in report.sweeps for result in sweep.results}
    with_tables = [
        (number, result)
        for number, result in runs
        if result.tables or run_finding.explanation(result) or len(runs) == 1
    ]
    with charts.style():
        across = {
            "batch": _picture(plots.against_batch_size([run for run in runs if run[1].id not in in_sweeps])),
            "timelines": _picture(plots.timelines(runs)),
        }
        ranked = [sweep for sweep in report.sweeps if any(each.has_speeds for each in sweep.rankings)]
        sweeps = [
            (
                sweep,
                [
                    _chart(sweep, each, later < MAX_DETAILED_RUNS)
                    for each in sweep.rankings
                    if each.has_speeds
                ],
            )
            for later, sweep in reversed(list(enumerate(reversed(ranked))))
        ]
        by_length = [each for each in report.sweeps if sweep_table.lengths_note(each.results)]
        lengths = [
            (each, list(map(_picture, sweep_plots.against_lengths(each.results))))
            for each in by_length[-MAX_DETAILED_RUNS:]
        ]
        stepped = sorted(report.trends, key=lambda each: not any(point.step for point in each.points))
        trends = [_picture(sweep_plots.by_commit(each)) for each in stepped[:MAX_DETAILED_RUNS]]
        details = [_detail(number, result) for number, result in _detailed(with_tables)]
    statuses = [result.status for result in results if not result.is_trial]
    dates = sorted(result.started[:10] for result in results if result.started)
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("page.html").render(
        title=report.title,
        conclusions=report.conclusions,
        sweeps=sweeps,
        lengths=lengths,
        trends=trends,
        runs=runs,
        dates=" to ".join(dict.fromkeys(dates[:1] + dates[-1:])),
        failed=len(conclusions.failed(results)),
        interrupted=statuses.count("interrupted"),
        skipped=statuses.count("skipped"),
        machines=_machines(results),
        hardware=report_tables.hardware(runs),
        hardware_note=report_tables.HARDWARE_NOTE,
        across=across,
        details=details,
        left_out=len(with_tables) - len(details),
        problems=report_tables.problems(runs),
        headlines=report_tables.headlines,
        scopes=_scopes,
    )


def _detailed(runs: list[tuple[int, Result]]) -> list[tuple[int, Result]]:
    """Return the runs that get a section: every search of `tune`, and the latest of the others."""
    latest = [number for number, result in runs if result.kind != "tune"][-MAX_DETAILED_RUNS:]
    return [(number, result) for number, result in runs if result.kind == "tune" or number in latest]


def _chart(sweep: RankedSweep, ranking: Ranking, with_plots: bool) -> RankingChart:
    jobs, by_id = ranking.by_speed()[:MAX_RANKED_JOBS], {result.id: result for result in sweep.results}
    figures = chain(
        sweep_plots.against_swept_numbers(ranking, by_id),
        sweep_plots.against_accuracy(ranking, by_id),
        sweep_plots.against_divergence(ranking, by_id),
    )
    return RankingChart(
        ranked_table(sweep, ranking, MAX_RANKED_JOBS),
        jobs,
        ranking.fastest,
        min(max(job.high for job in jobs), 1.5 * jobs[0].speed),
        len(ranking.jobs) - len(jobs),
        list(map(_picture, figures)) if with_plots else [],
    )


def _machines(results: list[Result]) -> list[str]:
    """Describe each machine once, with its commit or with the number of commits that ran on it."""
    commits: dict[str, set[str]] = defaultdict(set)
    for result in filter(_machine, results):
        of_machine = commits[_machine(result)]
        if git := result.environment.get("git"):
            of_machine.add(f"commit {git['commit'][:10]}" + (" with changes" if git["dirty"] else ""))
    return [
        " · ".join([name, *(found if len(found) < 2 else [f"{len(found)} commits"])])
        for name, found in commits.items()
    ]


def _machine(result: Result) -> str:
    environment = result.environment
    if "versions" not in environment:
        return ""
    gpu = environment.get("gpu") or {}
    parts = [gpu.get("name") or environment["cpu"]["model"], f"torch {environment['versions']['torch']}"]
    parts += [
        f"{label} {gpu[key]}" for key, label in (("driver", "driver"), ("cuda", "CUDA")) if gpu.get(key)
    ]
    return " · ".join(parts)


def _scopes(result: Result) -> list[str]:
    return [f"{name}: {scope}" for name, scope in result.scopes.items() if "/" not in name]


def _detail(number: int, result: Result) -> RunDetail:
    text_tables = list(tables.text_tables(result))
    drawn = (charts.CHARTS[name] for name in charts.names(result.tables))
    pictures = [(chart.title, _picture(chart.draw(result))) for chart in drawn]
    return RunDetail(number, result, heading(result), key_figures.figures(result), text_tables, pictures)


def _picture(figure: "Figure | None") -> str:
    if figure is None:
        return ""
    figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"

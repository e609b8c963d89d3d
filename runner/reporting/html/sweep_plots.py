"""Draw a sweep's speed against what was swept and against accuracy or divergence, and a trend by commit."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from runner.analysis import common_images
from runner.analysis.ranking import Ranking
from runner.analysis.trend import Trend
from runner.formats import printable
from runner.kinds.common.catalogue import declared, names
from runner.kinds.common.work import LENGTHS
from runner.reporting import sweep_table
from runner.reporting.charts import divergence
from runner.reporting.html.plots import MAX_LINES, finish, panels
from runner.result import Result, accuracy, quality
from runner.result.metric import Use

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SPEED = "speed, relative to the first job"
MAX_TICKS = 12
MIN_ACCURACY_SPAN = 0.1
"""So that a difference of one image does not fill the plot."""
MAX_NUMBERED = 30


def against_swept_numbers(ranking: Ranking, by_id: dict[str, Result]) -> Iterator["Figure"]:
    """Yield a plot for each key that was swept over numbers, with a line for each setting of the others."""
    jobs = [(by_id[job.id].swept, (job.speed, job.low, job.high)) for job in ranking.jobs]
    return _against_numbers(jobs, f"{declared(ranking.metric).label} speed", SPEED)


def against_lengths(results: list[Result]) -> Iterator["Figure"]:
    """Yield plots of the jobs' own figures against each length that was swept."""
    for name in sweep_table.present(names(Use.HEADLINE | Use.COLUMN), results):
        jobs = [
            (r.swept, tuple(r.metrics.get(name + end, r.metrics[name]) for end in ("", "_low", "_high")))
            for r in results
            if name in r.metrics
        ]
        yield from _against_numbers(jobs, declared(name).label, declared(name).unit, only=tuple(LENGTHS))


def _against_numbers(
    jobs: Sequence[tuple[dict[str, str], tuple[float, ...]]],
    what: str,
    unit: str,
    only: tuple[str, ...] = ("",),
) -> Iterator["Figure"]:
    """A job is its swept settings, and a value with its interval. Keys that end in one of `only` count."""
    settings = [swept for swept, _ in jobs]
    for key in settings[0]:
        numbers = [_number(each.get(key, "")) for each in settings]
        if key in ("seed", "gpu") or not all(map(math.isfinite, numbers)) or len(set(numbers)) < 2:
            continue
        if not key.endswith(only):
            continue
        lines: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        for number, (_, values), setting in zip(numbers, jobs, settings, strict=True):
            lines[" ".join(f"{k}={v}" for k, v in setting.items() if k != key)].append((number, *values))
        figure, (axes,) = panels(1)
        for label, points in list(lines.items())[-MAX_LINES:]:
            x, y, low, high = np.array(sorted(points)).T
            legend = label and f" {printable(label)[:70]}"
            axes.errorbar(x, y, np.abs([y - low, high - y]), fmt="o-", markersize=4, capsize=3, label=legend)
        ticks = sorted(set(numbers))
        axes.set(
            xscale="log" if 0 < 8 * ticks[0] <= ticks[-1] else "linear", xlabel=printable(key), ylabel=unit
        )
        ticks = ticks[:: math.ceil(len(ticks) / MAX_TICKS)]
        axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        axes.minorticks_off()
        finish(axes, f"{what} against {printable(key)}", min(len(lines), MAX_LINES), len(lines))
        yield figure


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def against_accuracy(ranking: Ranking, by_id: dict[str, Result]) -> Iterator["Figure"]:
    """Yield a plot of speed against accuracy if the jobs have one."""
    for name in names(Use.ACCURACY) if ranking.metric.startswith("test/") else []:
        jobs = [job for job in ranking.by_speed() if name in by_id[job.id].metrics]
        results = [by_id[job.id] for job in jobs]
        if len(jobs) < 2:
            continue
        common = common_images.accuracies(results, name)
        scores = common or [accuracy.of(result, name) for result in results]
        figure, (axes,) = panels(1)
        for at, (job, score) in enumerate(zip(jobs, scores, strict=True)):
            low, high = score.interval or (score.value, score.value)
            across, down = (
                [[job.speed - job.low], [job.high - job.speed]],
                np.abs([[score.value - low], [high - score.value]]),
            )
            style: dict[str, Any] = {"color": f"C{at}", "label": f" {job.rank}. {printable(job.name)[:70]}"}
            if at >= MAX_LINES:
                style = {"color": "0.6", "label": " slower jobs" if at == MAX_LINES else ""}
            axes.errorbar(job.speed, score.value, down, across, fmt="o", ecolor="#aab4c2", **style)
            if at < MAX_NUMBERED:
                axes.annotate(
                    str(job.rank), (job.speed, score.value), xytext=(5, 5), textcoords="offset points"
                )
        axes.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(0, -0.2))
        figure.set_figheight(figure.get_figheight() + 0.17 * min(len(jobs), MAX_LINES + 1))
        images = f", on {scores[0].amount}" if common and scores[0].cut else ""
        label = declared(name).label + (images if common else ", each on its own images")
        axes.set(xlabel=SPEED, ylabel=label)
        axes.set_title("accuracy against speed", loc="left", fontweight="bold")
        axes.margins(0.1)
        low, high = axes.get_ylim()
        pad = max(MIN_ACCURACY_SPAN - (high - low), 0) / 2
        axes.set_ylim(low - pad, high + pad)
        axes.grid(alpha=0.2)
        yield figure


def against_divergence(ranking: Ranking, by_id: dict[str, Result]) -> Iterator["Figure"]:
    """Yield a plot of speed against KL divergence if a job has one. That of eager fp32 is 0."""
    points = [
        divergence.Point(
            job.name, divergence.with_ends(result.metrics, quality.KL), (job.speed, job.low, job.high)
        )
        for job in ranking.by_speed()
        if quality.KL in (result := by_id[job.id]).metrics
        or quality.is_reference(result.config, result.model)
    ]
    if len(points) > 1 and any(point.divergence[0] for point in points):
        figure, (axes,) = panels(1)
        divergence.plot(axes, points, SPEED)
        axes.set_title("speed against divergence", loc="left", fontweight="bold")
        yield figure


def by_commit(trend: Trend) -> "Figure":
    figure, (axes,) = panels(1)
    axes.plot([point.value for point in trend.points], "o-", markersize=4)
    for at, point in enumerate(trend.points):
        if point.step:
            colour = "#b3261e" if point.step > 1 else "#1b7f4b"
            axes.axvline(at - 0.5, color=colour, linestyle="--", linewidth=1)
            text = f"{trend.step_text(point.step)} "
            axes.text(
                at - 0.5,
                0.04,
                text,
                color=colour,
                ha="right",
                rotation=90,
                transform=axes.get_xaxis_transform(),
            )
    ticks = range(0, len(trend.points), math.ceil(len(trend.points) / (2 * MAX_TICKS)))
    axes.set_xticks(ticks, [printable(trend.points[at].commit) for at in ticks], rotation=60, ha="right")
    axes.set(ylabel=declared(trend.metric).heading)
    finish(axes, printable(trend.name)[:70], 1, 1)
    return figure

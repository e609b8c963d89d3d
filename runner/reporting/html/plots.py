"""Draw the plots that span runs: throughput against batch size, and each iteration's time."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from runner import kinds
from runner.formats import printable
from runner.kinds.common import catalogue
from runner.kinds.common.figures import reduced_batch_remark
from runner.reporting.report_tables import NumberedRuns
from runner.result import Result, environment, flattened
from runner.result.metric import Use
from runner.spec.run import measured_settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_LINES = 8
LOG_SCALE_ABOVE_RATIO = 30
TIMELINE_POINTS = 300
KEYS_IGNORED_FOR_CURVES = ("batch_size", "seed", "budget_s", "timeout_s", "repeats", "warmup.", "benchmark.")
"""Prefixes of config keys. Runs that differ only in these keys are points on the same curve."""

Setup = tuple[tuple[str, str], ...]
"""The settings that the runs of one curve share, as text."""


def panels(count: int) -> "tuple[Figure, list[Axes]]":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.2, 3.2 * count), layout="constrained")
    return figure, [figure.add_subplot(count, 1, index + 1) for index in range(count)]


def finish(axes: "Axes", title: str, shown: int, total: int) -> None:
    axes.set_title(
        title + (f" (the last {shown} of {total})" if shown < total else ""), loc="left", fontweight="bold"
    )
    low, high = axes.dataLim.intervaly
    if 0 < LOG_SCALE_ABOVE_RATIO * low < high:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
    else:
        axes.set_ylim(0, 1.08 * high)
    axes.grid(alpha=0.2)
    if axes.get_legend_handles_labels()[0]:
        columns = 2 if shown > 2 else 1
        axes.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(0, -0.2), ncols=columns)


def _setup(result: Result, phase: str) -> Setup:
    settings = {"ranks": result.environment.get("world_size")} | {
        key: value
        for key, value in flattened(measured_settings(result.config)).items()
        # The loader benchmark has its own input size, which does separate curves.
        if not key.startswith(KEYS_IGNORED_FOR_CURVES) or (phase, key) == ("loader", "benchmark.input_size")
    }
    settings |= {what.removeprefix("the "): value for what, value in environment.conditions(result).items()}
    return tuple(
        (key, str(value).lower() if isinstance(value, bool) else str(value))
        for key, value in settings.items()
    )


def _curves(runs: NumberedRuns, metric: str) -> dict[str, list[Result]]:
    """Group runs that differ only in batch size into curves.

    Each curve is named by its model, and by the settings that distinguish it from that model's other curves.
    """
    phase = metric.partition("/")[0]
    groups: dict[tuple[str, Setup], list[Result]] = defaultdict(list)
    for _, result in runs:
        if catalogue.shown([metric], result.metrics):
            groups[result.model["name"], _setup(result, phase)].append(result)
    curves = {
        key: found
        for key, found in groups.items()
        if len({r.metrics[f"{phase}/batch_size"] for r in found}) > 1
    }
    named = {}
    for (model, setup), found in curves.items():
        common = set(setup).intersection(*(other for name, other in curves if name == model))
        named[" ".join([model, *("=".join(pair) for pair in setup if pair not in common)])] = found
    return named


def against_batch_size(runs: NumberedRuns) -> "Figure | None":
    rates = {name: curves for name in catalogue.names(Use.BATCH_PLOT) if (curves := _curves(runs, name))}
    if not rates:
        return None
    figure, all_axes = panels(len(rates))
    for axes, (name, curves) in zip(all_axes, rates.items(), strict=True):
        phase, sizes = name.partition("/")[0], set()
        for label, results in list(curves.items())[-MAX_LINES:]:
            points = sorted(
                [
                    r.metrics[f"{phase}/batch_size"],
                    *(r.metrics.get(name + end, r.metrics[name]) for end in ("", "_low", "_high")),
                ]
                for r in results
            )
            batch, rate, low, high = np.array(points).T
            bars = axes.errorbar(
                batch,
                rate,
                np.abs([rate - low, high - rate]),
                fmt="o",
                markersize=4,
                capsize=3,
                label=f" {printable(label)[:70]}",
            )
            distinct = np.unique(batch)
            axes.plot(
                distinct,
                [rate[batch == size].mean() for size in distinct],
                color=bars[0].get_color(),
                linewidth=1.2,
            )
            sizes |= set(distinct)
        axes.set(xscale="log", xlabel="batch size", ylabel=catalogue.declared(name).unit)
        ticks = sorted(sizes)[:: math.ceil(len(sizes) / 12)]
        axes.set_xticks(ticks, [f"{size:g}" for size in ticks])
        axes.minorticks_off()
        finish(axes, phase, min(len(curves), MAX_LINES), len(curves))
    return figure


def timelines(runs: NumberedRuns) -> "Figure | None":
    phases = {
        phase: found
        for phase in kinds.every()
        if (found := [(i, r) for i, r in runs if r.samples.get(phase)])
    }
    if not phases:
        return None
    figure, all_axes = panels(len(phases))
    for axes, (phase, found) in zip(all_axes, phases.items(), strict=True):
        for colour, (index, result) in enumerate(found[-MAX_LINES:]):
            for process, samples in enumerate(result.samples[phase]):
                times = 1000 * np.array(samples.seconds)
                # Plot the slowest step of each group, so that downsampling hides no stall.
                stride = math.ceil(len(times) / TIMELINE_POINTS)
                starts = np.arange(0, len(times), stride)
                name = ", ".join(
                    filter(None, [printable(result.name)[:44], reduced_batch_remark(result.metrics, phase)])
                )
                label = None if process else f"{index}. {name}"
                marker = "." if len(times) <= 60 else None
                axes.plot(
                    starts + 1,
                    np.maximum.reduceat(times, starts),
                    color=f"C{colour}",
                    linewidth=1,
                    marker=marker,
                    label=label,
                )
        axes.set(xlabel="iteration", ylabel="ms")
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        finish(axes, phase, min(len(found), MAX_LINES), len(found))
    return figure

"""Pictures across runs: throughput against batch size, and each iteration's time."""

import math
from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from runner.report.formats import plain
from runner.report.sheets import Numbered, device
from runner.result import Result, flattened
from runner.summary import reduced_batch

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LINES = 8
WIDE_RANGE = 30
TIMELINE_POINTS = 300
RATES = {
    "train": "train/images_per_s",
    "test": "test/images_per_s",
    "latency": "latency/fps",
    "loader": "loader/images_per_s",
}
BESIDE_THE_POINT = (
    "batch_size",
    "seed",
    "budget_s",
    "timeout_s",
    "repeats",
    "tracking.",
    "warmup.",
    "roofline.",
    "benchmark.",
)
"""Keys that do not make two runs different curves."""

Setup = tuple[tuple[str, str], ...]
"""The settings that the runs of one curve share, as text."""


def _panels(count: int) -> "tuple[Figure, list[Axes]]":
    from matplotlib.figure import Figure

    columns = min(count, 2)
    figure = Figure(
        figsize=(10.5 if columns > 1 else 7.5, 3.7 * math.ceil(count / columns)), layout="constrained"
    )
    return figure, [
        figure.add_subplot(math.ceil(count / columns), columns, index + 1) for index in range(count)
    ]


def _finish(axes: "Axes", title: str, shown: int, total: int) -> None:
    axes.set_title(
        title + (f" (the last {shown} of {total})" if shown < total else ""), loc="left", fontweight="bold"
    )
    low, high = axes.dataLim.intervaly
    if 0 < WIDE_RANGE * low < high:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,g}")
    else:
        axes.set_ylim(0, 1.08 * high)
    axes.grid(alpha=0.2)
    axes.legend(
        frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(0, -0.17), ncols=2 if shown > 4 else 1
    )


def _setup(result: Result, phase: str) -> Setup:
    settings = {"device": device(result)} | {
        key: value
        for key, value in flattened(result.config).items()
        # The loader's images have a size of their own, apart from the model's.
        if not key.startswith(BESIDE_THE_POINT) or (phase, key) == ("loader", "benchmark.input_size")
    }
    settings["torch"] = result.environment.get("versions", {}).get("torch")
    return tuple(
        (key, str(value).lower() if isinstance(value, bool) else str(value))
        for key, value in settings.items()
    )


def _curves(runs: Numbered, phase: str) -> dict[str, list[Result]]:
    """Runs that differ in batch size alone, named by what sets them apart from the model's other curves."""
    groups: dict[tuple[str, Setup], list[Result]] = defaultdict(list)
    for _, result in runs:
        if RATES[phase] in result.metrics:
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


def against_batch_size(runs: Numbered) -> "Figure | None":
    phases = {phase: curves for phase in RATES if (curves := _curves(runs, phase))}
    if not phases:
        return None
    figure, panels = _panels(len(phases))
    for axes, (phase, curves) in zip(panels, phases.items(), strict=True):
        name, sizes = RATES[phase], set()
        for label, results in list(curves.items())[-LINES:]:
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
                label=f" {plain(label)[:70]}",
            )
            distinct = np.unique(batch)
            axes.plot(
                distinct,
                [rate[batch == size].mean() for size in distinct],
                color=bars[0].get_color(),
                linewidth=1.2,
            )
            sizes |= set(distinct)
        axes.set(xscale="log", xlabel="batch size", ylabel="images/s")
        ticks = sorted(sizes)[:: math.ceil(len(sizes) / 12)]
        axes.set_xticks(ticks, [f"{size:g}" for size in ticks])
        axes.minorticks_off()
        _finish(axes, phase, min(len(curves), LINES), len(curves))
    return figure


def timelines(runs: Numbered) -> "Figure | None":
    phases = {
        phase: found
        for phase in ("train", "test", "latency", "layers")
        if (found := [(i, r) for i, r in runs if r.samples.get(phase)])
    }
    if not phases:
        return None
    figure, panels = _panels(len(phases))
    for axes, (phase, found) in zip(panels, phases.items(), strict=True):
        for colour, (index, result) in enumerate(found[-LINES:]):
            for process, samples in enumerate(result.samples[phase]):
                times = 1000 * np.array(samples.seconds)
                # Of each stretch the slowest, so that thinning hides no stall.
                stride = math.ceil(len(times) / TIMELINE_POINTS)
                starts = np.arange(0, len(times), stride)
                name = ", ".join(
                    filter(None, [plain(result.name)[:44], reduced_batch(result.metrics, phase)])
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
        _finish(axes, phase, min(len(found), LINES), len(found))
    return figure

"""Draw the charts of one result: its costliest layers, its roofline, its memory, and the trials of `tune`."""

import contextlib
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runner.reporting.formats import number, printable
from runner.reporting.heading import heading
from runner.result import Result, Row, layer_label, memory
from runner.result.metrics import declared

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LAYERS = "layers.png"
ROOFLINE = "roofline.png"
TRADE_OFF = "trade-off.png"
MEMORY = "memory.png"
BARS = 30
NAMED_POINTS = 5
TYPES_COLOURED = 7
STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 9}


class _Point(NamedTuple):
    intensity: float
    """FLOPs for each byte."""
    gflop_per_s: float
    nanoseconds: float
    direction: str
    row: Row


def names(tables: dict[str, list[Row]]) -> list[str]:
    wanted = {LAYERS: tables.get("layers"), ROOFLINE: _points(tables), TRADE_OFF: _timed_trials(tables)[1:]}
    wanted[MEMORY] = tables.get("memory_timeline")
    return [name for name, content in wanted.items() if content]


def draw(result: Result, folder: Path) -> None:
    if not (wanted := names(result.tables)):
        return
    with style():
        for name in wanted:
            CHARTS[name].draw(result).savefig(folder / name, dpi=130)


@contextlib.contextmanager
def style() -> Iterator[None]:
    import matplotlib  # Imported here because it takes half a second, and many runs have no charts.

    with matplotlib.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def _figure(result: Result, title: str, height: float) -> "tuple[Figure, Axes]":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, height), layout="constrained")
    figure.suptitle(title, fontweight="bold", x=0.01, ha="left")
    figure.supxlabel(printable(heading(result)), fontsize=8, color="0.4", x=0.01, ha="left")
    return figure, figure.subplots()


def layers(result: Result) -> "Figure":
    rows = result.tables["layers"]
    top = sorted(sorted(rows, key=lambda row: -row["share"])[:BARS], key=lambda row: row["index"])
    covered = sum(row["share"] for row in top)
    title = f"The {len(top)} costliest of {len(rows)} rows, in execution order ({covered:.0%} of the time)"
    figure, axes = _figure(result, title, 1.6 + 0.22 * len(top))
    unit = "kernel_ms" if "forward_kernel_ms" in top[0] else "ms"
    forward = np.array([row[f"forward_{unit}"] for row in top])
    bars = axes.barh(range(len(top)), forward, color="#2f6db5", label="forward")
    if top[0]["backward_ms"] is not None:
        bars = axes.barh(
            range(len(top)),
            [row[f"backward_{unit}"] for row in top],
            left=forward,
            color="#e8923c",
            label="backward",
        )
    axes.bar_label(bars, [f"{row['share']:.1%}" for row in top], padding=3, fontsize=8, color="0.3")
    axes.set_yticks(
        range(len(top)),
        [
            f"{printable(layer_label(row))[-48:]}  ({printable(row['type'])[:24]})".removesuffix("  ()")
            for row in top
        ],
    )
    axes.set_ylim(len(top) - 0.4, -0.6)
    axes.margins(x=0.08)
    batch = result.metrics.get("layers/batch_size")
    axes.set_xlabel(f"mean {unit.replace('_', ' ')}" + (f" at batch {batch:g}" if batch else ""))
    axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    return figure


def _points(tables: dict[str, list[Row]]) -> list[_Point]:
    """Return the roofline's points. Skip operators that gave a wrong result, as their times are invalid."""
    points = []
    for row in tables.get("layers") or tables.get("operators") or []:
        for direction in ("forward", "backward"):
            if (rate := row.get(f"{direction}_gflop_per_s")) and row.get("status") != "wrong":
                flops = row[f"{direction}_flops"]
                points.append(_Point(flops / row[f"{direction}_bytes"], rate, flops / rate, direction, row))
    return points


def roofline(result: Result) -> "Figure":
    figure, axes = _figure(result, "Roofline: filled points are forward, hollow ones backward", 6)
    everything = _points(result.tables)
    groups: dict[str, list[_Point]] = defaultdict(list)
    for point in everything:
        row = point.row
        label = row.get("type") or f"{row['operator']}, {row['precision']}, {row['layout']}"
        groups[printable(label)].append(point)
    longest = max(point.nanoseconds for point in everything)
    ranked = sorted(groups, key=lambda label: -sum(point.nanoseconds for point in groups[label]))
    for rank, label in enumerate(ranked):
        colour = f"C{rank}" if rank < TYPES_COLOURED else "0.6"
        x, y, time, directions, _ = zip(*groups[label], strict=True)
        faces = [(colour, 0.7 if direction == "forward" else 0.0) for direction in directions]
        axes.scatter(x, y, 12 + 120 * np.array(time) / longest, facecolors=faces, edgecolors=colour)
        if rank <= TYPES_COLOURED:
            axes.scatter(
                [], [], 30, color=colour, label=f" {label[:40]}" if rank < TYPES_COLOURED else "others"
            )

    roofs = result.environment["roofline"]
    ridges = [roof["gflop_per_s"] / roof["gb_per_s"] for roof in roofs.values()]
    intensities = [point.intensity for point in everything] + ridges
    left, right = min(intensities) / 2, max(intensities) * 3
    for (precision, roof), ridge, dashes in zip(roofs.items(), ridges, ("-", "--", "-.", ":"), strict=False):
        peak, bandwidth = roof["gflop_per_s"], roof["gb_per_s"]
        label = f"{precision} ceiling: {number(peak)} GFLOP/s, {number(bandwidth)} GB/s"
        axes.plot(
            [left, ridge, right],
            [left * bandwidth, peak, peak],
            dashes,
            color="0.15",
            linewidth=1.2,
            label=label,
        )
    axes.set(
        xscale="log",
        yscale="log",
        xlim=(left, right),
        xlabel="FLOPs for each byte moved",
        ylabel="achieved GFLOP/s",
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    axes.grid(alpha=0.2)
    axes.legend(frameon=False, loc="lower right", title="Area shows time", alignment="left")
    _name_points(axes, sorted(everything, key=lambda point: -point.nanoseconds))
    return figure


def _name_points(axes: "Axes", points: list[_Point]) -> None:
    """Name the costliest points, skipping any whose label would land on another."""
    placed: list[np.ndarray] = []
    for x, y, _, _, row in points[: 4 * NAMED_POINTS]:
        spot = axes.transLimits.transform(axes.transScale.transform((x, y)))
        if len(placed) < NAMED_POINTS and all((abs(spot - other) > (0.16, 0.04)).any() for other in placed):
            placed.append(spot)
            axes.annotate(
                printable(layer_label(row))[-28:], (x, y), (7, -10), textcoords="offset points", fontsize=8
            )


def _timed_trials(tables: dict[str, list[Row]]) -> list[Row]:
    rows = (row for row in tables.get("trials", []) if row.get("speedup"))
    return sorted(rows, key=lambda row: -row["speedup"])[:BARS]


def trade_off(result: Result) -> "Figure":
    """Draw each timed trial's speed, beside what it costs in accuracy and in memory."""
    rows = _timed_trials(result.tables)
    columns = {"speedup": "speed-up", "accuracy_drop": "accuracy lost", "peak_memory_mb": "peak MB"}
    columns = {key: label for key, label in columns.items() if any(row.get(key) is not None for row in rows)}
    figure, first = _figure(result, "The trials of tune, fastest first", 1.4 + 0.42 * len(rows))
    first.remove()
    figure.supxlabel("")
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for axes, (key, label), colour in zip(
        panels, columns.items(), ("#2f6db5", "#e8923c", "0.6"), strict=False
    ):
        values = [row.get(key) for row in rows]
        bars = axes.barh(range(len(rows)), [value or 0 for value in values], color=colour)
        axes.bar_label(
            bars, ["" if value is None else number(value) for value in values], padding=3, fontsize=8
        )
        axes.set(xlabel=label, ylim=(len(rows) - 0.4, -0.6))
        axes.margins(x=0.3)
        axes.locator_params("x", nbins=4)
    panels[0].set_yticks(range(len(rows)), [textwrap.fill(printable(row["setting"]), 44) for row in rows])
    return figure


def memory_through_step(result: Result) -> "Figure":
    moments, is_predicted = result.tables["memory_timeline"], "memory/peak_mb" not in result.metrics
    what = "Predicted memory" if is_predicted else "Memory"
    figure, axes = _figure(
        result, f"{what} through one step, at batch {result.metrics['memory/batch_size']:,.0f}", 4.5
    )
    events = [moment["event"] for moment in moments]
    order = ("parameters", "optimizer", "gradients", "activations", "temporaries")
    for kind, colour in zip(order, ("#5b6470", "#9aa5b1", "#e8923c", "#2f6db5", "#8fc1a9"), strict=True):
        below = [sum(moment[f"{each}_mb"] for each in order[: order.index(kind)]) for moment in moments]
        if any(sizes := [moment[f"{kind}_mb"] for moment in moments]):
            label = declared(f"memory/{kind}_mb").label
            axes.fill_between(
                events, below, np.add(below, sizes), step="post", color=colour, label=label, linewidth=0
            )
    peak = max(moments, key=memory.total_mb)
    spot, on_the_right = (peak["event"], memory.total_mb(peak)), peak["event"] > events[-1] / 2
    axes.plot(*spot, "v", color="#b3261e", clip_on=False)
    text = printable(f"peak {number(spot[1])} MB, {memory.peak_place(moments)}")[:90]
    axes.annotate(text, spot, (0, 8), textcoords="offset points", ha="right" if on_the_right else "left")
    parts = [
        (part, next(group)["event"])
        for part, group in groupby(moments, lambda m: m["part"])
        if part != "start"
    ]
    parts = parts if len(parts) < 10 else [parts[0], parts[-1]]
    axes.set_xticks([event for _, event in parts], [part for part, _ in parts], ha="left", rotation=-20)
    axes.set(
        xlim=(0, max(events[-1], 1)),
        ylim=(0, 1.15 * spot[1]),
        ylabel="MB",
        xlabel="allocations and frees, in order",
    )
    axes.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(order))
    return figure


class Chart(NamedTuple):
    title: str
    draw: "Callable[[Result], Figure]"


CHARTS = {
    LAYERS: Chart("Time by layer", layers),
    ROOFLINE: Chart("Roofline", roofline),
    MEMORY: Chart("Memory through the step", memory_through_step),
    TRADE_OFF: Chart("Speed, accuracy and memory", trade_off),
}

"""The roofline chart of layers or operators."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runner.formats import number, printable
from runner.reporting.charts.figure import titled_figure
from runner.result import Result, Row, layer_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NAMED_POINTS = 5
TYPES_COLOURED = 7


class RooflinePoint(NamedTuple):
    """One pass of one layer or operator."""

    intensity: float
    """FLOPs for each byte."""
    gflop_per_s: float
    nanoseconds: float
    direction: str
    row: Row


def points_of(tables: dict[str, list[Row]]) -> list[RooflinePoint]:
    """Return the roofline's points. Skip operators that gave a wrong result, as their times are invalid."""
    points = []
    for row in tables.get("layers") or tables.get("operators") or []:
        for direction in ("forward", "backward"):
            if (rate := row.get(f"{direction}_gflop_per_s")) and row.get("status") != "wrong":
                flops = row[f"{direction}_flops"]
                points.append(
                    RooflinePoint(flops / row[f"{direction}_bytes"], rate, flops / rate, direction, row)
                )
    return points


def draw(result: Result) -> "Figure":
    figure, axes = titled_figure(result, "Roofline: filled points are forward, hollow ones backward", 6)
    everything = points_of(result.tables)
    groups: dict[str, list[RooflinePoint]] = defaultdict(list)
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


def _name_points(axes: "Axes", points: list[RooflinePoint]) -> None:
    """Name the costliest points, skipping any whose label would land on another."""
    placed: list[np.ndarray] = []
    for x, y, _, _, row in points[: 4 * NAMED_POINTS]:
        spot = axes.transLimits.transform(axes.transScale.transform((x, y)))
        if len(placed) < NAMED_POINTS and all((abs(spot - other) > (0.16, 0.04)).any() for other in placed):
            placed.append(spot)
            axes.annotate(
                printable(layer_label(row))[-28:], (x, y), (7, -10), textcoords="offset points", fontsize=8
            )

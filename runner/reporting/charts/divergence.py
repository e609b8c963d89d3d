"""Plot speed against KL divergence, for the trials of `tune` and for the jobs of a sweep."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runner.formats import printable
from runner.reporting.charts.figure import titled_figure
from runner.result import Result, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LINEAR_BELOW = 1e-4
"""The axis is logarithmic above this divergence. Below it, there is only rounding."""
MOST_POINTS = 20


class Point(NamedTuple):
    """One setting. Each figure is its value, and the two ends of its interval."""

    label: str
    divergence: tuple[float, float, float]
    speed: tuple[float, float, float]
    is_winner: bool = False


def with_ends(row: Row, name: str) -> tuple[float, float, float]:
    value = row.get(name) or 0.0
    return value, row.get(f"{name}_low") or value, row.get(f"{name}_high") or value


def of_trials(tables: dict[str, list[Row]]) -> list[Point]:
    """Return the timed trials that have a divergence, the fastest first, unless none is above 0."""
    rows = [
        row for row in tables.get("trials", []) if row.get("speedup") and row.get("kl_divergence") is not None
    ]
    points = [
        Point(row["setting"], with_ends(row, "kl_divergence"), with_ends(row, "speedup"), row["winner"])
        for row in sorted(rows, key=lambda row: -row["speedup"])
    ]
    return points if any(row["kl_divergence"] for row in rows) else []


def draw(result: Result) -> "Figure":
    figure, axes = titled_figure(result, "Speed against divergence from fp32", 4.2)
    if limit := result.config["tune"].get("kl_divergence"):
        axes.axvline(limit, color="#b3261e", linestyle="--", linewidth=1, label=f"--max-kl {limit:g}")
    plot(axes, of_trials(result.tables), "speed-up")
    return figure


def plot(axes: "Axes", points: Sequence[Point], speed: str) -> None:
    """Draw the points, numbered from the fastest, with their names below the axes."""
    points = [each for at, each in enumerate(points) if at < MOST_POINTS or each.is_winner]
    for at, point in enumerate(points):
        (x, *across), (y, *down) = point.divergence, point.speed
        name = textwrap.shorten(printable(point.label), 70) + (" (the winner)" if point.is_winner else "")
        axes.errorbar(
            x,
            y,
            np.abs(np.subtract(down, y))[:, None],
            np.abs(np.subtract(across, x))[:, None],
            fmt="*" if point.is_winner else "o",
            markersize=13 if point.is_winner else 6,
            color=f"C{at}",
            ecolor="#aab4c2",
            label=f"{at + 1}. {name}",
        )
        axes.annotate(str(at + 1), (x, y), xytext=(6, 5), textcoords="offset points")
    axes.set_xscale("symlog", linthresh=LINEAR_BELOW, linscale=0.5)
    right = 2 * max(axes.dataLim.x1, 10 * LINEAR_BELOW)
    axes.set(xlabel="KL divergence from fp32, nats a token", ylabel=speed, xlim=(-LINEAR_BELOW / 3, right))
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.2)
    axes.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(0, -0.2))
    figure: Figure = axes.get_figure()  # type: ignore[assignment]
    figure.set_figheight(figure.get_figheight() + 0.17 * len(points))

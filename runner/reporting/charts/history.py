"""The chart of `bisect`: each commit that it measured against the first, and the changes that it found."""

from typing import TYPE_CHECKING

from runner.formats import printable
from runner.reporting.charts.figure import titled_figure
from runner.result import Result, Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def against_the_start(tables: dict[str, list[Row]]) -> list[Row]:
    return [row for row in tables.get("history", []) if row["position"] == row["commits"]]


def draw(result: Result) -> "Figure":
    good, metric = printable(result.config["bisect"]["good"]), result.tables["comparisons"][0]["metric"]
    figure, axes = titled_figure(result, f"{metric} by commit", 3.8)
    axes.axhline(1, color="0.7", linewidth=0.8)
    for row in against_the_start(result.tables):
        has_interval = row["ratio_low"] is not None
        axes.plot(
            row["position"], row["ratio"], "o", color="#2f6db5", fillstyle="full" if has_interval else "none"
        )
        if has_interval:
            axes.vlines(row["position"], row["ratio_low"], row["ratio_high"], color="#2f6db5")
    for row in result.tables.get("changes", []):
        axes.axvspan(
            row["position"] - row["commits"], row["position"], color="#e8923c", alpha=0.3, linewidth=0
        )
        name = row["commit"][:10] if row["commits"] == 1 else f"{row['commits']} commits"
        place = row["position"] - row["commits"] / 2, 1
        axes.annotate(
            f"{name}\n{row['ratio']:.3f}x",
            place,
            xycoords=("data", "axes fraction"),
            ha="center",
            va="bottom",
        )
    for row in result.tables.get("skipped", []):
        axes.plot(row["position"], 1, "x", color="0.4")
    legend = "bars: 95% intervals; hollow: one or two pairs" + (
        "; x: skipped" if "skipped" in result.tables else ""
    )
    axes.set(xlabel=f"commits after {good} ({legend})", ylabel="ratio to it; above 1 is worse")
    axes.set_xlim(left=0)
    axes.locator_params("x", integer=True)
    return figure

"""The chart of `benchmark=serve`: latency against the rate of requests."""

from typing import TYPE_CHECKING

from runner.formats import number
from runner.kinds.serve import CURVE, MAX_RATE
from runner.reporting.charts.figure import titled_figure
from runner.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEADROOM = 2.5
"""The axis ends at this multiple of the limit, or of the highest measured p99. The curve has no end."""


def draw(result: Result) -> "Figure":
    figure, axes = titled_figure(result, "Latency against the rate of requests", 4.2)
    predicted, measured = (
        [row for row in result.tables[CURVE] if row["source"] == source]
        for source in ("predicted", "measured")
    )
    for name, colour in (("p99", "#e8923c"), ("median", "#2f6db5")):
        for rows, style, label in ((predicted, "-", "replayed"), (measured, "o", "under real load")):
            points = [(row["requests_per_s"], row[f"{name}_ms"]) for row in rows]
            if points:
                axes.plot(*zip(*points, strict=True), style, color=colour, label=f"{name}, {label}")
    if limit := result.config["benchmark"]["limit_ms"]:
        axes.axhline(limit, color="0.4", linestyle="--", linewidth=0.9, label=f"the limit, {limit:g} ms")
    if highest := result.metrics.get(MAX_RATE):
        axes.axvline(highest, color="0.2", linewidth=0.9, label=f"the highest rate, {number(highest)}")
        if f"{MAX_RATE}_high" in result.metrics:
            ends = (result.metrics[f"{MAX_RATE}_{end}"] for end in ("low", "high"))
            axes.axvspan(*ends, color="0.5", alpha=0.12, linewidth=0, label="its 95% interval")
    top = HEADROOM * max(limit or 0, *(row["p99_ms"] for row in (predicted[len(predicted) // 2], *measured)))
    axes.set(xlabel="requests/s", ylabel="ms from arrival to answer", xlim=(0, None), ylim=(0, top))
    axes.legend(loc="upper left", frameon=False)
    return figure

"""The bar chart of the costliest layers."""

from typing import TYPE_CHECKING

import numpy as np

from runner.formats import printable
from runner.reporting.charts.figure import BARS, titled_figure
from runner.result import Result, layer_label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(result: Result) -> "Figure":
    rows = result.tables["layers"]
    top = sorted(rows, key=lambda row: -row["share"])[:BARS]
    covered = sum(row["share"] for row in top)
    title = f"The {len(top)} slowest of {len(rows)} rows ({covered:.0%} of the time)"
    figure, axes = titled_figure(result, title, 1.6 + 0.22 * len(top))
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

"""The chart of memory through one step, with the peak marked."""

from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from runner.formats import number, printable
from runner.kinds.common.catalogue import declared
from runner.reporting.charts.figure import titled_figure
from runner.result import Result, memory

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(result: Result) -> "Figure":
    moments, is_predicted = result.tables["memory_timeline"], "memory/peak_mb" not in result.metrics
    what = "Predicted memory" if is_predicted else "Memory"
    figure, axes = titled_figure(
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

"""The chart of `tune`'s trials: speed, accuracy and memory."""

import textwrap
from typing import TYPE_CHECKING

from runner.formats import number, printable
from runner.reporting.charts.figure import titled_figure
from runner.result import Result, Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TRIALS_SHOWN = 10


def timed_trials(tables: dict[str, list[Row]]) -> list[Row]:
    """Return the fastest trials, the fastest first. The winner is among them, however slow it is."""
    rows = sorted(
        (row for row in tables.get("trials", []) if row.get("speedup")), key=lambda row: -row["speedup"]
    )
    return [row for at, row in enumerate(rows) if at < TRIALS_SHOWN or row.get("winner")]


def draw(result: Result) -> "Figure":
    """Draw each timed trial's speed, beside what it costs in accuracy and in memory."""
    rows = timed_trials(result.tables)
    columns = {"speedup": "speed-up", "accuracy_drop": "accuracy lost", "peak_memory_mb": "peak MB"}
    if any(row.get("cosine") for row in rows):
        columns = {"speedup": "speed-up", "output_error": "output error", "peak_memory_mb": "peak MB"}
    if any(row.get("kl_divergence") for row in rows):
        columns = {"speedup": "speed-up", "kl_divergence": "KL divergence", "peak_memory_mb": "peak MB"}
    columns = {key: label for key, label in columns.items() if any(row.get(key) is not None for row in rows)}
    figure, first = titled_figure(result, "The fastest trials of tune", 1.2 + 0.33 * len(rows))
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
    labels = [f"winner: {row['setting']}" if row.get("winner") else row["setting"] for row in rows]
    panels[0].set_yticks(range(len(rows)), [textwrap.fill(printable(label), 50) for label in labels])
    for tick, row in zip(panels[0].get_yticklabels(), rows, strict=True):
        tick.set_fontweight("bold" if row.get("winner") else "normal")
    return figure

"""Accuracy on part of a set: a run's own, with its confidence interval."""

import math
from typing import NamedTuple

from runner.result import Result
from runner.result.metrics import COCO_PARTS, batch_unit
from runner.result.quantiles import Z_95

NOT_REACHED = "-"
"""In `Result.scored`. Otherwise an image has 1 to 5, the rank of its true class, or 0 for none of those."""
UNLABELLED = "x"
"""In `Result.scored`: it was reached, but has the label that losses ignore, so no accuracy counts it."""
TOP_RANKS = {"test/top1": "1", "test/top5": "12345"}
METRICS = (
    *TOP_RANKS,
    "test/map",
    "test/map_area",
    "test/coco_ap",
    *(f"test/coco_{name}" for name in COCO_PARTS),
)
DROP = "engine/accuracy_drop"
"""What int8 loses against fp32, on the same samples."""


class MeasuredAccuracy(NamedTuple):
    """An accuracy, and the number of images that it was measured on."""

    value: float
    images: int
    cut: bool
    """Whether the set has more images than that."""
    interval: tuple[float, float] | None = None
    unit: str = "images"

    @property
    def amount(self) -> str:
        return f"{self.images:,} {self.unit}"

    def __str__(self) -> str:
        if not self.cut:
            return f"{self.value:.4f}"
        ends = "{:.2f} to {:.2f}; ".format(*self.interval) if self.interval else ""
        return f"{self.value:.4f} ({ends}only {self.amount})"


def scored_count(scored: str) -> int:
    return len(scored) - scored.count(NOT_REACHED) - scored.count(UNLABELLED)


def top_k(scored: str, name: str) -> MeasuredAccuracy:
    hits, images, cut = sum(map(scored.count, TOP_RANKS[name])), scored_count(scored), NOT_REACHED in scored
    return MeasuredAccuracy(hits / images, images, cut, wilson_interval(hits, images) if cut else None)


def wilson_interval(hits: float, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for a proportion."""
    centre = (hits + Z_95**2 / 2) / (trials + Z_95**2)
    half_width = Z_95 * math.sqrt(hits * (trials - hits) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return max(centre - half_width, 0.0), min(centre + half_width, 1.0)


def of(result: Result, name: str) -> MeasuredAccuracy:
    """Return a run's own accuracy."""
    metrics, unit = result.metrics, batch_unit(result.metrics, "test")
    images, whole = metrics[f"test/scored_{unit}"], metrics[f"test/set_{unit}"]
    interval = (metrics[f"{name}_low"], metrics[f"{name}_high"]) if f"{name}_low" in metrics else None
    return MeasuredAccuracy(metrics[name], int(images), images < whole, interval, unit)


def describe_drop(result: Result) -> str:
    """Return "loses ... to int8", with the confidence interval and the samples, for a result with `DROP`."""
    drop, low, high = (result.metrics[DROP + end] for end in ("", "_low", "_high"))
    interval = f"95% confidence interval {low:.3f} to {high:.3f}"
    return f"loses {drop:.4f} of accuracy to int8 ({interval}): {result.scopes[DROP]}"

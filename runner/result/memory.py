"""Read the result of `benchmark=memory`, whether it was measured or predicted."""

from runner.result import Row
from runner.result.metrics import MEMORY_KINDS

SIZES = ("saved_mb", "forward_mb", "backward_mb")
"""The columns of a row that hold memory."""


def prefix(metrics: dict[str, float]) -> str | None:
    """Return how the names of the peak and its parts begin, or None if there are none."""
    return next((each for each in ("memory/", "memory/predicted_") if f"{each}peak_mb" in metrics), None)


def size_mb(row: Row) -> float:
    return max(row.get(column, 0.0) for column in SIZES)


def largest_first(rows: list[Row]) -> list[Row]:
    """Order rows by what they save for the backward pass, and then by what they need while they run."""
    return sorted(rows, key=lambda row: (-row.get("saved_mb", 0.0), -size_mb(row)))


def total_mb(moment: Row) -> float:
    return sum(moment[f"{kind}_mb"] for kind in MEMORY_KINDS)


def peak_place(timeline: list[Row]) -> str:
    """Say where in the step the peak is."""
    peak = max(timeline, key=total_mb)
    places = {"start": "at the start of the step", "optimizer": "in the optimizer's step"}
    return places.get(peak["part"]) or f"in the {peak['part']} pass of {peak['layer']}"

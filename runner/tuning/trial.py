"""One setting that was tried, and the limits that it is held to."""

from dataclasses import dataclass
from typing import Any

Changes = dict[str, Any]
"""From a dotted config key to its value, where that differs from the starting point."""


@dataclass(frozen=True)
class Limits:
    tolerance: float
    latency_ms: float | None = None
    memory_mb: float | None = None


@dataclass
class Trial:
    changes: Changes
    batch_size: int
    status: str = "ok"
    verdict: str = ""
    """In a few words."""
    step_ms: float | None = None
    speedup: float | None = None
    """Over the first trial that ran: the product of the races won on the way."""
    peak_memory_mb: float | None = None
    output_error: float | None = None
    setup_s: float = 0.0

    @property
    def name(self) -> str:
        return " ".join(as_overrides(self.changes)) or "the default"

    def excess(self, limits: Limits) -> float:
        """How many times its worst limit it takes; 1 if it keeps to them."""
        pairs = ((self.step_ms, limits.latency_ms), (self.peak_memory_mb, limits.memory_mb))
        return max([1.0, *(value / limit for value, limit in pairs if value and limit)])


def as_overrides(changes: Changes) -> list[str]:
    return [f"{key}={str(value).lower()}" for key, value in changes.items()]

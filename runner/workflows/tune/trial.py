"""One setting that `tune` tried, and the limits that a setting must meet."""

import math
from dataclasses import dataclass
from typing import Any

Changes = dict[str, Any]
"""The config values that differ from the starting point, by dotted key."""


@dataclass(frozen=True)
class Limits:
    """The user's upper limits on a setting's output error, step time, memory, tail latency and accuracy."""

    tolerance: float
    latency_ms: float | None = None
    memory_mb: float | None = None
    p99_ms: float | None = None
    accuracy_drop: float | None = None
    """How much accuracy int8 may lose."""
    output_error: float | None = None
    """How far int8's outputs may be from fp32's."""
    kl_divergence: float | None = None
    """How far a language model's distribution of next tokens may be from fp32's."""

    @property
    def allow_quantization(self) -> bool:
        return any(each is not None for each in (self.accuracy_drop, self.output_error, self.kl_divergence))


@dataclass
class Trial:
    """One setting that was tried, and what was measured for it."""

    changes: Changes
    batch_size: int
    status: str = "ok"
    verdict: str = ""
    """The trial's outcome in a few words, for the table of trials."""
    step_ms: float | None = None
    speedup: float | None = None
    """The speed relative to the first timed trial, with which it alternated."""
    interval: tuple[float, float] | None = None
    is_contended: bool = False
    is_winner: bool = False
    peak_memory_mb: float | None = None
    output_error: float | None = None
    setup_s: float = 0.0
    p99_ms: float | None = None
    is_tail_unknown: bool = False
    """Whether the budget left too few requests to tell whether its p99 is within the limit."""
    unit: str | None = "images"
    """What its batch counts. None for a script, whose batch `tune` leaves alone."""
    accuracy_drop: float | None = None
    model_mb: float | None = None
    cosine: float | None = None
    requests_per_s: float | None = None
    """For `benchmark=serve`, in place of `step_ms`: the highest rate."""
    has_no_rate: bool = False
    kl_divergence: float | None = None
    """For `benchmark=generate`. It is 0 for eager fp32 itself."""
    kl_interval: tuple[float, float] | None = None
    top_token_agreement: float | None = None

    @property
    def name(self) -> str:
        return " ".join(as_overrides(self.changes)) or "the default"

    @property
    def why_over_limits(self) -> str:
        return "too few requests to judge its p99" if self.is_tail_unknown else "over a limit"

    def set_speedup(self, speedup: float, interval: tuple[float, float]) -> None:
        """Replace the search's speed-up, and the step time that follows from it."""
        assert self.speedup
        self.step_ms = self.step_ms and self.step_ms * self.speedup / speedup
        self.requests_per_s = self.requests_per_s and self.requests_per_s * speedup / self.speedup
        self.speedup, self.interval = speedup, interval

    def limit_ratio(self, limits: Limits) -> float:
        """Return the largest ratio of a figure to its limit, or 1 if all are within them."""
        if self.is_tail_unknown or self.has_no_rate:
            return math.inf
        pairs = (
            (self.step_ms, limits.latency_ms),
            (self.peak_memory_mb, limits.memory_mb),
            (self.p99_ms, limits.p99_ms),
            (self.kl_divergence, limits.kl_divergence),
        )
        return max([1.0, *(value / limit for value, limit in pairs if value and limit)])


def as_overrides(changes: Changes) -> list[str]:
    return [f"{key}={str(value).lower()}" for key, value in changes.items()]

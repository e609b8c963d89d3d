"""From an uncertain ratio of times to a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

Verdict = Literal["faster", "slower", "same", "inconclusive", "incomparable"]

ALPHA = 0.05
NEGLIGIBLE = 0.02
"""A change smaller than this is never called one, and an interval inside it is `same`."""


@dataclass(frozen=True)
class Estimate:
    """A quantity on the log scale, its standard error, and the degrees of freedom behind that."""

    value: float
    error: float
    freedom: float = math.inf

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        """The mean of two or more independent values."""
        return cls(
            float(np.mean(values)), float(np.std(values, ddof=1)) / math.sqrt(len(values)), len(values) - 1
        )

    @classmethod
    def within(cls, value: float, half_width: float, freedom: float = math.inf) -> "Estimate":
        """From half of a 95% interval."""
        return cls(value, half_width / _quantile(freedom, ALPHA), freedom)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Welch's difference, with Satterthwaite's degrees of freedom."""
        variance = self.error**2 + other.error**2
        doubt = self.error**4 / self.freedom + other.error**4 / other.freedom
        return Estimate(
            self.value - other.value, math.sqrt(variance), variance**2 / doubt if doubt else math.inf
        )

    def half_width(self, alpha: float = ALPHA) -> float:
        return _quantile(self.freedom, alpha) * self.error


def _quantile(freedom: float, alpha: float) -> float:
    return float(stdtrit(min(freedom, 1e9), 1 - alpha / 2))


@dataclass(frozen=True)
class Comparison:
    metric: str
    ratio: float | None
    """B's time over A's."""
    low: float | None
    high: float | None
    verdict: Verdict
    a: float | None = None
    b: float | None = None
    """The metric itself, in its own unit."""
    case: str = ""
    """The job of a sweep, where several are compared."""
    reason: str = ""
    """Why it is incomparable."""
    remark: str = ""
    """What a reader of the ratio must know, such as a reduced batch."""


def judged(metric: str, change: Estimate, alpha: float, a: float, b: float, case: str = "") -> Comparison:
    reach = min(change.half_width(alpha), 50.0)
    ratio, low, high = (math.exp(change.value + offset) for offset in (0, -reach, reach))
    return Comparison(metric, ratio, low, high, verdict(ratio, low, high), a, b, case)


def verdict(ratio: float, low: float, high: float) -> Verdict:
    above, below = 1 + NEGLIGIBLE, 1 / (1 + NEGLIGIBLE)
    if low > 1 and ratio > above:
        return "slower"
    if high < 1 and ratio < below:
        return "faster"
    return "same" if below <= low and high <= above else "inconclusive"


def as_time(metric: str, value: float) -> float:
    """A metric as something that grows with time."""
    return value if metric.endswith("_ms") else 1 / value


def gate(comparisons: Sequence[Comparison], limit: float) -> list[Comparison]:
    """Those that fail `--fail-above`: slower beyond doubt and by more than the limit, or not comparable."""
    return [
        each
        for each in comparisons
        if each.verdict == "incomparable" or (each.verdict == "slower" and (each.ratio or 0) > 1 + limit)
    ]

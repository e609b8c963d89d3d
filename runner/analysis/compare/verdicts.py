"""Turn a ratio of times and its confidence interval into a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runner.kinds.common.catalogue import declared
from runner.result import quantiles
from runner.result.comparison import Comparison, Verdict

ALPHA = 0.05
NEGLIGIBLE = 0.02
"""A smaller change is never `faster` or `slower`. A confidence interval wholly within it is `same`."""


@dataclass(frozen=True)
class Estimate:
    """A quantity on the log scale, with its standard error and the degrees of freedom for Student's t."""

    value: float
    standard_error: float
    degrees_of_freedom: float = math.inf

    @classmethod
    def of_mean(cls, values: Sequence[float]) -> "Estimate":
        """Estimate the mean of two or more independent values."""
        return cls(
            float(np.mean(values)), float(np.std(values, ddof=1)) / math.sqrt(len(values)), len(values) - 1
        )

    @classmethod
    def from_half_width(
        cls, value: float, half_width: float, degrees_of_freedom: float = math.inf
    ) -> "Estimate":
        """Build an estimate from the half-width of its 95% confidence interval."""
        return cls(value, half_width / _t_quantile(degrees_of_freedom, ALPHA), degrees_of_freedom)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Subtract an independent estimate as in Welch's t-test, with Satterthwaite's degrees of freedom."""
        variance = self.standard_error**2 + other.standard_error**2
        denominator = (
            self.standard_error**4 / self.degrees_of_freedom
            + other.standard_error**4 / other.degrees_of_freedom
        )
        return Estimate(
            self.value - other.value,
            math.sqrt(variance),
            variance**2 / denominator if denominator else math.inf,
        )

    def half_width(self, alpha: float = ALPHA) -> float:
        return _t_quantile(self.degrees_of_freedom, alpha) * self.standard_error


def _t_quantile(degrees_of_freedom: float, alpha: float) -> float:
    return quantiles.student_t(degrees_of_freedom, 1 - alpha / 2)


def make_comparison(
    metric: str, change: Estimate, alpha: float, a: float, b: float, case: str = ""
) -> Comparison:
    half_width = min(change.half_width(alpha), 50.0)
    ratio, low, high = (math.exp(change.value + offset) for offset in (0, -half_width, half_width))
    return bounded_comparison(metric, ratio, low, high, a, b, case)


def bounded_comparison(
    metric: str, ratio: float, low: float, high: float, a: float, b: float, case: str = ""
) -> Comparison:
    found = verdict(ratio, low, high, declared(metric).negligible)
    if not declared(metric).is_speed and found in ("faster", "slower"):
        found = "better" if found == "faster" else "worse"
    return Comparison(metric, ratio, low, high, found, a, b, case)


def verdict(ratio: float, low: float, high: float, negligible: float = NEGLIGIBLE) -> Verdict:
    above, below = 1 + negligible, 1 / (1 + negligible)
    if low > 1 and ratio > above:
        return "slower"
    if high < 1 and ratio < below:
        return "faster"
    return "same" if below <= low and high <= above else "inconclusive"

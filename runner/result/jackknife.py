"""The grouped jackknife: a confidence interval for a score that is not a sum over samples, such as mAP."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from runner.result import quantiles
from runner.result.accuracy import wilson_interval

GROUPS = 10
BIAS_FACTOR = 2
"""The jackknife assumes a bias that falls as 1/n. AP's falls as its square root, and so is twice that."""


class Jackknife(NamedTuple):
    """A score, and its value without each group of the samples."""

    value: float
    without_each_group: list[float]
    samples: int


def groups(samples: Sequence[int]) -> list[set[int]]:
    """Deal the samples into the groups that are left out in turn."""
    return [set(samples[first::GROUPS]) for first in range(min(GROUPS, len(samples)))]


def half_width(without_each_group: Sequence[float]) -> float:
    """Return the half-width of the 95% confidence interval, given at least two groups."""
    freedom = len(without_each_group) - 1
    return float(quantiles.student_t(freedom, 0.975) * np.sqrt(freedom * np.var(without_each_group)))


def interval(found: Jackknife) -> tuple[float, float]:
    """Return a 95% confidence interval for the whole set's score, which is between 0 and 1.

    AP is too high on few objects for each class, so the interval reaches further on the side that corrects
    the bias. It is at least as wide as Wilson's, because samples that all score alike show no variation.
    """
    value, parts = found.value, found.without_each_group
    if len(parts) < 2:
        return 0.0, 1.0
    margin, bias = half_width(parts), BIAS_FACTOR * (len(parts) - 1) * (float(np.mean(parts)) - value)
    low, high = wilson_interval(min(value, 1.0) * found.samples, found.samples)
    low, high = min(low, value - margin - max(bias, 0)), max(high, value + margin - min(bias, 0))
    return max(low, 0.0), min(high, 1.0)


def of(score_without: Callable[[set[int]], float | None], samples: Sequence[int]) -> Jackknife | None:
    """`score_without` scores the other samples, or returns None if they have no score."""
    whole, *parts = map(score_without, [set(), *groups(samples)])
    return (
        None
        if whole is None
        else Jackknife(whole, [each for each in parts if each is not None], len(samples))
    )

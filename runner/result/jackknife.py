"""The grouped jackknife: a confidence interval for a score that is not a sum over samples, such as mAP."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from runner.result import quantiles

GROUPS = 10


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

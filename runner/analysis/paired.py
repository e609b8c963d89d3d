"""The estimator of paired timing, which `ab`, a sweep and `tune` share. Nothing here starts a process.

Two processes take turns to time short blocks of steps, so that drift in the machine's speed affects both
alike. Each pair of processes yields one ratio, because a process can be fast or slow for its whole life.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from runner.analysis.compare.verdicts import Estimate
from runner.kinds.common.catalogue import declared

MIN_PAIRS = 3
"""With this many pairs, the variation between processes is measured, and none has to be assumed."""
PROCESS_LUCK = 0.05
"""With fewer, each process is assumed to be fast or slow by this standard deviation."""
MEDIAN_ERROR = 1.2533
"""The standard error of a median over that of a mean, for normal values."""


class Blocks(NamedTuple):
    """One side's blocks in one pair of processes."""

    costs: list[float]
    """Each block's time, or another quantity of which less is better."""
    steps: list[int]

    @classmethod
    def single(cls, cost: float) -> "Blocks":
        """Return the one value that a whole process gave."""
        return cls([cost], [1])


def typical_cost(metric: str, blocks: Blocks) -> float:
    """Return the metric over all blocks. A rate counts the job's own stalls, and a median does not."""
    if declared(metric).is_median:
        return float(np.median(blocks.costs))
    return float(np.average(blocks.costs, weights=blocks.steps))


def log_ratio(metric: str, a: Blocks, b: Blocks) -> Estimate:
    """Estimate the log of B's cost over A's in one pair of processes. Their blocks are in step."""
    costs_a, costs_b, turns = np.array(a.costs), np.array(b.costs), len(a.costs)
    if declared(metric).is_median:
        deviations = np.log(costs_b / costs_a)
        value = float(np.median(deviations))
        spread = MEDIAN_ERROR * float(np.subtract(*np.percentile(deviations, [84, 16]))) / 2
    else:
        mean_a, mean_b = typical_cost(metric, a), typical_cost(metric, b)
        value = math.log(mean_b / mean_a)
        # Each block's part in its side's error goes by its number of steps.
        of_a = (costs_a / mean_a - 1) * a.steps / np.mean(a.steps)
        of_b = (costs_b / mean_b - 1) * b.steps / np.mean(b.steps)
        spread = float(np.std(of_b - of_a, ddof=1)) if turns > 1 else 0.0
    return Estimate(value, spread / math.sqrt(turns), max(turns - 1, 1))


def across_pairs(pairs: Sequence[Estimate], pooled: Estimate | None = None) -> Estimate:
    """Combine the log ratios of independent pairs of processes.

    `pooled` has the standard error of one pair, as many comparisons like this one show it together.
    """
    count, mean = len(pairs), float(np.mean([pair.value for pair in pairs]))
    variance = float(np.var([pair.value for pair in pairs], ddof=1)) if count > 1 else 0.0
    freedom: float = count - 1
    if pooled:
        variance, freedom = max(variance, pooled.standard_error**2), pooled.degrees_of_freedom
    if count < MIN_PAIRS:
        within = float(np.mean([pair.standard_error**2 for pair in pairs]))
        variance, freedom = max(variance, within + 2 * PROCESS_LUCK**2), math.inf
    return Estimate(mean, math.sqrt(variance / count), freedom)

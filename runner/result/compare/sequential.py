"""The statistics and the stopping rule of `ab`. Nothing here starts or times a process.

Blocks alternate A B B A, so that steady drift cancels. Each pair of processes yields one value, because a
process can be consistently fast or slow for its whole life. The confidence interval is Student's t
interval over the pairs' values.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runner.result.compare.verdicts import Estimate
from runner.result.metrics import declared

MIN_PAIRS = 3
"""This many pairs run whatever the budget, because fewer give no useful confidence interval."""
MIN_PAIRS_TO_STOP = 6
TARGET_PAIRS = 16
REPORTED_ALPHA = 0.03
"""The significance level of the interval that is reported as 95%.

It is below 0.05 to make up for stopping early, which favours series of low variance, and for the test
for systematic stalls.
"""
STRICT_ALPHA = 0.01
"""The significance level of the stopping rule and of the test for systematic stalls."""
TRIM = 0.25
"""The share of the values that the trimmed mean drops at each end."""
MIN_STALL_EFFECT = 0.01

BlockTimes = tuple[list[float], list[float]]
"""One pair's block times, on side A and on side B."""


def side_order(round_number: int) -> tuple[int, int]:
    """Return the order of the sides in a round: A B in even rounds, and B A in odd ones."""
    return (1, 0) if round_number % 2 else (0, 1)


@dataclass(frozen=True)
class LogRatio:
    """Two estimates of the log of B's time over A's: one that ignores stalls, and one that counts them."""

    trimmed: Estimate
    """From each pair's trimmed mean of the log ratios of neighbouring blocks, so it ignores stalls."""
    total: Estimate
    """From each side's total time, so it counts every stall, whatever caused it."""
    systematic_stalls: bool
    """Whether the two estimates differ consistently across pairs, which means that one side causes stalls.

    It is always false for a metric that is a median.
    """
    pairs: int
    a_cost: float
    """A's time in the blocks that `estimate` rests on. B's is this times the ratio."""

    @property
    def estimate(self) -> Estimate:
        return self.total if self.systematic_stalls else self.trimmed


def estimate_log_ratio(metric: str, pairs: Sequence[BlockTimes]) -> LogRatio:
    """Estimate the log of B's time over A's, from two or more pairs of processes."""
    kept = [_without_extremes(np.log(pair)) for pair in pairs]
    trimmed = [float(np.mean(b - a)) for a, b in kept]
    total = [math.log(sum(b) / sum(a)) for a, b in pairs]
    excess = Estimate.of_mean(np.subtract(total, trimmed).tolist())
    stalls = abs(excess.value) > max(excess.half_width(STRICT_ALPHA), MIN_STALL_EFFECT)
    stalls &= not declared(metric).is_median
    logs_of_a = [np.log(np.mean(a)) for a, _ in pairs] if stalls else [a.mean() for a, _ in kept]
    a_cost = math.exp(np.mean(logs_of_a))
    return LogRatio(Estimate.of_mean(trimmed), Estimate.of_mean(total), stalls, len(pairs), a_cost)


def _without_extremes(logs: np.ndarray) -> np.ndarray:
    """Return A's and B's log times, without the neighbouring blocks whose ratios are lowest and highest."""
    order = np.argsort(logs[1] - logs[0])
    cut = int(TRIM * len(order))
    return logs[:, order[cut : len(order) - cut]]


def is_narrow_enough(log_ratio: LogRatio, width: float) -> bool:
    """Return whether enough pairs have run, and the 99% confidence interval is within ±`width`.

    The ratio itself is not consulted, so that stopping early cannot favour a verdict.
    """
    half_width = log_ratio.estimate.half_width(STRICT_ALPHA)
    return log_ratio.pairs >= MIN_PAIRS_TO_STOP and half_width <= math.log1p(width)


def should_run_another_pair(pairs: int, spent_s: float, budget_s: float) -> bool:
    return pairs < MIN_PAIRS or spent_s + spent_s / pairs <= budget_s


def timing_seconds(budget_s: float, setup_s: float) -> float:
    """Return how long to time one pair: long enough to be worth its set-up, short enough to run several."""
    return max(
        min(max(budget_s / TARGET_PAIRS - setup_s, setup_s), budget_s / (MIN_PAIRS + 1) - setup_s), 0.0
    )

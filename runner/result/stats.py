"""Confidence intervals and trends for step times.

Consecutive steps are correlated, so an interval within one process is computed from a few blocks of
steps (the method of batch means), not from single steps.
"""

import math
from collections.abc import Sequence

import numpy as np

from runner.result import quantiles

BLOCKS = 5
MIN_STEPS = 3
TAIL_BLOCKS = 10


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Return a 95% confidence interval for the mean of independent positive values.

    An example is one value from each process. This is Student's t interval carried to the log scale, so
    that it stays positive and can be inverted to give the interval of a rate.
    """
    if len(values) < 2 or min(values) <= 0:
        return None
    mean = float(np.mean(values))
    factor = math.exp(_half_width(values) / mean)
    return mean / factor, mean * factor


def _half_width(values: Sequence[float]) -> float:
    return float(quantiles.student_t(len(values) - 1, 0.975) * np.std(values, ddof=1)) / math.sqrt(
        len(values)
    )


def paired_half_width(differences: Sequence[float]) -> float | None:
    """Return the half-width of the 95% confidence interval for the mean of paired differences.

    Drift cancels within each pair, so the differences need no grouping into blocks.
    """
    return _half_width(differences) if len(differences) >= MIN_STEPS else None


def block_times(seconds: Sequence[float], items: Sequence[float]) -> list[float]:
    """Split the steps into a few consecutive blocks, and return the seconds per item in each."""
    blocks = min(BLOCKS, len(seconds))
    pairs = zip(np.array_split(seconds, blocks), np.array_split(items, blocks), strict=True)
    return [float(time.sum() / count.sum()) for time, count in pairs]


def interval_around(estimate: float, blocks: Sequence[float]) -> tuple[float, float] | None:
    """Return a 95% confidence interval around `estimate`, given the same statistic for each block.

    It has the same relative width as the interval for the mean of `blocks`.
    """
    interval = mean_interval(blocks) if len(blocks) >= MIN_STEPS else None
    if interval is None:
        return None
    factor = math.sqrt(interval[1] / interval[0])
    return estimate / factor, estimate * factor


def rate_interval(seconds: Sequence[float], items: Sequence[float]) -> tuple[float, float] | None:
    """Return a 95% confidence interval for the items per second."""
    return interval_around(sum(items) / sum(seconds), block_times(seconds, items))


def median_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Return a 95% confidence interval for the median, from the medians of consecutive blocks."""
    blocks = [float(np.median(block)) for block in np.array_split(values, min(BLOCKS, len(values)))]
    return interval_around(float(np.median(values)), blocks)


def values_to_bound(rank: float, alpha: float = 0.05) -> int:
    """Return the fewest values whose largest is an upper confidence bound of this percentile."""
    return math.ceil(math.log(alpha / 2) / math.log(rank / 100))


def percentile_interval(
    values: Sequence[float], rank: float, alpha: float = 0.05
) -> tuple[float, float] | None:
    """Return a confidence interval for a high percentile, or None if the values are too few to bound it.

    Its ends are two of the values, whatever their distribution. Slow steps come in bursts, so the values
    count as fewer independent ones, by how unevenly the slowest are spread over time.
    """
    if len(values) < values_to_bound(rank, alpha):
        return None
    share = rank / 100
    # Twice the tail is looked at, because the tail alone has too few values to show their bursts.
    tail = 2 * (1 - share)
    blocks = np.array_split(np.array(values) > np.quantile(values, 1 - tail), TAIL_BLOCKS)
    if_independent = tail * (1 - tail) * TAIL_BLOCKS / len(values)
    design_effect = max(float(np.var([block.mean() for block in blocks], ddof=1)) / if_independent, 1.0)
    below, above = (part * len(values) / design_effect for part in (share, 1 - share))
    low, high = quantiles.beta(below, above + 1, alpha / 2), quantiles.beta(below + 1, above, 1 - alpha / 2)
    return float(np.quantile(values, low, method="lower")), float(np.quantile(values, high, method="higher"))


def coefficient_of_variation(values: Sequence[float]) -> float:
    """Return the standard deviation divided by the mean."""
    return float(np.std(values, ddof=1) / np.mean(values)) if len(values) > 1 else 0.0


def drift(values: Sequence[float]) -> float:
    """Return the relative change from the median of the first third to the median of the last third.

    Return 0 if their interquartile ranges overlap, or if there are too few values.
    """
    third = len(values) // 3
    if third < MIN_STEPS:
        return 0.0
    first, last = np.percentile(values[:third], [25, 50, 75]), np.percentile(values[-third:], [25, 50, 75])
    apart = last[0] > first[2] or last[2] < first[0]
    return float(last[1] / first[1] - 1) if apart else 0.0

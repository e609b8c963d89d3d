"""Give a verdict on a percentile of two sides' request times, if there are enough requests to bound it."""

import math
from collections.abc import Sequence

import numpy as np

from runner.analysis.compare.verdicts import bounded_comparison
from runner.kinds.common.catalogue import declared
from runner.result import stats
from runner.result.comparison import Comparison


def compare(
    metric: str, a: Sequence[float], b: Sequence[float], alpha: float, luck: float = 0.0
) -> Comparison:
    """`luck` is the margin for the differences between processes, on the log scale."""
    percentile = declared(metric).percentile
    assert percentile
    first, second = (float(np.percentile(side, percentile.rank)) for side in (a, b))
    of_a, of_b = (stats.percentile_interval(side, percentile.rank, alpha) for side in (a, b))
    if not (of_a and of_b):
        return unbounded(metric, first, second)
    # Each end combines the two sides' margins in that direction: Zou and Donner's method.
    down = math.hypot(math.log(second / of_b[0]), math.log(of_a[1] / first), luck)
    up = math.hypot(math.log(of_b[1] / second), math.log(first / of_a[0]), luck)
    ratio = second / first
    return bounded_comparison(metric, ratio, ratio / math.exp(down), ratio * math.exp(up), first, second)


def unbounded(metric: str, a: float, b: float, case: str = "") -> Comparison:
    remark = "too few requests for a confidence interval"
    return Comparison(metric, b / a, None, None, "inconclusive", a, b, case, remark=remark)

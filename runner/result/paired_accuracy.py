"""The difference between two accuracies on the same samples, with a paired 95% confidence interval."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from runner.result.jackknife import Jackknife, half_width
from runner.result.quantiles import Z_95


class Drop(NamedTuple):
    """An accuracy before and after a change, and the confidence interval of what was lost."""

    before: float
    after: float
    interval: tuple[float, float]
    samples: int

    @property
    def value(self) -> float:
        return round(self.before - self.after, 12)  # So that 0.96 - 0.94 is within a limit of 0.02.


class SampleScores(NamedTuple):
    """What one model scored on the first `items` samples of a set."""

    items: int
    metric: str
    found: list[bool] | Jackknife
    """For top-1, whether each labelled sample was right."""


Fp32Scores = dict[tuple[int, int, frozenset[int]], SampleScores]
"""The original model's scores, by the batch size and the size of the set. `tune`'s trials share them."""


def of_scores(before: SampleScores, after: SampleScores) -> Drop:
    if isinstance(before.found, Jackknife) and isinstance(after.found, Jackknife):
        return of_jackknife(before.found, after.found)
    return of_hits(np.asarray(before.found), np.asarray(after.found))


def of_hits(before: ArrayLike, after: ArrayLike) -> Drop:
    """Compare whether each sample was right, with Bonett and Price's adjusted Wald interval."""
    first, second = np.asarray(before, bool), np.asarray(after, bool)
    interval = _bonett_price(int((first & ~second).sum()), int((second & ~first).sum()), len(first))
    return Drop(float(first.mean()), float(second.mean()), interval, len(first))


def of_jackknife(before: Jackknife, after: Jackknife) -> Drop:
    """Compare two accuracies from which the same groups were left out."""
    drops, drop = np.subtract(before.without_each_group, after.without_each_group), before.value - after.value
    if len(drops) < 2:
        return Drop(before.value, after.value, (-1.0, 1.0), before.samples)
    margin = half_width(drops.tolist())
    if margin < 1e-9:  # No difference in a few samples does not show that there is none.
        margin = _bonett_price(0, 0, before.samples)[1]
    return Drop(
        before.value, after.value, (max(drop - margin, -1.0), min(drop + margin, 1.0)), before.samples
    )


def _bonett_price(lost: int, gained: int, samples: int) -> tuple[float, float]:
    down, up = (lost + 1) / (samples + 2), (gained + 1) / (samples + 2)
    margin = Z_95 * math.sqrt((down + up - (down - up) ** 2) / (samples + 2))
    return max(down - up - margin, -1.0), min(down - up + margin, 1.0)

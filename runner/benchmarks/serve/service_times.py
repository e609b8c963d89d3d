"""From the batches that were served, the service times of every batch size."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from runner.benchmarks.serve.load import Served
from runner.benchmarks.serve.queueing import Batching, Queue
from runner.result import stats

ENOUGH_UNDER_LOAD, ENOUGH = 20, 5
"""The batches of one size that make those of the calibration needless, and that can stand for a size."""
DRAWN, LEAST_DRAWN = 2**15, 256
"""The samples whose lengths are drawn for each batch size, and the fewest batches."""
MOST_SLOWDOWN = 1.5
"""What a batch took beyond this multiple of its cost was a stall, which a longer batch would not lengthen."""
Cost = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""The usual seconds of batches of these sizes and lengths."""


@dataclass(frozen=True)
class ServiceTimes:
    """Batches in the order in which they began."""

    calibration: Sequence[Served]
    under_load: Sequence[Served]
    """These count where there are enough: after a pause, a model can be slower than back to back."""
    all_lengths: np.ndarray
    extremes: Sequence[Served] = ()
    """Samples that were chosen for their lengths. They only shape the cost."""

    @property
    def batches(self) -> list[Served]:
        counts = Counter(each.size for each in self.under_load)
        return [
            *(each for each in self.calibration if counts[each.size] < ENOUGH_UNDER_LOAD),
            *self.under_load,
        ]

    def without_block(self, block: int) -> "ServiceTimes":
        """Leave out one of `stats.BLOCKS` consecutive parts, for the jackknife."""
        first, last = (len(self.under_load) * edge // stats.BLOCKS for edge in (block, block + 1))
        return replace(self, under_load=[*self.under_load[:first], *self.under_load[last:]])

    def queue(self, batching: Batching) -> Queue:
        """Each size gets the deviations from the cost that were measured at the nearest size.

        They are applied to lengths from the whole dataset, since a run may miss its few long samples.
        """
        sizes, lengths, seconds = _columns(self.batches)
        counts, generator = Counter(sizes.tolist()), np.random.default_rng(0)
        measured = [size for size in counts if counts[size] >= min(ENOUGH, max(counts.values()))]
        service, ordered, usual = [], np.sort(self.all_lengths).astype(float), self._cost(sizes, lengths)
        for size in range(1, batching.max_batch + 1):
            own = sizes == (nearest := min(measured, key=lambda each: abs(np.log(each / size))))
            count = max(DRAWN // size, LEAST_DRAWN)
            if nearest == size:  # Every batch then counts equally often.
                count = math.ceil(count / own.sum()) * own.sum() if np.ptp(ordered) else own.sum()
            # The longest of `size` samples is at the size-th root of a uniform quantile.
            quantiles = generator.permutation((np.arange(count) + 0.5) / count) ** (1 / size)
            drawn = self._cost(np.full(count, size), ordered[(quantiles * len(ordered)).astype(int)])
            slowdown = np.minimum(seconds[own] / usual[own], MOST_SLOWDOWN)
            stalls = seconds[own] - slowdown * usual[own]
            service.append(drawn * np.resize(slowdown, count) + np.resize(stalls, count))
        return Queue(batching, service)

    @property
    def margin(self) -> float | None:
        """The half-width of the 95% interval of the mean service time, on the log scale."""
        sizes, lengths, seconds = _columns(self.batches)
        ends = stats.rate_interval(seconds.tolist(), self._cost(sizes, lengths).tolist())
        return float(np.log(ends[1] / ends[0])) / 2 if ends else None

    @cached_property
    def _cost(self) -> Cost:
        """Fit the relative errors, then follow whatever the batches of each range of lengths still show."""
        sizes, lengths, seconds = _columns([*self.batches, *self.extremes])
        terms = _terms(sizes, lengths) / seconds[:, None]
        weights = nnls(terms / terms.max(axis=0), np.ones(len(terms)))[0] / terms.max(axis=0)
        ranges = np.round(2 * np.log2(lengths))
        errors = 1 / (terms @ weights)
        points = [
            (np.median(lengths[ranges == each]), np.median(errors[ranges == each]))
            for each in np.unique(ranges)
        ]
        at, factors = np.array(points).T
        return lambda sizes, lengths: _terms(sizes, lengths) @ weights * np.interp(lengths, at, factors)


def _columns(batches: Sequence[Served]) -> np.ndarray:
    return np.array([(each.size, each.length, each.seconds) for each in batches]).T


def _terms(sizes: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A batch has a cost of its own, one for each sample, one for each token, and attention's."""
    return np.stack([np.ones_like(sizes), sizes, sizes * lengths, sizes * lengths**2], axis=1)

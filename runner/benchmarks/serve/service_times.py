"""From the batches that were served, the service times of every batch size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from runner.benchmarks.serve.load import Served
from runner.benchmarks.serve.queueing import Batching, Queue
from runner.result import stats

ENOUGH_UNDER_LOAD, ENOUGH = 20, 5
"""The batches of one size that make those of the calibration needless, and that can stand for a size."""


@dataclass(frozen=True)
class ServiceTimes:
    """Batches in the order in which they began."""

    calibration: Sequence[Served]
    under_load: Sequence[Served]
    """These count where there are enough: after a pause, a model can be slower than back to back."""
    all_lengths: np.ndarray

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
        return ServiceTimes(
            self.calibration, [*self.under_load[:first], *self.under_load[last:]], self.all_lengths
        )

    def queue(self, batching: Batching) -> Queue:
        """Each size gets the times of the nearest size that was measured, scaled by a fitted cost.

        The scale also takes out the luck of which lengths were drawn.
        """
        sizes, seconds, weights, fitted = self._fit()
        counts = Counter(sizes.tolist())
        measured = [size for size in counts if counts[size] >= min(ENOUGH, max(counts.values()))]
        service, ordered = [], np.sort(self.all_lengths).astype(float)
        for size in range(1, batching.max_batch + 1):
            own = sizes == min(measured, key=lambda each: abs(np.log(each / size)))
            is_longest = np.diff(np.linspace(0, 1, len(ordered) + 1) ** size)  # Each length's chance.
            expected = is_longest @ _terms(np.full_like(ordered, size), ordered) @ weights
            service.append(seconds[own] * expected / fitted[own].mean())
        return Queue(batching, service)

    @property
    def margin(self) -> float:
        """The half-width of the 95% interval of the mean service time, on the log scale."""
        _, seconds, _, fitted = self._fit()
        ends = stats.rate_interval(seconds.tolist(), fitted.tolist())
        return float(np.log(ends[1] / ends[0])) / 2 if ends else 0.0

    def _fit(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Return each batch's size and seconds, the weights of the fitted cost, and each batch's cost."""
        sizes, lengths, seconds = np.array(
            [(each.size, each.length, each.seconds) for each in self.batches]
        ).T
        terms = _terms(sizes, lengths)
        scale = terms.max(axis=0)
        weights = nnls(terms / scale, seconds)[0] / scale
        return sizes, seconds, weights, terms @ weights


def _terms(sizes: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A batch has a cost of its own, one for each sample, one for each token, and attention's."""
    return np.stack([np.ones_like(sizes), sizes, sizes * lengths, sizes * lengths**2], axis=1)

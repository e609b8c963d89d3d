"""The lengths of a dataset's samples, and batches that stand for all of them."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from runner.inputs.batches import Batch

MOST_STRATA, LEAST_BATCHES = 16, 512
STRATUM_SPREAD = 0.1
"""Within this standard deviation of their mean length, one batch stands for others.

Its time is then their mean time, but for 1% of the part that grows with the square of the length.
"""


@dataclass(frozen=True)
class Lengths:
    """The lengths of a dataset's records, or of a sample of them."""

    records: np.ndarray
    """In random order, which is the same for every batch size."""
    lengths: np.ndarray
    tokens: np.ndarray
    """The lengths without any padding that the records come with."""

    @property
    def vary(self) -> bool:
        return bool(np.ptp(self.lengths))

    def __str__(self) -> str:
        return f"{self.tokens.min():,} to {self.tokens.max():,}, {self.tokens.mean():,.1f} on average"

    def longest_batch(self, size: int) -> list[int]:
        """Return the longest record, and others to fill the batch."""
        return np.resize(np.roll(self.records, -int(self.lengths.argmax())), size).tolist()

    @property
    def shortest_batch(self) -> list[int]:
        return [int(self.records[self.lengths.argmin()])]

    def _random_batches(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions in `records` of each batch's samples, and its padded length."""
        total = max(len(self.records) // size, LEAST_BATCHES) * size
        generator = np.random.default_rng(0)
        epochs = [generator.permutation(len(self.records)) for _ in range(total // len(self.records) + 1)]
        batches = np.concatenate(epochs)[:total].reshape(-1, size)
        return batches, self.lengths[batches].max(axis=1)

    def median_batch(self, size: int) -> list[int]:
        batches, padded = self._random_batches(size)
        return self.records[batches[np.argsort(padded)[len(padded) // 2]]].tolist()

    def typical_batches(self, size: int) -> list[list[int]]:
        """Return a few batches whose padded lengths have the mean, and about the spread, of all batches."""
        batches, padded = self._random_batches(size)
        ordered = np.sort(padded)
        for strata in range(2, MOST_STRATA + 1, 2):
            parts = np.array_split(np.repeat(ordered, strata), strata)
            if np.mean([part.var() for part in parts]) <= (STRATUM_SPREAD * padded.mean()) ** 2:
                break
        chosen, missing = [], 0.0
        for part in reversed(parts):  # The longest are the sparsest, so the others make up for their error.
            chosen.append(nearest := int(np.abs(padded - part.mean() - missing).argmin()))
            missing += part.mean() - padded[nearest]
        return self.records[batches[chosen]].tolist()


def of(feed: Any) -> Lengths | None:
    """A feed of sequences has `lengths`, and `batches_of`, which yields a batch of each list of records."""
    return getattr(feed, "lengths", None)


def varying(feed: Any) -> Lengths | None:
    """Return the feed's lengths, if they give its batches different shapes."""
    lengths = of(feed)
    return lengths if lengths and lengths.vary else None


def batches(feed: Any, plan: Iterable[list[int]], in_process: bool = True) -> Generator[Batch, None, None]:
    """Yield a batch of each list of records. With `in_process`, no loader is started."""
    return feed.batches_of(plan, in_process)


def one_batch(feed: Any, records: list[int]) -> Batch:
    (batch,) = batches(feed, [records])
    return batch

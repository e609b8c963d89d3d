"""The order in which records are read, and how each is cropped and mirrored. Both depend only on the seed."""

import itertools
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from runner.data.feed import FeedRequest

Size = tuple[int, int]
"""(H, W)."""
MIXED_RUN = 32


class Draw(NamedTuple):
    """One use of a record: its index, the position of its crop, and whether it is mirrored."""

    record: int
    top_fraction: float | None = None
    """The crop's position, from 0 (at the top edge) to 1 (at the bottom edge). None centres the crop."""
    left_fraction: float | None = None
    mirror: bool = False

    def corner(self, resized: Size, crop: Size) -> tuple[int, int]:
        """Return the crop's top and left in the resized image."""
        spare_rows, spare_columns = resized[0] - crop[0], resized[1] - crop[1]
        if self.top_fraction is None or self.left_fraction is None:
            return round(spare_rows / 2), round(spare_columns / 2)
        return int(self.top_fraction * (spare_rows + 1)), int(self.left_fraction * (spare_columns + 1))


def draws(records: int, training: bool, seed: int, sampled: bool = False) -> Iterator[Draw]:
    """Yield draws endlessly, each record once per epoch.

    Training shuffles every epoch and augments. Otherwise the records come as stored or, if `sampled`, in
    `sample_order`.
    """
    generator = np.random.default_rng(seed)
    while not training:
        yield from map(Draw, map(int, sample_order(records, seed)) if sampled else range(records))
    order = np.arange(records, dtype=np.uint32)
    while True:
        generator.shuffle(order)
        for start in range(0, records, 256):
            chosen = order[start : start + 256].tolist()
            tops, lefts, flips = generator.random((3, len(chosen)))
            yield from map(Draw, chosen, tops.tolist(), lefts.tolist(), (flips < 0.5).tolist())


@lru_cache(maxsize=1)  # So that it is computed before the clock starts.
def sample_order(records: int, seed: int) -> np.ndarray:
    """Return a random order of which every first part is spread evenly over the stored order.

    Datasets are often stored class by class, so such a stratified sample keeps the classes' shares. The order
    takes from the two halves of the set in turn, and does the same within each half, starting at random.
    """
    generator, turns = np.random.default_rng(seed), np.zeros(1, np.uint32)
    while (parts := len(turns)) < records:
        second = generator.integers(2, size=parts, dtype=np.uint32)
        turns = np.stack([turns + parts * second, turns + parts * (1 - second)], axis=1).ravel()
    order = np.argsort(turns[np.arange(records) * len(turns) // records]).astype(np.uint32)
    # Ranks take records in turn, and would otherwise each get one part of the set.
    for start in range(0, records, MIXED_RUN):
        generator.shuffle(order[start : start + MIXED_RUN])
    return order


def batched(stream: Iterator[Draw], images: int, batch_size: int) -> Iterator[list[Draw]]:
    for start in range(0, images, batch_size):
        yield [next(stream) for _ in range(min(batch_size, images - start))]


def of_rank(request: "FeedRequest", records: int, items: int, sampled: bool) -> Iterator[list[int]]:
    """Yield the records of each of a rank's batches, `items` in all."""
    every = draws(records, request.training, request.seed, sampled)
    mine = itertools.islice(every, request.rank, None, request.ranks)
    return ([draw.record for draw in batch] for batch in batched(mine, items, request.batch_size))

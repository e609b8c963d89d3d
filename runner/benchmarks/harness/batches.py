"""Take batches from a feed, so that the time measured includes their loading and no other overhead."""

import contextlib
import itertools
from collections.abc import Iterator

from runner.data.feed import Feed
from runner.inputs.batches import Batch, cloned, head


def resident_batch(feed: Feed, items: int) -> Batch:
    """Return the feed's first batch, in device memory that the loader will not reuse."""
    with contextlib.closing(feed.batches(items)) as batches:
        first = next(batches)
        return first if feed.records is None else cloned(first)


@contextlib.contextmanager
def timed_batches(
    feed: Feed, items: int, tokens: list[tuple[int, int]] | None = None
) -> Iterator[Iterator[tuple[Batch, int]]]:
    """Yield the inputs for a `Case`. The loader starts empty, so nothing is prefetched before the timing.

    Each stored batch adds its number of tokens, without padding and with it, to `tokens`.
    """
    with contextlib.closing(feed.batches(items)) as batches:
        if feed.records is not None:
            yield _counted(batches, items, tokens)
            return
        # A synthetic feed repeats one batch. Repeating it here saves microseconds in each timed step.
        first = next(batches)
        full, rest = divmod(items, first.size)
        last = [(head(first, rest), rest)] if rest else []
        yield itertools.chain(itertools.repeat((first, first.size), full), last)


def _counted(
    batches: Iterator[Batch], items: int, tokens: list[tuple[int, int]] | None
) -> Iterator[tuple[Batch, int]]:
    """Yield each batch with its size.

    It stops after the last item without asking for another batch, because asking would shut the loader down
    inside the timed loop.
    """
    count = 0
    for batch in batches:
        count = min(count or batch.size, items)  # Every batch is full but the last.
        if tokens is not None:
            tokens.append((batch.tokens, batch.padded_tokens))
        yield batch, count
        if (items := items - count) <= 0:
            return

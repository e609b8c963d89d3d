"""An opened split of a stored dataset, which both loaders read from."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from runner.data.feed import FeedRequest
from runner.data.images.image_transform import ImageTransform
from runner.data.loaders.targets import Targets
from runner.data.order import Draw, batched, draws
from runner.data.sources.source import Source


@dataclass(frozen=True)
class OpenedSplit:
    """An opened split of a stored dataset, with the preprocessing, targets and settings for loading it."""

    source: Source
    transform: ImageTransform
    targets: Targets
    request: FeedRequest
    workers: int
    prefetch: int
    mean_note: str = ""

    def plan(self, images: int) -> Iterator[list[Draw]]:
        """Yield the draws of each of this rank's batches, `images` draws in all."""
        request = self.request
        all_draws = draws(len(self.source), request.training, request.seed, request.sampled)
        return batched(
            itertools.islice(all_draws, request.rank, None, request.ranks), images, request.batch_size
        )

    def describe(self, loader: str) -> str:
        order = "shuffled" if self.request.sampled else ""
        parts = (self.source.description, order, loader, self.mean_note, self.targets.note)
        return ", ".join(part for part in parts if part)


def pluralise(number: int, noun: str, plural: str) -> str:
    return f"{number} {noun if number == 1 else plural}"

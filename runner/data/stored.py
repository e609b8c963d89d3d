"""What the two loaders of stored images have in common."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from runner.data.feed import Request
from runner.data.order import Draw, batched, draws
from runner.data.recipe import Recipe
from runner.data.source import Source
from runner.data.targets import Targets


@dataclass(frozen=True)
class Stored:
    """An opened split, and all that a loader must do with it."""

    source: Source
    recipe: Recipe
    targets: Targets
    request: Request
    workers: int
    prefetch: int
    mean_remark: str = ""

    def plan(self, images: int) -> Iterator[list[Draw]]:
        request = self.request
        everyone = draws(len(self.source), request.training, request.seed)
        return batched(
            itertools.islice(everyone, request.rank, None, request.ranks), images, request.batch_size
        )

    def describe(self, loader: str) -> str:
        parts = (self.source.description, loader, self.mean_remark, self.targets.remark)
        return ", ".join(part for part in parts if part)


def counted(number: int, noun: str, plural: str) -> str:
    return f"{number} {noun if number == 1 else plural}"

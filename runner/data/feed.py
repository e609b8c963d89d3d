"""What a benchmark asks of a dataset, and what it gets."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Protocol

import torch

from runner.inputs import Batch, Preprocess, Task


@dataclass(frozen=True)
class Request:
    training: bool
    """The training split, shuffled, randomly cropped and mirrored; else validation, in order, centred."""
    preprocess: Preprocess
    task: Task
    batch_size: int
    device: torch.device
    channels_last: bool
    seed: int
    threads: int
    """The run's CPU threads, which `dataset.workers=auto` follows."""
    rank: int = 0
    ranks: int = 1
    """The ranks take the split's images in turn, so that each image goes to exactly one."""


class Feed(Protocol):
    @property
    def records(self) -> int | None:
        """Images in the split; None for synthetic data."""

    @property
    def labelled(self) -> bool:
        """Whether the targets are real ones for the request's task."""

    @property
    def description(self) -> str:
        """Where the images come from and how they are loaded, for a figure's scope."""

    def batches(self, images: int) -> Generator[Batch, None, None]:
        """That many images from the start of the split, going on into further epochs if need be.

        Every batch is full but the last. No image is read before the first batch is asked for, a batch
        is valid until the next is asked for, and closing the generator stops all background work.
        """

"""The interface that every kind of stored dataset gives the loaders."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from runner.data.sources.boxes import Boxes


class Record(NamedTuple):
    """One stored image, not yet decoded, with its label and its size in storage."""

    image: bytes | np.ndarray
    """An image file's bytes, or raw (C, H, W) planes in B, G, R order."""
    label: int
    stored_bytes: int


class Source(Protocol):
    """One split of a stored dataset. `read` may be called from several threads, and from a forked process."""

    description: str
    labelled: bool
    """Whether a record's label is its image's class."""
    floating: bool
    """Whether pixels are stored as floats, and so cannot be batched as uint8."""

    @property
    def boxes(self) -> Boxes | None:
        """The images' annotated objects, if the set has any."""

    def __len__(self) -> int: ...

    def read(self, index: int) -> Record: ...

    def name(self, index: int) -> str:
        """Return the record's name, for error messages."""

    def files(self) -> Iterator[Path]:
        """Yield the files that hold the images."""


class BadImage(ValueError):
    """A record cannot be used. The message gives the cause and remedy; the caller adds the record's name."""

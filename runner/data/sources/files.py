"""A set of image files with a label each."""

import math
import os
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from runner.data.sources.boxes import Boxes
from runner.data.sources.source import Record
from runner.errors import InputError

MAX_FILE_BYTES = 512 * 2**20
CHECKED_FILES = 20_000
"""The most files checked for existence on opening a set. Any other missing file is reported when read."""


class FileSource:
    """A `Source` of image files, each with a label.

    The names are held in one buffer, because a million Python strings would take ten times the memory.
    """

    floating = False
    boxes: Boxes | None = None
    folders: tuple[str, ...] = ()
    """The class folder that each label stands for, if the labels come from folders."""

    def __init__(self, root: Path, entries: Iterable[tuple[str, int]], labelled: bool) -> None:
        self.description = str(root)
        self.labelled = labelled
        self._root = os.fsencode(root) + b"/"
        self._names = bytearray()
        self._ends = array("Q", [0])
        self._labels = array("i")
        for name, label in entries:
            self._names += os.fsencode(name)
            self._ends.append(len(self._names))
            self._labels.append(label)

    def __len__(self) -> int:
        return len(self._labels)

    @property
    def labels(self) -> np.ndarray:
        return np.asarray(self._labels)

    def relative_name(self, index: int) -> str:
        return os.fsdecode(bytes(self._names[self._ends[index] : self._ends[index + 1]]))

    def name(self, index: int) -> str:
        return os.fsdecode(self._path(index))

    def files(self) -> Iterator[Path]:
        return (Path(self.name(index)) for index in range(len(self)))

    def read(self, index: int) -> Record:
        try:
            descriptor = os.open(self._path(index), os.O_RDONLY | os.O_NONBLOCK)
            try:
                size = os.fstat(descriptor).st_size
                if size > MAX_FILE_BYTES:
                    raise InputError(
                        f"{self.name(index)} is past the limit of {MAX_FILE_BYTES >> 20} MiB for an image. "
                        "Shrink it or take it out of the set."
                    )
                data = os.read(descriptor, size)
                while len(data) < size and (more := os.read(descriptor, size - len(data))):
                    data += more
            finally:
                os.close(descriptor)
        except OSError as error:
            raise InputError(
                f"Cannot read {self.name(index)}: {error.strerror}. Restore it or take it out of the set."
            ) from error
        return Record(data, self._labels[index], len(data))

    def first_missing(self) -> int | None:
        stride = math.ceil(len(self) / CHECKED_FILES)
        paths = ((index, self._path(index)) for index in range(0, len(self), stride))
        return next((index for index, path in paths if not os.path.isfile(path)), None)  # noqa: PTH113

    def _path(self, index: int) -> bytes:
        name = self._names[self._ends[index] : self._ends[index + 1]]
        return bytes(name) if name.startswith(b"/") else self._root + name

"""An index from record number to LMDB key, for random access: a memory-mapped file in the user's cache.

The file holds the concatenated keys, followed by 64-bit offsets: one for the start of each key, and one for
the end of the last.
"""

import contextlib
import hashlib
import mmap
import os
import tempfile
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from runner import scratch

FORMAT = 1


class KeyIndex:
    """An open index file. `index[n]` is the key of record `n`."""

    def __init__(self, file: IO[bytes], records: int, cached: bool) -> None:
        self.cached = cached
        """False if the cache cannot be written, so that every run must index the database again."""
        self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        table = len(self._map) - 8 * (records + 1)
        if table < 0:
            raise ValueError("the index is too short")
        self._offsets = memoryview(self._map)[table:].cast("Q")
        if self._offsets[0] != 0 or self._offsets[records] != table:
            raise ValueError("the number of keys differs from the number of records")

    def __getitem__(self, index: int) -> bytes:
        return self._map[self._offsets[index] : self._offsets[index + 1]]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "runner" / "lmdb"


def key_index(database: Path, version: object, records: int, keys: Callable[[], Iterable[bytes]]) -> KeyIndex:
    """Return the cached index for this `version` of `database`, or else build one from `keys()`."""
    path_digest = _digest(database.resolve())
    path = cache_folder() / f"{path_digest}-{_digest((FORMAT, version))}.keys"
    with contextlib.suppress(OSError, ValueError), path.open("rb") as cached:
        return KeyIndex(cached, records, cached=True)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.folder(path.parent) as folder, (folder / "keys").open("w+b") as file:
            _write(file, keys())
            index = KeyIndex(file, records, cached=True)
            for stale in path.parent.glob(f"{path_digest}-*.keys"):
                stale.unlink(missing_ok=True)
            Path(file.name).replace(path)
            return index
    except OSError:
        with tempfile.TemporaryFile() as unnamed:
            _write(unnamed, keys())
            return KeyIndex(unnamed, records, cached=False)


def _write(file: IO[bytes], keys: Iterable[bytes]) -> None:
    offsets = array("Q", [0])
    for key in keys:
        offsets.append(offsets[-1] + file.write(key))
    file.write(offsets)
    file.flush()


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:20]

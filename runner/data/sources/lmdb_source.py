"""`dataset=lmdb`: Caffe's Datum records. Reading takes no lock and writes nothing next to the database."""

import itertools
import re
import threading
import weakref
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import lmdb
import numpy as np

from runner.data.sources import page_cache, splits
from runner.data.sources.boxes import Boxes
from runner.data.sources.datum import is_annotated, parse_annotation, parse_datum
from runner.data.sources.key_index import cache_folder, key_index
from runner.data.sources.source import BadImage, Record
from runner.errors import InputError

RELEASE_BYTES = 64 * 2**20
"""Pages read through LMDB's memory map count as resident memory, so release them once they exceed this."""
CHECK_EVERY = 32
"""Reads between checks of resident memory. It must be measured, as one read may map up to 2 MiB around it."""
_REBUILD = "Copy it again, or rebuild it with `python -m runner pack`."
T = TypeVar("T")


def locate(path: Path, split: str, training: bool) -> tuple[Path, str]:
    """Return the split's data file, and a note that says which split was chosen."""
    if path.is_file() or (path / "data.mdb").is_file():
        split_note = (
            splits.SINGLE_SET_NOTE if split == "auto" else splits.choose(split, training, [], path)[1]
        )
        return path if path.is_file() else path / "data.mdb", split_note
    folders = sorted(file.parent.name for file in path.glob("[!.]*/data.mdb"))
    if not folders:
        if (path / "CURRENT").exists():
            raise InputError(
                f"{path} is a LevelDB database, not LMDB. Rebuild it with `python -m runner pack`."
            )
        raise InputError(f"{path} holds no LMDB database (data.mdb). For image files, pass dataset=folder.")
    if split in folders or (split == "auto" and len(folders) == 1):
        folder = folders[0] if split == "auto" else split
        return path / folder / "data.mdb", splits.SINGLE_SET_NOTE if split == "auto" else f"split {split}"
    roles = [_split_name(folder) for folder in folders]
    by_role = {r if roles.count(r) == 1 else folder: folder for r, folder in zip(roles, folders, strict=True)}
    if split == "auto" and (twice := next((role for role in roles if roles.count(role) > 1), None)):
        raise InputError(f"{path} has several {twice} databases: {', '.join(folders)}. Set dataset.split.")
    role, split_note = splits.choose(split, training, by_role, path)
    return path / by_role[role] / "data.mdb", split_note


def _split_name(folder: str) -> str:
    """Return the split in a folder's name (`train` for ilsvrc12_train_lmdb), or else the whole name."""
    parts = re.findall("[a-z]+", folder.lower())
    return next((word for word in parts if word in splits.TRAINING + splits.TESTING), folder)


class _Database:
    """An open LMDB file. Sources share it, because the library refuses to open a file twice in a process."""

    def __init__(self, file: Path) -> None:
        status = file.stat()
        if not status.st_size:
            raise InputError(f"{file} is an empty file. {_REBUILD}")
        self.environment = lmdb.open(str(file), subdir=False, readonly=True, lock=False, create=False)
        info, statistics = self.environment.info(), self.environment.stat()
        self.records: int = statistics["entries"]
        if not self.records:
            raise InputError(f"{file} is an empty database. {_REBUILD}")
        if status.st_size < (info["last_pgno"] + 1) * statistics["psize"]:
            # Reading past the end of a mapped file would kill the process with SIGBUS.
            raise InputError(f"{file} is cut short, as by an unfinished copy. {_REBUILD}")
        version = (status.st_ino, status.st_size, status.st_mtime_ns, info["last_txnid"], self.records)
        self._mappings = page_cache.mappings(file.resolve())
        self._mapped_before = page_cache.mapped_bytes()
        self.keys = key_index(file, version, self.records, self._keys)

    def trim(self) -> None:
        if page_cache.mapped_bytes() > self._mapped_before + RELEASE_BYTES:
            self.release()

    def release(self) -> None:
        page_cache.release(self._mappings)
        self._mapped_before = page_cache.mapped_bytes()

    def _keys(self) -> Iterator[bytes]:
        with self.environment.begin() as transaction:
            keys = transaction.cursor().iternext(keys=True, values=False)
            while run := list(itertools.islice(keys, 512)):
                yield from run
                self.trim()


_open: weakref.WeakValueDictionary[tuple[int, ...], _Database] = weakref.WeakValueDictionary()


def _database(file: Path) -> _Database:
    try:
        status = file.stat()
        identity = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
        database = _open[identity] = _open.get(identity) or _Database(file)
    except InputError:
        raise
    except (lmdb.InvalidError, lmdb.VersionMismatchError) as error:
        raise InputError(f"{file} is not an LMDB database. Make one with `python -m runner pack`.") from error
    except (lmdb.Error, OSError, ValueError) as error:
        raise InputError(
            f"Cannot open the database {file}: {error}. Check that it is whole and readable."
        ) from error
    return database


class LmdbSource:
    """A `Source` that reads Caffe's Datum records, or SSD's AnnotatedDatum records, from an LMDB database."""

    def __init__(self, file: Path, split_note: str) -> None:
        self._file = file
        self._path = file.parent if file.name == "data.mdb" else file
        self._database = _database(file)
        self._thread = threading.local()
        self._reads = itertools.count(1)
        self.floating = True
        first = self.read(0).image
        self.floating = isinstance(first, np.ndarray) and first.dtype == np.float32
        kind = "float" if self.floating else "encoded" if isinstance(first, bytes) else "raw"
        self.labelled = not self._parsed(0, is_annotated)
        kind += "" if self.labelled else " AnnotatedDatum"
        if not self._database.keys.cached:
            split_note += f"; indexed at every run because {cache_folder()} cannot be written"
        self.description = f"LMDB {self._path} ({kind} records; {split_note})"

    def __len__(self) -> int:
        return self._database.records

    def name(self, index: int) -> str:
        key = self._database.keys[index].decode(errors="backslashreplace")
        return f"{self._path}, record {index} (key {key!r})"

    def files(self) -> Iterator[Path]:
        yield self._file

    @cached_property
    def boxes(self) -> Boxes | None:
        """Reads every record, so only a detector asks for it."""
        if self.labelled:
            return None
        return Boxes((self._parsed(index, parse_annotation) for index in range(len(self))), numbered=True)

    def read(self, index: int) -> Record:
        record = self._parsed(index, parse_datum)
        if not self.floating and isinstance(record.image, np.ndarray) and record.image.dtype == np.float32:
            raise InputError(f"{self.name(index)} holds floats, unlike the first record. Store one kind.")
        return record

    def _parsed(self, index: int, parse: Callable[[memoryview], T]) -> T:
        try:
            if not hasattr(self._thread, "transaction"):
                self._thread.transaction = self._database.environment.begin(buffers=True)
            value = self._thread.transaction.get(self._database.keys[index])
            if value is None:
                raise BadImage("it is gone. Run again once nothing is writing to the database.")
            parsed = parse(value)
        except BadImage as error:
            raise InputError(f"{self.name(index)}: {error}") from error
        except lmdb.Error as error:
            raise InputError(f"{self.name(index)}: {error}. {_REBUILD}") from error
        if not next(self._reads) % CHECK_EVERY:
            self._database.trim()
        return parsed

    def release_pages(self) -> None:
        self._database.release()

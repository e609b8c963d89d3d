"""The folder of exported, quantized and compiled models, whose entries are verified, rebuilt and dropped.

An entry is a folder NAME. `NAME.json` has the hash of each of its files. A process that uses it holds a
shared lock on `NAME.used`, and one that builds it holds `NAME.lock` too.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Literal

from filelock import FileLock

from runner.result import store
from runner.runtime import full_disk

State = Literal["whole", "missing", "damaged"]
_ENTRY = re.compile(r"(export|quantize|setup)-[0-9a-f]{24}")
_held: dict[Path, IO[bytes]] = {}


def ensure(entry: Path, write: Callable[[Path], object]) -> State:
    """Hold the entry, and return how it was found. Unless it is whole, `write` fills a new folder for it."""
    hold([entry])
    if _state(entry) == "whole":
        with contextlib.suppress(OSError):  # A cache may be read-only.
            os.utime(entry)
        return "whole"
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_suffix(".lock")):
        if (state := _state(entry)) != "whole":  # Unless another process has just written it.
            _build(entry, write)
    return state


def _state(entry: Path) -> State:
    if not entry.is_dir():
        return "missing"
    try:
        is_whole = json.loads(entry.with_suffix(".json").read_bytes()) == _hashes(entry)
    except (OSError, ValueError):
        return "damaged"
    return "whole" if is_whole else "damaged"


def _build(entry: Path, write: Callable[[Path], object]) -> None:
    draft = entry.with_suffix(".draft")
    for folder in (entry, draft):
        shutil.rmtree(folder, ignore_errors=True)
        if folder.is_file():
            folder.unlink()
    draft.mkdir()
    try:
        with full_disk.named(draft):
            write(draft)
        record(entry, draft)
        draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def record(entry: Path, folder: Path) -> None:
    """Take the files that are now in `folder` for the entry's right contents."""
    store.write(entry.with_suffix(".json"), json.dumps(_hashes(folder)))


def contents_digest(entry: Path) -> str:
    return hashlib.sha256(entry.with_suffix(".json").read_bytes()).hexdigest()


def _hashes(folder: Path) -> dict[str, str]:
    found = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            found[str(path.relative_to(folder))] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def hold(paths: Iterable[Path]) -> None:
    """Keep the entries that these paths are in from being dropped, until `release` or this process's end."""
    entries = {each for path in paths for each in (path, *path.parents) if _ENTRY.fullmatch(each.name)}
    for entry in entries - _held.keys():
        with contextlib.suppress(OSError), _listing_locked(entry.parent):
            _held[entry] = entry.with_suffix(".used").open("a+b")
            fcntl.flock(_held[entry], fcntl.LOCK_SH)


def release() -> None:
    while _held:
        _held.popitem()[1].close()


def _listing_locked(cache: Path) -> FileLock:
    """So that no `.used` file is deleted between another process's opening it and locking it."""
    return FileLock(cache / "cache.lock")


def trim(cache: Path, limit_bytes: float) -> None:
    """Drop what killed runs left, and the least recently used entries over the limit, unless held."""
    with contextlib.suppress(OSError), _listing_locked(cache):
        entries = {cache / path.stem for path in cache.iterdir() if _ENTRY.fullmatch(path.stem)}
        for entry in entries:
            if not entry.is_dir() or entry.with_suffix(".draft").exists():
                _drop(entry)
        sizes = {entry: _bytes(entry) for entry in entries if entry.is_dir()}
        excess = sum(sizes.values()) - limit_bytes
        for entry in sorted(sizes, key=lambda each: each.stat().st_mtime_ns):
            if excess > 0 and _drop(entry):
                excess -= sizes[entry]


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))


def _drop(entry: Path) -> bool:
    try:
        with entry.with_suffix(".used").open("a+b") as used:
            fcntl.flock(used, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for folder in (entry, entry.with_suffix(".draft")):
                shutil.rmtree(folder, ignore_errors=True)
            for suffix in (".json", ".lock", ".used"):
                entry.with_suffix(suffix).unlink(missing_ok=True)
    except OSError:  # It is held, or is another user's.
        return False
    return True

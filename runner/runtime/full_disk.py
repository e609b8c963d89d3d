"""Recognise a full disk behind a library's own error, or behind a file that it cut short in silence."""

import contextlib
import errno
import os
import re
import resource
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from runner.result.store import DISK_FULL

PROBE_BYTES = 2**16
_WRITE_FAILED = re.compile(r"file write failed|unexpected pos|iostream error|basic_ios::clear")
"""How PyTorch's and OpenVINO's writers fail. They may delete their file, and so leave room again."""


@contextlib.contextmanager
def named(folder: Path) -> Iterator[None]:
    """Raise OSError if the block ran out of room in the folder, however it ended."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, OSError) and error.errno in DISK_FULL):
            check(folder, str(error))
        raise
    check(folder)


def check(folder: Path, message: str = "") -> None:
    """`message` is that of a library's error, if there was one."""
    limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    if any(path.stat().st_size == limit for path in folder.rglob("*")):
        raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
    for number in DISK_FULL:
        if os.strerror(number) in message:
            raise OSError(number, os.strerror(number))
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(PROBE_BYTES if limit < 0 else min(PROBE_BYTES, limit)))
        probe.flush()
    if _WRITE_FAILED.search(message):
        free_mb = shutil.disk_usage(folder).free / 1e6
        raise OSError(errno.ENOSPC, f"a write failed with {free_mb:,.0f} MB free")

"""Measure how much of a dataset is in the kernel's page cache, and evict it without affecting other files."""

import contextlib
import ctypes
import math
import mmap
import os
import resource
from collections.abc import Iterable
from pathlib import Path

import numpy as np

_WINDOW = 2**30
_PROBES = 256
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mincore.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p)
_libc.madvise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)


def cached_share(files: Iterable[Path]) -> float | None:
    """Return the fraction of the files' bytes that is in the page cache, or None if that is unknown."""
    cached, total = 0.0, 0
    for path in files:
        try:
            with path.open("rb") as file:
                status = os.fstat(file.fileno())
                # mincore reports every page as cached if the user neither owns the file nor may write it.
                mincore_reliable = os.geteuid() in (0, status.st_uid) or os.access(path, os.W_OK)
                if status.st_size:
                    cached += status.st_size * (_share_by_mincore if mincore_reliable else _share_by_probing)(
                        file.fileno(), status.st_size
                    )
        except OSError:
            return None
        total += status.st_size
    return cached / total if total else None


def _share_by_mincore(descriptor: int, size: int) -> float:
    resident_pages = 0
    for offset in range(0, size, _WINDOW):
        length = min(_WINDOW, size - offset)
        flags = np.zeros(math.ceil(length / mmap.PAGESIZE), np.uint8)
        with mmap.mmap(descriptor, length, access=mmap.ACCESS_READ, offset=offset) as mapping:
            if _libc.mincore(np.frombuffer(mapping, np.uint8).ctypes.data, length, flags.ctypes.data):
                raise OSError(ctypes.get_errno(), "mincore failed")
        resident_pages += int(np.count_nonzero(flags & 1))
    return resident_pages / math.ceil(size / mmap.PAGESIZE)


def _share_by_probing(descriptor: int, size: int) -> float:
    """Estimate the cached fraction from a sample of non-blocking reads. A read that misses loads its page."""
    os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_RANDOM)
    stride = max(size // _PROBES, 16 * mmap.PAGESIZE)
    offsets = range(min(stride, size) // 2, size, stride)
    hits = 0
    for offset in offsets:
        with contextlib.suppress(BlockingIOError):
            blocks = resource.getrusage(resource.RUSAGE_THREAD).ru_inblock
            os.preadv(descriptor, [bytearray(1)], offset, os.RWF_NOWAIT)
            # A fast disk can complete the read without blocking, so also check that no block was read.
            hits += resource.getrusage(resource.RUSAGE_THREAD).ru_inblock == blocks
    return hits / len(offsets)


def evict(files: Iterable[Path]) -> None:
    """Ask the kernel to drop these files from the page cache. It may keep some: check with `cached_share`."""
    for path in files:
        with contextlib.suppress(OSError), path.open("rb") as file:
            # Flush first, as dirty pages are not evicted. This may fail on a read-only filesystem, which
            # has no dirty pages.
            with contextlib.suppress(OSError):
                os.fdatasync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def mappings(path: Path) -> list[tuple[int, int]]:
    """Return the address and length of each read-only shared mapping of `path` in this process."""
    found = []
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, mode, _, _, _, *name = line.split(maxsplit=5)
        if mode == b"r--s" and name == [os.fsencode(path)]:
            start, end = (int(address, 16) for address in span.split(b"-"))
            found.append((start, end - start))
    return found


def mapped_bytes() -> int:
    """Return how many bytes of this process's resident memory are file-backed."""
    return int(Path("/proc/self/statm").read_bytes().split()[2]) * mmap.PAGESIZE


def release(spans: Iterable[tuple[int, int]]) -> None:
    """Drop the pages of these live `mappings` from this process's memory. They stay in the page cache."""
    for address, length in spans:
        _libc.madvise(address, length, mmap.MADV_DONTNEED)

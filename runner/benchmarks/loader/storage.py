"""Compare a split's size with the memory, and evict it from the page cache for cold reads."""

import contextlib
import math
from collections.abc import Iterable
from pathlib import Path

import psutil

from runner.benchmarks.loader.split import LoaderSplit
from runner.data.sources import page_cache
from runner.data.sources.files import FileSource
from runner.data.sources.lmdb_source import LmdbSource
from runner.data.sources.source import Source

SAMPLED_FILES = 2000
WARM_SHARE = 0.9
COLD_SHARE = 0.05


def sampled_files(source: Source) -> tuple[list[Path], int]:
    """Return an evenly spaced sample of the source's files, and the total number of its files."""
    if not isinstance(source, FileSource):
        return (files := list(source.files())), len(files)
    stride = math.ceil(len(source) / SAMPLED_FILES)
    return [Path(source.name(index)) for index in range(0, len(source), stride)], len(source)


def memory_bytes() -> int:
    """Return the machine's memory, or the container's limit if that is lower."""
    limits = [psutil.virtual_memory().total]
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(limits)


def describe(split: LoaderSplit, source: Source, cached: float | None) -> dict[str, object]:
    """Record the split's size and the `cached` share found at the start; return them as table cells."""
    files, count = sampled_files(source)
    size = sum(file.stat().st_size for file in files if file.is_file()) * count / len(files)
    share = size / memory_bytes()
    split.record(records=len(source), size_mb=size / 1e6, share_of_ram=share)
    if len(files) < count:
        split.section.notes.append(
            f"loader: the {split.name} split's size and cached share are estimated from {len(files):,} of "
            f"its {count:,} files."
        )
    if cached is None:
        found = "unknown"
        split.section.notes.append("loader: this filesystem does not report what is in the page cache.")
    else:
        found = "warm" if cached >= WARM_SHARE else "cold" if cached <= COLD_SHARE else f"{cached:.0%} warm"
        split.record(cached_share=cached)
    if share > 1:
        message = f"the {split.name} split is {share:.1f}x the memory, so real epochs read from storage."
        split.warn("larger_than_memory", message, "Pass benchmark.cold=true, and use the cold figures.")
    return {"records": len(source), "size_mb": size / 1e6, "share_of_ram": share, "cache_at_start": found}


def make_cold(split: LoaderSplit, source: Source, indices: Iterable[int]) -> bool:
    """Evict these records' files from the page cache. Return whether the eviction was confirmed."""
    if isinstance(source, LmdbSource):
        source.release_pages()
        files = list(source.files())
    else:
        files = [Path(source.name(index)) for index in indices]
    page_cache.evict(files)
    left = page_cache.cached_share(files)
    page_cache.evict(files)  # Checking the page cache can itself load pages.
    if left is not None and left <= COLD_SHARE:
        return True
    cause = "cannot be checked on this filesystem" if left is None else "left pages in memory"
    remedy = "Stop other programs that have the dataset open, and keep it on a disk rather than in tmpfs."
    split.warn("not_cold", f"evicting the {split.name} split {cause}, so cold figures are left out.", remedy)
    return False

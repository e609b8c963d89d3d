"""The limits of this process's cgroup and of those above it, as a container or Slurm sets them."""

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path

ROOT, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
MEMORY_FILES = {"memory.max": ("anon", "shmem"), "memory.limit_in_bytes": ("total_rss", "total_shmem")}
"""Each version's limit, and the statistics that count what cannot be evicted, unlike the page cache."""


def cpu_quota() -> float:
    """Return how many CPUs' worth of time the process may use."""
    found = math.inf
    for folder in _folders("cpu"):
        for files in QUOTA_FILES:
            with contextlib.suppress(OSError):
                quota, period = " ".join((folder / name).read_text() for name in files).split()
                if quota.isdecimal():
                    found = min(found, int(quota) / int(period))
    return found


def free_memory_bytes() -> float:
    found = math.inf
    for folder in _folders("memory"):
        for name, held in MEMORY_FILES.items():
            with contextlib.suppress(OSError, ValueError):  # Without a limit, the file says "max".
                stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                found = min(found, int((folder / name).read_text()) - sum(int(stats.get(k, 0)) for k in held))
    return found


def _folders(controller: str) -> Iterator[Path]:
    """Yield the folders in both versions' layouts. A container may see its own cgroup as the root."""
    yield from (ROOT, ROOT / controller)
    lines = MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if not controllers or controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (ROOT / (controllers and controller) / each for each in (own, *own.parents))

"""What a device's caching allocator has done so far, and how much memory it holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AllocatorCounts:
    """Running totals of a caching allocator's events. On a device without one they stay at 0."""

    driver_allocations: int = 0
    """Calls to cudaMalloc, each of which can stall a step for milliseconds."""
    cache_releases: int = 0
    """Times that the cache was emptied on request. PyTorch does that whenever cuDNN has autotuned."""
    failures: int = 0
    """Allocations that failed. If one was for cuDNN's workspace, PyTorch picks another algorithm."""

    def since(self, earlier: "AllocatorCounts") -> "AllocatorCounts":
        return AllocatorCounts(*(value - getattr(earlier, name) for name, value in vars(self).items()))


@dataclass(frozen=True)
class CardMemory:
    """A GPU's memory, for deciding whether two workers can share it."""

    uuid: str
    free_bytes: int
    reserved_bytes: int
    """Held by this process's allocator, in use or cached."""
    total_bytes: int = 0

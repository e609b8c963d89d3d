"""What PyTorch's CUDA allocator has done. Reading it costs a timed step nothing."""

from dataclasses import dataclass

import torch

from runner.execution.device import Device


@dataclass(frozen=True)
class AllocatorCounts:
    driver_allocations: int = 0
    """Calls to cudaMalloc, each of which can stall a step for milliseconds."""
    cache_releases: int = 0
    """Times that the cache was emptied on request. PyTorch does that whenever cuDNN has autotuned."""
    failures: int = 0
    """Requests that did not fit. PyTorch catches those for cuDNN's workspace, and takes another algorithm."""

    @classmethod
    def now(cls, device: Device) -> "AllocatorCounts":
        if not device.is_cuda:
            return cls()
        stats = torch.cuda.memory_stats_as_nested_dict(device.torch)
        # A retry after a failed cudaMalloc also empties the cache.
        releases = stats["num_sync_all_streams"] - stats["num_alloc_retries"]
        return cls(stats["num_device_alloc"], releases, stats["num_ooms"])

    def since(self, earlier: "AllocatorCounts") -> "AllocatorCounts":
        return AllocatorCounts(*(value - getattr(earlier, name) for name, value in vars(self).items()))

"""The GPU memory that an engine takes outside PyTorch's allocator, as the card's free memory shows it."""

import math

from runner.runtime.devices import Device
from runner.spec.run import RunSpec


def free_gpu_bytes(device: Device) -> int:
    """Return the memory that is free, or is PyTorch's. Only the engine's own allocations lower it."""
    memory = device.card_memory()
    return memory.free_bytes + memory.reserved_bytes if memory else 0


def require_within_limit(engine: str, megabytes: float, spec: RunSpec) -> None:
    if megabytes > 1000 * (spec.memory_limit_gb or math.inf):
        raise MemoryError(f"{engine} took {megabytes:,.0f} MB, which is over memory_limit_gb")

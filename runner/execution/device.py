"""The device that a run measures on: its clocks and its memory."""

import contextlib
import gc
import resource
from dataclasses import dataclass
from pathlib import Path

import torch as pt

from runner.clocks import Clock, EventClock, HostClock
from runner.execution.availability import chosen_gpus
from runner.spec.run import RunSpec

RUN_AHEAD = 16
"""Marks that the host may queue beyond the one that the GPU has reached."""
UNKNOWN_CACHE_BYTES = 2**26


@dataclass(frozen=True)
class Device:
    torch: pt.device
    channels_last: bool = False

    @property
    def is_cuda(self) -> bool:
        return self.torch.type == "cuda"

    @property
    def name(self) -> str:
        return f"{self.torch} ({pt.cuda.get_device_name(self.torch)})" if self.is_cuda else "cpu"

    def synchronize(self) -> None:
        if self.is_cuda:
            pt.cuda.synchronize(self.torch)

    def clock(self, depth: int = RUN_AHEAD) -> Clock:
        """For throughput: the device's own time, with no wait between steps."""
        if self.is_cuda:
            return EventClock(lambda: pt.cuda.Event(enable_timing=True), self.synchronize, depth)
        return HostClock()

    def latency_clock(self) -> Clock:
        """For latency: the host's time from a call until its result is ready."""
        return HostClock(self.synchronize if self.is_cuda else None)

    def place(self, module: pt.nn.Module) -> None:
        module.to(self.torch)
        if self.channels_last:
            # Module.to(memory_format=...) raises on the weights of a 3-D convolution.
            for tensor in (*module.parameters(), *module.buffers()):
                if tensor.dim() == 4:
                    tensor.data = tensor.data.to(memory_format=pt.channels_last)

    def cache_bytes(self) -> int:
        """What must be overwritten to empty the caches: a GPU's L2, or all the CPUs' caches from L2 up."""
        if self.is_cuda:
            return pt.cuda.get_device_properties(self.torch).L2_cache_size
        caches = Path("/sys/devices/system/cpu").glob("cpu*/cache/index[2-4]/size")
        sizes = {
            (size.parent.name, size.with_name("shared_cpu_list").read_text()): int(
                size.read_text().rstrip("K\n")
            )
            for size in caches
        }
        return 1024 * sum(sizes.values()) or UNKNOWN_CACHE_BYTES

    def release_memory(self) -> None:
        gc.collect()
        if self.is_cuda:
            pt.cuda.empty_cache()

    def reset_peak_memory(self) -> None:
        if self.is_cuda:
            pt.cuda.reset_peak_memory_stats(self.torch)
        # Some sandboxes lack this file; the peak is then the whole process's.
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")

    def peak_memory(self) -> dict[str, float]:
        """Peaks since the last reset, in MB of 10^6 bytes."""
        host = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
        if not self.is_cuda:
            return {"peak_memory_mb": host}
        return {
            "peak_memory_mb": pt.cuda.max_memory_allocated(self.torch) / 1e6,
            "peak_reserved_mb": pt.cuda.max_memory_reserved(self.torch) / 1e6,
            "peak_host_memory_mb": host,
        }


def select(spec: RunSpec, local_rank: int = 0, local_ranks: int = 1) -> Device:
    """The device that `gpu` names for a rank, made current. A missing GPU is an error, never the CPU."""
    if not (gpus := chosen_gpus(spec, local_ranks)):
        return Device(pt.device("cpu"), spec.channels_last)
    pt.cuda.set_device(gpus[local_rank])
    return Device(pt.device("cuda", gpus[local_rank]), spec.channels_last)

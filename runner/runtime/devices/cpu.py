"""The CPU as a device."""

import resource
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import torch as pt

from runner.errors import InputError
from runner.result import RunWarning, Section
from runner.runtime.clocks import Clock, HostClock
from runner.runtime.devices.allocator import AllocatorCounts
from runner.runtime.devices.availability import unusable_gpu_warnings
from runner.runtime.devices.base import CeilingTrials, Device, peak_host_memory_mb, warn_of_ignored
from runner.runtime.hardware import host
from runner.spec.run import RunSpec

UNKNOWN_CACHE_BYTES = 2**26
LIBRARY_CODE_MB = 60
"""About how much of the libraries' code a step makes resident."""


@dataclass(frozen=True)
class CpuDevice(Device):
    """The host's own cores. Work has finished when a call returns, so the host's clock times it."""

    torch: pt.device = field(default=pt.device("cpu"))

    is_gpu = False
    is_asynchronous = False
    has_caching_allocator = False
    has_cuda_graphs = False
    collective_backend = "gloo"
    # On some CPUs a convolution reaches a higher rate than a matrix product.
    ceiling_trials = CeilingTrials((128, 512, 1024, 2048, 4096), convolutions=True)

    @property
    def name(self) -> str:
        return "cpu"

    @property
    def has_tf32(self) -> bool:
        return False

    def why_unsupported(self, precision: str) -> None:
        return None

    def apply_settings(self, spec: RunSpec) -> Section:
        flushed = pt.set_flush_denormal(spec.flush_denormals) and spec.flush_denormals
        gpu_settings = {
            "cudnn.enabled=false": not spec.cudnn.enabled,
            "cudnn.benchmark=false": not spec.cudnn.benchmark,
            "cudnn.deterministic=true": spec.cudnn.deterministic,
            "cuda_graphs=true": spec.cuda_graphs,
        }
        warnings = warn_of_ignored(self, spec, gpu_settings)
        for key, precision in spec.number_types.items():
            if precision in ("fp16", "bf16") and not host.cpu_has(precision):
                message = f"This CPU has no {precision} arithmetic, so it is emulated and slow."
                warnings.append(RunWarning("emulated_precision", message, f"Use {key}=fp32 on this CPU."))
        return Section(environment={"flush_denormals": flushed}, warnings=warnings)

    def describe(self, spec: RunSpec) -> tuple[Section, None]:
        """Warn if a GPU should have been used. The CPU itself is described by `host.describe`."""
        return Section(warnings=unusable_gpu_warnings(spec)), None

    def identity(self) -> dict[str, object]:
        return {"device": host.cpu_model(), "threads": pt.get_num_threads()}

    def synchronize(self) -> None:
        pass

    def clock(self) -> Clock:
        return HostClock()

    def latency_clock(self) -> Clock:
        return HostClock()

    def event_source(self) -> None:
        return None

    def delay_queue(self) -> None:
        pass

    def cache_bytes(self) -> int:
        """Add up all the CPUs' caches from L2 up, counting a shared one once."""
        sizes = {}
        for file in Path("/sys/devices/system/cpu").glob("cpu*/cache/index[2-4]/size"):
            shared_by = file.with_name("shared_cpu_list").read_text()
            sizes[file.parent.name, shared_by] = int(file.read_text().rstrip("K\n"))
        return 1024 * sum(sizes.values()) or UNKNOWN_CACHE_BYTES

    def allocator_counts(self) -> AllocatorCounts:
        return AllocatorCounts()

    def card_memory(self) -> None:
        return None

    def peak_memory(self) -> dict[str, float]:
        return {"peak_memory_mb": peak_host_memory_mb()}

    def free_memory_mb(self, limit_mb: float) -> float:
        used_mb = psutil.Process().memory_info().rss / 1e6 + LIBRARY_CODE_MB
        return min(host.available_memory_bytes() / 1e6, limit_mb - used_mb)

    def limit_memory(self, megabytes: float) -> None:
        """Limit the resident memory. Linux can only limit what is mapped, which is never less."""
        pt.ones(2**20).sum()  # Start OpenMP's threads now. It aborts if it cannot map their stacks.
        now, ceiling = psutil.Process().memory_info(), resource.getrlimit(resource.RLIMIT_DATA)[1]
        if (room := int(1e6 * (megabytes - LIBRARY_CODE_MB)) - now.rss) <= 0:
            needed = (now.rss / 1e6 + LIBRARY_CODE_MB) / 1000
            raise InputError(f"memory_limit_gb: Python and PyTorch alone take {needed:.2f} GB. Raise it.")
        wanted = now.data + room
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))

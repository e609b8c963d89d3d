"""An NVIDIA GPU as a device."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch as pt

from runner import kinds
from runner.errors import Unsupported, first_line
from runner.result import RunWarning, Section
from runner.runtime.clocks import Clock, EventClock, HostClock
from runner.runtime.devices.allocator import AllocatorCounts, CardMemory
from runner.runtime.devices.base import (
    CeilingTrials,
    Device,
    EventSource,
    peak_host_memory_mb,
    warn_of_ignored,
)
from runner.runtime.hardware.gpu import Card
from runner.runtime.hardware.monitor import NVML_REMEDY
from runner.runtime.torch_flags import fp32_precision
from runner.spec.run import RunSpec

RUN_AHEAD = 16
"""How many timing events the host may queue beyond the one that the GPU has reached."""
DELAY_CYCLES = 2_000_000
"""About a millisecond of GPU time."""
TF32_OFF = (
    "precision=fp32 turns TF32 off. Plain PyTorch leaves it on for convolutions on this GPU, and so can be "
    "much faster. precision=tf32 turns it on, for matrix products too."
)


@dataclass(frozen=True)
class CudaDevice(Device):
    """One CUDA device. The host runs ahead of it, so CUDA events time its work."""

    is_gpu = True
    is_asynchronous = True
    has_caching_allocator = True
    has_cuda_graphs = True
    collective_backend = "nccl"
    # cuDNN's Winograd and FFT kernels skip arithmetic, so a convolution would overstate the ceiling.
    ceiling_trials = CeilingTrials((2048, 4096, 8192), convolutions=False)

    @property
    def name(self) -> str:
        return f"{self.torch} ({pt.cuda.get_device_name(self.torch)})"

    @property
    def has_tf32(self) -> bool:
        return self._capability >= (8, 0) and os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"

    @property
    def _capability(self) -> tuple[int, int]:
        return pt.cuda.get_device_capability(self.torch)

    @property
    def _uuid(self) -> str:
        return str(pt.cuda.get_device_properties(self.torch).uuid)

    def why_unsupported(self, precision: str) -> str | None:
        if precision == "bf16" and not pt.cuda.is_bf16_supported(including_emulation=False):
            return "this GPU has no bfloat16 arithmetic"
        return None

    def apply_settings(self, spec: RunSpec) -> Section:
        if spec.compile and self._capability < (7, 0):
            raise Unsupported(
                "torch.compile needs a GPU of compute capability 7.0 or more. Pass compile=false."
            )
        pt.set_flush_denormal(False)
        cudnn: Any = pt.backends.cudnn
        in_force = {
            "flush_denormals": False,
            "cudnn": {
                "enabled": cudnn.enabled and cudnn.is_available(),
                "benchmark": cudnn.benchmark,
                "deterministic": cudnn.deterministic,
                "version": cudnn.version(),
            },
            "fp32_precision": fp32_precision(),
        }
        section = Section(environment=in_force, warnings=warn_of_ignored(self, spec, {}))
        if spec.flush_denormals:
            message = f"No effect on {self.torch}: flush_denormals=true."
            section.warnings.append(RunWarning("no_effect", message, "It applies only to a CPU."))
        in_fp32 = spec.precision == spec.weights_dtype == "fp32"
        if in_fp32 and self.has_tf32 and kinds.of(spec).reads_precision:
            in_force["tf32_unused"] = True
            section.notes.append(TF32_OFF)
        return section

    def describe(self, spec: RunSpec) -> tuple[Section, Card | None]:
        properties = pt.cuda.get_device_properties(self.torch)
        pt.zeros(1, device=self.torch)  # Create the CUDA context, so that NVML lists this process.
        record = {
            "name": properties.name,
            "uuid": self._uuid,
            "capability": f"{properties.major}.{properties.minor}",
            "multiprocessors": properties.multi_processor_count,
            "memory_gb": round(properties.total_memory / 1e9, 1),
            "cuda": pt.version.cuda,
            "cudnn": pt.backends.cudnn.version(),
        }
        try:
            card = Card(self._uuid)
        except Exception as error:  # Not all of pynvml's errors are an NVMLError.
            message = (
                f"NVML cannot read this GPU ({first_line(error)}), "
                "so its ECC mode, clocks and energy are not recorded."
            )
            return Section(
                environment={"gpu": record}, warnings=[RunWarning("no_nvml", message, NVML_REMEDY)]
            ), None
        return Section(environment={"gpu": record | card.describe()}), card

    def identity(self) -> dict[str, object]:
        return {"device": self._uuid, "threads": None}

    def synchronize(self) -> None:
        pt.cuda.synchronize(self.torch)

    def clock(self) -> Clock:
        return EventClock(_timing_event, self.synchronize, RUN_AHEAD)

    def latency_clock(self) -> Clock:
        return HostClock(self.synchronize)

    def event_source(self) -> EventSource:
        return EventSource(_timing_event, pt.cuda.current_stream())

    def delay_queue(self) -> None:
        pt.cuda._sleep(DELAY_CYCLES)

    def cache_bytes(self) -> int:
        return pt.cuda.get_device_properties(self.torch).L2_cache_size

    def allocator_counts(self) -> AllocatorCounts:
        stats = pt.cuda.memory_stats_as_nested_dict(self.torch)
        # A retry after a failed cudaMalloc also empties the cache.
        releases = stats["num_sync_all_streams"] - stats["num_alloc_retries"]
        return AllocatorCounts(stats["num_device_alloc"], releases, stats["num_ooms"])

    def card_memory(self) -> CardMemory:
        free, total = pt.cuda.mem_get_info(self.torch)
        return CardMemory(self._uuid, free, pt.cuda.memory_reserved(self.torch), total)

    def peak_memory(self) -> dict[str, float]:
        return {
            "peak_memory_mb": pt.cuda.max_memory_allocated(self.torch) / 1e6,
            "peak_reserved_mb": pt.cuda.max_memory_reserved(self.torch) / 1e6,
            "peak_host_memory_mb": peak_host_memory_mb(),
        }

    def free_memory_mb(self, limit_mb: float) -> float:
        card = self.card_memory()
        within_reach_mb = min((card.free_bytes + card.reserved_bytes) / 1e6, limit_mb)
        return within_reach_mb - pt.cuda.memory_allocated(self.torch) / 1e6

    def limit_memory(self, megabytes: float) -> None:
        total = pt.cuda.mem_get_info(self.torch)[1]
        pt.cuda.set_per_process_memory_fraction(min(1e6 * megabytes / total, 1.0), self.torch)

    @contextlib.contextmanager
    def allocator_history(self, path: Path) -> Iterator[None]:
        pt.cuda.memory._record_memory_history(stacks="python", device=self.torch)
        try:
            yield
            pt.cuda.memory._dump_snapshot(str(path))
        finally:
            pt.cuda.memory._record_memory_history(None, device=self.torch)

    def reset_peak_memory(self) -> None:
        pt.cuda.reset_peak_memory_stats(self.torch)
        super().reset_peak_memory()

    def release_memory(self) -> None:
        super().release_memory()
        pt.cuda.empty_cache()


def _timing_event() -> pt.cuda.Event:
    return pt.cuda.Event(enable_timing=True)

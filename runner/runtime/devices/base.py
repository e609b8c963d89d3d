"""What a benchmark may ask of a device, whichever kind it is."""

import abc
import contextlib
import gc
import resource
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import torch as pt

from runner.result import RunWarning, Section
from runner.runtime.clocks import Clock
from runner.runtime.devices.allocator import AllocatorCounts, CardMemory
from runner.runtime.hardware.gpu import Card
from runner.spec.run import RunSpec


class EventSource(NamedTuple):
    """How to make timing events, and the stream to record them on."""

    new_event: Callable[[], Any]
    stream: Any


class CeilingTrials(NamedTuple):
    """What to run to find a device's highest rate of arithmetic."""

    matrix_sizes: tuple[int, ...]
    convolutions: bool


@dataclass(frozen=True)
class Device(abc.ABC):
    """The processor that a run is measured on: its clocks, its memory and what it supports."""

    torch: pt.device
    channels_last: bool = False

    is_gpu: ClassVar[bool]
    """Whether the GPU's defaults apply, such as the reference batch size."""
    is_asynchronous: ClassVar[bool]
    """Whether the host only queues work, so that reading a result makes it wait."""
    has_caching_allocator: ClassVar[bool]
    has_cuda_graphs: ClassVar[bool]
    collective_backend: ClassVar[str]
    """The backend of torch.distributed for ranks on this kind of device."""
    ceiling_trials: ClassVar[CeilingTrials]

    @property
    @abc.abstractmethod
    def name(self) -> str: ...

    @property
    @abc.abstractmethod
    def has_tf32(self) -> bool: ...

    @abc.abstractmethod
    def why_unsupported(self, precision: str) -> str | None:
        """Return the reason that the device cannot run a precision at all, or None if it can."""

    @abc.abstractmethod
    def apply_settings(self, spec: RunSpec) -> Section:
        """Apply and read back the settings that depend on the device, and warn of those with no effect."""

    @abc.abstractmethod
    def describe(self, spec: RunSpec) -> tuple[Section, Card | None]:
        """Return the device's record for the result, and the card to monitor if there is one."""

    @abc.abstractmethod
    def identity(self) -> dict[str, object]:
        """Return what the device's ceilings depend on, as the key of their cache."""

    @abc.abstractmethod
    def synchronize(self) -> None:
        """Wait for all queued work."""

    @abc.abstractmethod
    def clock(self) -> Clock:
        """Return a clock for throughput: the device's own time, with no wait between steps."""

    @abc.abstractmethod
    def latency_clock(self) -> Clock:
        """Return a clock for latency: the host's time from a call until its result is ready."""

    @abc.abstractmethod
    def event_source(self) -> EventSource | None:
        """Return the means to time queued work, or None where the host's clock will do."""

    @abc.abstractmethod
    def delay_queue(self) -> None:
        """Keep the device busy for a moment, so that the next call is wholly queued before it starts."""

    @abc.abstractmethod
    def cache_bytes(self) -> int:
        """Return how much must be overwritten to empty the device's caches."""

    @abc.abstractmethod
    def allocator_counts(self) -> AllocatorCounts: ...

    @abc.abstractmethod
    def card_memory(self) -> CardMemory | None:
        """Return the state of the device's own memory, or None if it uses the host's."""

    @abc.abstractmethod
    def peak_memory(self) -> dict[str, float]:
        """Return the peaks since the last reset, by metric, in MB of 10^6 bytes."""

    @abc.abstractmethod
    def free_memory_mb(self, limit_mb: float) -> float:
        """Return the memory that this process could still allocate, under a limit like `limit_memory`'s."""

    @abc.abstractmethod
    def limit_memory(self, megabytes: float) -> None:
        """Make any allocation fail that would take this process's use of the device beyond a limit."""

    @contextlib.contextmanager
    def allocator_history(self, path: Path) -> Iterator[None]:
        """Record the allocator's events, and write PyTorch's snapshot of them, on a device that has one."""
        yield

    def reset_peak_memory(self) -> None:
        # Some sandboxes lack this file. The host's peak is then that of the process's whole life.
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")

    def release_memory(self) -> None:
        gc.collect()

    def place(self, module: pt.nn.Module) -> None:
        """Move a module to the device, in the run's memory layout."""
        module.to(self.torch)
        if self.channels_last:
            # Module.to(memory_format=...) raises on the weights of a 3-D convolution.
            for tensor in (*module.parameters(), *module.buffers()):
                if tensor.dim() == 4:
                    tensor.data = tensor.data.to(memory_format=pt.channels_last)


def peak_host_memory_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def warn_of_ignored(device: Device, spec: RunSpec, others: dict[str, bool]) -> list[RunWarning]:
    """Warn of GPU settings that this device ignores. `others` says of each one whether it was asked for."""
    asked = {"precision=tf32 (this ran in fp32)": spec.precision == "tf32" and not device.has_tf32} | others
    if not (ignored := [setting for setting, on in asked.items() if on]):
        return []
    message = f"No effect on {device.torch}: {', '.join(ignored)}."
    return [RunWarning("no_effect", message, "Compare these settings on a GPU that has them.")]

"""What passes between the session and its workers. Nothing here needs torch to unpickle."""

from dataclasses import dataclass, field
from pathlib import Path

from runner.result import Status
from runner.spec.run import RunSpec

LOG = "worker.log"
LOWER_BATCH = "Lower batch_size."
"""Ends the message of every run that is out of memory."""
BUILDING = "building the model"
"""The progress label until the weights are on the device."""
RELEASE, REFILL = "release the cached memory", "refill the cache"

STANDING = {
    "standard": ("train/images_per_s", "test/images_per_s"),
    "train": ("train/images_per_s",),
    "test": ("test/images_per_s",),
    "latency": ("latency/median_ms",),
}
"""The benchmarks that repeat one step, and so can stand ready, with their metrics."""


@dataclass(frozen=True)
class Attempt:
    """What a process does differently, after earlier ones ran out of memory."""

    batch_sizes: dict[str, int] = field(default_factory=dict)
    """By phase, in place of `batch_size=auto`."""
    skipped_phases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Measure:
    spec: RunSpec
    folder: Path
    repeat: int = 0
    attempt: Attempt = field(default_factory=Attempt)


@dataclass(frozen=True)
class Stand:
    """Warm up and reply. Then reply to each request: a metric to time one block of, RELEASE or REFILL.

    None ends it.
    """

    spec: RunSpec
    folder: Path
    trial: bool = False
    """Before the first reply, also send the peak memory and the outputs' distance from fp32's."""


@dataclass(frozen=True)
class Reply:
    seconds: float = 0.0
    gpu: str | None = None
    """Where the worker has a GPU: its UUID, the memory free on it, and the worker's own."""
    free_bytes: int = 0
    reserved_bytes: int = 0


@dataclass(frozen=True)
class Check:
    """Refuse what only torch can tell is wrong, such as a model's name, without running anything."""

    specs: list[RunSpec]


@dataclass(frozen=True)
class Survey:
    """Send the visible GPUs in CUDA's order, as the table `gpus` with `uuid` and `name`."""


@dataclass(frozen=True)
class Progress:
    label: str
    done: int
    total: int | None


@dataclass(frozen=True)
class Ending:
    status: Status
    error: str | None = None
    refused: bool = False
    """Whether the cause was bad input."""
    unsupported: bool = False
    """Whether that input was a combination that cannot run here, which a sweep skips."""
    gpu_busy: bool = False
    """Whether the GPU refused this process because another one has it."""

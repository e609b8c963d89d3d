"""What passes between the session and its workers. Nothing here needs torch to unpickle."""

from dataclasses import dataclass
from pathlib import Path

from runner.result import Status
from runner.spec.run import RunSpec

LOG = "worker.log"

STANDING = {
    "standard": ("train/images_per_s", "test/images_per_s"),
    "train": ("train/images_per_s",),
    "test": ("test/images_per_s",),
    "latency": ("latency/median_ms",),
}
"""The benchmarks that repeat one step, and so can stand ready, with their metrics."""


@dataclass(frozen=True)
class Measure:
    spec: RunSpec
    folder: Path
    repeat: int = 0


@dataclass(frozen=True)
class Stand:
    """Warm up and reply. For each metric's name that is sent, time one block and reply. None ends it."""

    spec: RunSpec
    folder: Path
    trial: bool = False
    """Before the first reply, also send the peak memory and the outputs' distance from fp32's."""


@dataclass(frozen=True)
class Reply:
    seconds: float = 0.0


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

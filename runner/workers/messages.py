"""The messages between the parent process and its workers. Nothing here needs torch to unpickle.

The parent sends a worker one task: `Measure`, `TimeBlocks`, `CheckSpecs` or `ListGpus`, with the
checkout to run it in, if any. The worker sends back any `Section`, `Progress` and `Reply` messages, and last
an `Ending`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from multiprocessing.reduction import ForkingPickler
from pathlib import Path, PosixPath

from runner.masking import Secrets
from runner.result import Status
from runner.result.paired_accuracy import Fp32Scores
from runner.spec.attempt import Attempt
from runner.spec.run import RunSpec

LOG = "worker.log"
RELEASE, REFILL = "release the cached memory", "refill the cache"


def _path(text: str) -> Path:
    return Path(text)


# With `python=` the two ends may be different Pythons, and 3.13 pickles a path by a name that only it has.
ForkingPickler.register(PosixPath, lambda path: (_path, (str(path),)))


@dataclass(frozen=True)
class Measure:
    """The task of running a benchmark once."""

    spec: RunSpec
    folder: Path
    repeat: int = 0
    attempt: Attempt = field(default_factory=Attempt)


@dataclass(frozen=True)
class TimeBlocks:
    """The task of warming up, and then timing blocks of steps on request.

    The worker sends a `Reply` once it is warm, and another for each request. A request is a `Block`, a
    `Score`, RELEASE or REFILL. A request of None ends the task.
    """

    spec: RunSpec
    folder: Path
    trial: bool = False
    """Whether to send the peak memory and the outputs' error against fp32, before the first reply."""
    only: str | None = None
    """The one metric to prepare, if not all of the benchmark's."""
    fp32_scores: Fp32Scores = field(default_factory=dict)


@dataclass(frozen=True)
class Block:
    """The request to time one block of steps."""

    metric: str
    at_least_s: float = 0.0
    """About how long the block should last, if that is longer than the device's usual block."""
    steps: int = 0
    """For a script: the number of steps, in place of a time. Its steps differ, so both sides run the same."""
    first_step: int = 0
    """For a script: the steps to leave untimed each time that it starts."""


@dataclass(frozen=True)
class ScriptState:
    """What a warm script needs of its blocks."""

    steps_done: int
    least_block_s: float


@dataclass(frozen=True)
class Score:
    """The request to score the test's first images, untimed. The accuracy is sent when the task ends."""

    images: int


@dataclass(frozen=True)
class Reply:
    """A warm worker's answer: the time of a block, or else the state of its GPU's memory."""

    seconds: float = 0.0
    gpu: str | None = None
    """The UUID of the worker's GPU, if it has one."""
    free_bytes: int = 0
    """The free memory on that GPU."""
    reserved_bytes: int = 0
    """The memory that this worker has reserved on that GPU."""
    contended_share: float = 0.0
    """The share of the block's CPU time that went to other work."""
    kernel_share: float = 0.0
    """The share of the block's time that was spent in the kernel, as on page faults."""
    step_seconds: float = 0.0
    """The time of one step."""
    steps: int = 1
    """The number of steps in the block."""
    wait_share: float = 0.0
    """The share of the block's time that was spent waiting for input."""
    requests: tuple[float, ...] = ()
    """For latency: the seconds of each request in the block."""
    fp32_scores: Fp32Scores = field(default_factory=dict)
    """In the first reply: those of the task, and any that the worker has added."""
    other_seconds: dict[str, float] = field(default_factory=dict)
    """The block's time for each other metric that it measures, such as the seconds of one token."""
    script: ScriptState | None = None
    """In the first reply, if the benchmark is a script."""


@dataclass(frozen=True)
class CheckSpecs:
    """The task of making the input checks that need torch, such as of a model's name. Nothing is run."""

    specs: list[RunSpec]


@dataclass(frozen=True)
class ListGpus:
    """The task of listing the visible GPUs in CUDA's order, as the table `gpus` with `uuid` and `name`."""


@dataclass(frozen=True)
class Progress:
    """What a worker is doing and how far it has got, for the progress line."""

    label: str
    done: int
    total: int | None


@dataclass(frozen=True)
class Ending:
    """How a worker ended: its status, and the cause of any failure."""

    status: Status
    error: str | None = None
    refused: bool = False
    """Whether the cause was bad input."""
    unsupported: bool = False
    """Whether the bad input was a combination of settings that cannot run here. A sweep skips such a job."""
    gpu_busy: bool = False
    """Whether the GPU refused this process because another one has it."""
    cause: str = ""
    """For running out of memory: the error without its advice, so that better advice can follow it."""

    @classmethod
    def out_of_memory(cls, cause: str) -> "Ending":
        return cls("oom", f"{cause} Lower batch_size.", cause=cause)


WorkerTask = Measure | TimeBlocks | CheckSpecs | ListGpus


def specs_of(task: WorkerTask) -> list[RunSpec]:
    """Return the task's specs. They have one `ref`."""
    if isinstance(task, ListGpus):
        return []
    return task.specs if isinstance(task, CheckSpecs) else [task.spec]


def secrets_of(task: WorkerTask, environ: Mapping[str, str]) -> Secrets:
    """Return the secrets that a worker with this task could let out."""
    if isinstance(task, ListGpus):
        return Secrets()
    groups = {"model", "dataset", "benchmark"}
    return Secrets(
        {"env_set": dict(environ)}, [each.model_dump(mode="json", include=groups) for each in specs_of(task)]
    )

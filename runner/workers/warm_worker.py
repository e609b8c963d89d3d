"""A worker that stays warmed up and times a block on request, for `ab`, `tune` and a sweep's ranking."""

import signal
from collections.abc import Callable
from dataclasses import dataclass, field

from runner.config.plan import Job
from runner.result.paired_accuracy import Fp32Scores
from runner.workers.handle import INTERRUPTED, WorkerHandle, WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import REFILL, RELEASE, Block, Progress, Reply, Score, ScriptState, TimeBlocks

GPU_IS_EXCLUSIVE = "The GPU takes one process at a time (compute mode EXCLUSIVE_PROCESS)"
BOTH_DO_NOT_FIT = "The two sides do not fit in memory together"
TOO_LITTLE_WORKSPACE = (
    "Together, the two sides would leave cuDNN too little of the GPU's memory for its workspace"
)
AMPLE_WORKSPACE_BYTES = 8e9
WORKSPACE_SHARE = 0.75
"""To share a GPU, a worker needs AMPLE_WORKSPACE_BYTES free, or this share of what would be free alone."""


class WorkerEnded(Exception):
    """A warm worker failed or was interrupted before it finished."""

    def __init__(self, worker: "WarmWorker") -> None:
        self.worker, self.ending = worker, worker.report.ending


class CannotShare(Exception):
    """Two workers cannot be timed fairly on the device at once. The argument says why."""


@dataclass
class WarmWorker:
    """A worker process that has warmed up, and times a block of steps on each request.

    Between requests it is suspended with SIGSTOP, so that its loader and idle threads use no CPU.
    """

    job: Job
    launcher: Launcher
    progress: Callable[[Progress], object]
    trial: bool = False
    only: str | None = None
    setup_limit_s: float | None = None
    """The time that it may take to warm up, if not the job's `timeout_s`."""
    fp32_scores: Fp32Scores = field(default_factory=dict)
    """What earlier workers of the same model have scored. This worker adds to it."""
    step_seconds: float = 0.0
    """The time of one step when it was last timed."""
    has_timed: bool = False
    """Whether the present process has timed a block."""
    report: WorkerReport = field(default_factory=WorkerReport)
    _handle: WorkerHandle | None = None
    _warmup_reply: Reply = field(default_factory=Reply)

    @property
    def running(self) -> bool:
        return self._handle is not None

    @property
    def script(self) -> ScriptState | None:
        return self._warmup_reply.script

    def start(self) -> None:
        """Start a fresh process, and wait for it to warm up."""
        self.has_timed = False
        job = self.job
        spawned = self.launcher.spawn(
            TimeBlocks(job.spec, job.folder, self.trial, self.only, self.fp32_scores),
            job.environ,
            self.progress,
        )
        if isinstance(spawned, WorkerReport):
            self.report = spawned
            raise WorkerEnded(self)
        self._handle, self.report = spawned, spawned.report
        self._warmup_reply = self._wait_and_suspend(self.setup_limit_s or job.spec.timeout_s)
        self.fp32_scores.update(self._warmup_reply.fp32_scores)

    def start_beside(self, other: "WarmWorker") -> None:
        """Start this worker while `other` is alive. Raise CannotShare if both cannot use the device.

        On a GPU, `other` releases its cached memory while this worker warms up and cuDNN autotunes.
        """
        gpu = other._warmup_reply.gpu
        try:
            held = other._request(RELEASE).reserved_bytes if gpu else 0
            self.start()
            free = self._warmup_reply.free_bytes
            enough = min(AMPLE_WORKSPACE_BYTES, WORKSPACE_SHARE * (free + held))
            if self._warmup_reply.gpu == gpu and free < enough:
                raise CannotShare(TOO_LITTLE_WORKSPACE)
            if gpu:
                other._request(REFILL)
        except WorkerEnded as ended:
            if ended.ending.gpu_busy or ended.ending.status == "oom":
                raise CannotShare(GPU_IS_EXCLUSIVE if ended.ending.gpu_busy else BOTH_DO_NOT_FIT) from None
            raise

    def time(self, block: Block) -> Reply:
        self.has_timed = True
        return self._request(block)

    def score(self, images: int) -> None:
        self._request(Score(images))

    def finish(self) -> None:
        """Ask the worker to send its warnings and exit, and wait until it has."""
        assert self._handle
        self._handle.signal(signal.SIGCONT)
        self._handle.send(None)
        self._handle.wait_for_reply(self.job.spec.timeout_s)
        self.stop()
        if self.report.ending.status != "ok":
            raise WorkerEnded(self)

    def stop(self) -> None:
        if self._handle:
            self._handle.end(INTERRUPTED)
            self._handle = None

    def _request(self, request: Block | Score | str) -> Reply:
        assert self._handle
        self._handle.signal(signal.SIGCONT)
        self._handle.send(request)
        return self._wait_and_suspend(self.job.spec.timeout_s)

    def _wait_and_suspend(self, timeout_s: float | None) -> Reply:
        assert self._handle
        if (reply := self._handle.wait_for_reply(timeout_s)) is None:
            self._handle = None
            raise WorkerEnded(self)
        self._handle.signal(signal.SIGSTOP)
        self.step_seconds = reply.step_seconds or self.step_seconds
        return reply

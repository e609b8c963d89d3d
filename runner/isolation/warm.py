"""A worker that stays warmed up and times a block on request, for `ab` and `tune`."""

import signal
from collections.abc import Callable
from dataclasses import dataclass, field

from runner.isolation.handle import INTERRUPTED, Handle, Report
from runner.isolation.launch import Launcher
from runner.messages import REFILL, RELEASE, Progress, Reply, Stand
from runner.plan import Job

EXCLUSIVE = "The GPU takes one process at a time (compute mode EXCLUSIVE_PROCESS)"
NOT_BOTH = "The two sides do not fit in memory together"
LITTLE_ROOM = "Together, the two sides would leave cuDNN too little of the GPU's memory for its workspace"
AMPLE_WORKSPACE_BYTES = 8e9
WORKSPACE_SHARE = 0.75
"""Beside another worker, cuDNN must have ample room, or this share of what it would have alone."""


class WorkerEnded(Exception):
    """A worker ended before its time."""

    def __init__(self, worker: "WarmWorker") -> None:
        self.worker, self.ending = worker, worker.report.ending


class CannotShare(Exception):
    """Two workers cannot be timed fairly on the device at once. The argument says why."""


def took_turns(reason: str) -> str:
    """The note for a result whose sides could not share the device."""
    return f"{reason}, so whole processes alternated, which cancels less of the drift."


@dataclass
class WarmWorker:
    """Between requests it is frozen, so that neither its loader nor its idle threads run on."""

    job: Job
    launcher: Launcher
    progress: Callable[[Progress], object]
    trial: bool = False
    report: Report = field(default_factory=Report)
    _handle: Handle | None = None
    _ready: Reply = field(default_factory=Reply)

    @property
    def running(self) -> bool:
        return self._handle is not None

    def start(self, timeout_s: float | None) -> None:
        """Start a fresh process, and wait for it to warm up."""
        job = self.job
        spawned = self.launcher.spawn(Stand(job.spec, job.folder, self.trial), job.environ, self.progress)
        if isinstance(spawned, Report):
            self.report = spawned
            raise WorkerEnded(self)
        self._handle, self.report = spawned, spawned.report
        self._ready = self._reply(timeout_s)

    def start_beside(self, other: "WarmWorker", timeout_s: float | None) -> None:
        """Start while `other` runs. On a GPU, `other` gives up its cached memory while cuDNN autotunes."""
        gpu = other._ready.gpu
        try:
            held = other._ask(RELEASE).reserved_bytes if gpu else 0
            self.start(timeout_s)
            free = self._ready.free_bytes
            enough = min(AMPLE_WORKSPACE_BYTES, WORKSPACE_SHARE * (free + held))
            if self._ready.gpu == gpu and free < enough:
                raise CannotShare(LITTLE_ROOM)
            if gpu:
                other._ask(REFILL)
        except WorkerEnded as ended:
            if ended.ending.gpu_busy or ended.ending.status == "oom":
                raise CannotShare(EXCLUSIVE if ended.ending.gpu_busy else NOT_BOTH) from None
            raise

    def block(self, metric: str) -> float:
        """Seconds an image, or for latency the median seconds a request."""
        return self._ask(metric).seconds

    def finish(self) -> None:
        """Let it send its warnings and end."""
        assert self._handle
        self._handle.signal(signal.SIGCONT)
        self._handle.send(None)
        self._handle.follow(self.job.spec.timeout_s)
        self.stop()
        if self.report.ending.status != "ok":
            raise WorkerEnded(self)

    def stop(self) -> None:
        if self._handle:
            self._handle.end(INTERRUPTED)
            self._handle = None

    def _ask(self, request: str) -> Reply:
        assert self._handle
        self._handle.signal(signal.SIGCONT)
        self._handle.send(request)
        return self._reply(self.job.spec.timeout_s)

    def _reply(self, timeout_s: float | None) -> Reply:
        assert self._handle
        if (reply := self._handle.follow(timeout_s)) is None:
            self._handle = None
            raise WorkerEnded(self)
        self._handle.signal(signal.SIGSTOP)
        return reply

"""What happens to each result as it comes: save, log, show, and decide whether to go on."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from runner import store
from runner.plan import Job, Plan
from runner.report import charts
from runner.report.formats import duration
from runner.report.progress import ProgressLine
from runner.report.terminal import Terminal
from runner.result import FAULTS, Result
from runner.tracking.courier import Courier


class Recorder:
    def __init__(
        self,
        plan: Plan,
        finished: dict[Path, Result],
        courier: Courier,
        line: ProgressLine,
        interrupted: Callable[[], bool],
    ) -> None:
        """`finished`: by folder, the results that an earlier start of this sweep left."""
        self.results = {job.folder: finished[job.folder] for job in plan.jobs if job.folder in finished}
        self.refused: set[Path] = set()
        self.failed_fast = False
        self._plan, self._courier, self._line, self._interrupted = plan, courier, line, interrupted
        self._numbers = {job.folder: number for number, job in enumerate(plan.jobs, 1)}
        self._terminal, self._lock = Terminal(), threading.Lock()
        self._began, self._timed = time.monotonic(), 0

    def stopped(self) -> bool:
        return self.failed_fast or self._interrupted()

    def label(self, job: Job) -> str:
        return (
            f"[{self._numbers[job.folder]}/{len(self._numbers)}] {job.name}" if self._plan.sweep else job.name
        )

    def time_left(self) -> str:
        """At this start's mean pace, in words that follow a label; empty until there is one."""
        left = sum(not job.skip and job.folder not in self.results for job in self._plan.jobs)
        if not (left and self._timed):
            return ""
        return f" (about {duration((time.monotonic() - self._began) / self._timed * left)} left)"

    def record(self, job: Job, result: Result, refused: bool = False, saved: bool = False) -> None:
        """`saved`: another process has saved it, and may have logged it."""
        with self._lock:
            if not saved:
                keep(result, job.folder)
            self._courier.deliver(result, job.folder, resuming=saved)
            self.results[job.folder] = result
            self.refused |= {job.folder} if refused else set()
            self._timed += result.status != "skipped"
            self.failed_fast |= job.spec.fail_fast and result.status in FAULTS
            self._line.clear()
            if self._plan.sweep:
                self._terminal.job(self.label(job), result, "" if self.stopped() else self.time_left())
            else:
                self._terminal.result(result)


def keep(result: Result, folder: Path) -> None:
    store.save(result, folder)
    charts.draw(result, folder)

"""Handle each result as it arrives: save, upload and print it, and decide whether the sweep goes on."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from runner.analysis import paired_figure
from runner.config.plan import Job, Plan
from runner.formats import duration
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.reporting.terminal import Terminal
from runner.result import FAULTS, Result
from runner.workflows.publish import is_saved, note_missing_files, save_and_upload
from runner.workflows.sweep import rank_jobs


class Recorder:
    """Collects the results of a plan's jobs. Several threads may record at once."""

    def __init__(
        self,
        plan: Plan,
        finished: dict[Path, Result],
        uploader: Uploader,
        line: ProgressLine,
        interrupted: Callable[[], bool],
    ) -> None:
        """Start from `finished`: the results that an earlier start of this sweep left, by folder."""
        self.results = {job.folder: finished[job.folder] for job in plan.jobs if job.folder in finished}
        self.refused: set[Path] = set()
        self.failed_fast = False
        self._plan, self._uploader, self._line, self._interrupted = plan, uploader, line, interrupted
        self._numbers = {job.folder: number for number, job in enumerate(plan.jobs, 1)}
        self._terminal, self._lock = Terminal(), threading.Lock()
        self._began, self._jobs_run = time.monotonic(), 0

    def stopped(self) -> bool:
        return self.failed_fast or self._interrupted()

    def label(self, job: Job) -> str:
        return (
            f"[{self._numbers[job.folder]}/{len(self._numbers)}] {job.name}" if self._plan.sweep else job.name
        )

    def time_left(self) -> str:
        """Estimate the time left, as text to append to a label. It is empty until a job has run.

        The estimate uses the mean time per job since this process started the sweep.
        """
        left = sum(not job.skip and job.folder not in self.results for job in self._plan.jobs)
        # Jobs with repeats all end in the last round, so their pace says nothing of the time left.
        if not (left and self._jobs_run) or any(job.spec.repeats > 1 for job in self._plan.jobs[:1]):
            return ""
        return f" (about {duration((time.monotonic() - self._began) / self._jobs_run * left)} left)"

    def record(self, job: Job, result: Result, refused: bool = False, saved: bool = False) -> None:
        """Save, upload and print a result.

        Pass `refused` if bad input ended the job. Pass `saved` if another process has already saved the
        result, and may have uploaded it.
        """
        if self._plan.sweep and rank_jobs.will_be_paired(self._plan, job):
            result = paired_figure.awaiting(result)
        with self._lock:
            if saved and is_saved(result, job.folder):
                note_missing_files(result, self._uploader.unsaved)
                self._uploader.upload(result, job.folder, resuming=True)
            else:
                save_and_upload(result, job.folder, self._uploader, resuming=saved)
            self.results[job.folder] = result
            self.refused |= {job.folder} if refused else set()
            self._jobs_run += result.status != "skipped"
            self.failed_fast |= job.spec.fail_fast and result.status in FAULTS
            self._line.clear()
            if self._plan.sweep:
                self._terminal.job(self.label(job), result, "" if self.stopped() else self.time_left())
            else:
                self._terminal.result(result)

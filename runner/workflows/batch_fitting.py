"""Fit a job's batch to the memory: find `batch_size=max`, halve an automatic batch, or explain why it failed.

Each attempt is a fresh process, so no state survives from a failed allocation, graph capture or collective.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from runner.config.plan import Job
from runner.errors import shortened
from runner.result import RunWarning, Section
from runner.spec import rank_info
from runner.spec.attempt import BUILDING, Attempt
from runner.spec.benchmark import phases
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import LOWER_BATCH, Ending, Measure, Progress
from runner.workflows import memory_prediction
from runner.workflows.max_batch import MaxBatchSearch, batch_use

Phase = Literal["train", "test"]
HALVED_PHASES: tuple[Phase, ...] = ("train", "test")


class BatchFitter:
    """Runs one job's workers, and retries a phase that runs out of memory with half the batch size.

    The batch size at which a phase first fits is kept for every later repeat.
    """

    def __init__(self, job: Job) -> None:
        self._job, self._spec = job, job.spec
        # No retries under torchrun: each rank has its own parent process, and they cannot coordinate one.
        retryable = () if rank_info.from_torchrun() else phases(job.spec.benchmark.kind)
        self._phases = tuple(phase for phase in HALVED_PHASES if phase in retryable)
        self._batch_sizes: dict[str, int] = {}
        self._why_halved: dict[Phase, str] = {}
        self._measured: set[Phase] = set()
        self._errors: dict[Phase, str] = {}
        """The error of each phase that ran out of memory and will not be retried."""
        self._search: MaxBatchSearch | None = None
        self.can_repeat = True
        """Whether another process would have something to measure."""

    def run(self, launcher: Launcher, task: Measure, progress: Callable[[Progress], object]) -> WorkerReport:
        """Measure one repeat, in as many attempts as that takes, and return their combined report."""
        if self._spec.batch_size != "max":
            return self._run_attempts(launcher, task, progress)
        if not self._search and (failed := self._find_largest(launcher, progress)):
            self.can_repeat = False
            return failed
        assert self._search
        limit = {"memory_limit_gb": self._spec.memory_limit_gb}  # On a CPU the search sets one.
        report = self._run_attempts(
            launcher, replace(task, spec=task.spec.model_copy(update=limit)), progress
        )
        (section := self._search.section()).add(report.section)
        return WorkerReport(report.pid, section, report.ending)

    def _run_attempts(
        self, launcher: Launcher, task: Measure, progress: Callable[[Progress], object]
    ) -> WorkerReport:
        section, remaining = Section(), [phase for phase in self._phases if phase not in self._errors]
        while True:
            skipped = tuple(phase for phase in self._phases if phase not in remaining)
            attempt = replace(task, attempt=Attempt(dict(self._batch_sizes), skipped))
            report = launcher.run(attempt, self._job.environ, self._spec.timeout_s, progress)
            section.add(report.section)
            for phase in [phase for phase in remaining if f"{phase}/seconds" in section.metrics]:
                remaining.remove(phase)
                self._measured.add(phase)
                section.add(self._reduced_batch_section(phase))
            if report.ending.status == "oom" and not task.repeat and self._step_down(remaining):
                continue
            if report.ending.status != "oom" or not remaining:
                self.can_repeat, ending = report.ending.status == "ok", report.ending
                if ending.status == "oom" and not self._phases:
                    error = self._with_advice(
                        str(ending.error), self._spec.benchmark.kind, report, launcher, progress
                    )
                    ending = replace(ending, error=error)
                return WorkerReport(report.pid, section, self._with_errors(ending))
            if not self._halve(remaining[0], report):
                phase = remaining.pop(0)
                error = self._out_of_memory_message(phase, report)
                self._errors[phase] = self._with_advice(error, phase, report, launcher, progress)
            if not remaining:
                self.can_repeat = len(self._errors) < len(self._phases)
                return WorkerReport(report.pid, section, self._with_errors(Ending("ok")))

    def _find_largest(
        self, launcher: Launcher, progress: Callable[[Progress], object]
    ) -> WorkerReport | None:
        """Settle each phase's batch. Return the report of any try that ended the search without one."""
        search = MaxBatchSearch(self._job, launcher, progress)
        self._spec = search.spec
        for phase in phases(self._spec.benchmark.kind):
            if failed := search.run(phase):
                return failed
        self._batch_sizes, self._search = search.batch_sizes(), search
        return None

    def _step_down(self, remaining: list[Phase]) -> bool:
        """With `batch_size=max`, lower the batch of the phase that ran out of memory, if that can help."""
        unfinished = remaining if self._phases else phases(self._spec.benchmark.kind)
        if not (self._search and unfinished and self._search.step_down(unfinished[0])):
            return False
        self._batch_sizes |= self._search.batch_sizes()
        return True

    def _with_advice(
        self,
        error: str,
        phase: str,
        report: WorkerReport,
        launcher: Launcher,
        progress: Callable[[Progress], object],
    ) -> str:
        """Replace the plain advice to lower the batch with a prediction's, if there can be one."""
        spec, on_gpu = self._spec, report.section.environment.get("device", "").startswith("cuda")
        use = batch_use(spec, phase)
        if not use or rank_info.from_torchrun():
            return error
        batch = self._batch_sizes.get(use) or spec.batch(use, on_gpu)
        found = memory_prediction.predict(self._job, spec, use == "train", batch, launcher, progress)
        if not found:
            return error
        advice = memory_prediction.advice(found, spec, batch, use == "train")
        return f"{error.removesuffix(LOWER_BATCH).rstrip()} {advice}"

    def _reference_batch(self, phase: Phase) -> int:
        return self._spec.batch(phase, on_gpu=True)

    def _halve(self, phase: Phase, report: WorkerReport) -> bool:
        """Halve the phase's batch for the next attempt, if that is allowed and can help."""
        on_gpu = report.section.environment.get("device", "").startswith("cuda")
        allowed = self._spec.batch_size == "auto" and on_gpu and phase not in self._measured
        half = self._batch_sizes.get(phase, self._reference_batch(phase)) // 2
        if not allowed or half < self._spec.smallest_batch(phase) or report.activity == BUILDING:
            return False
        self._batch_sizes[phase] = half
        self._why_halved[phase] = shortened(str(report.ending.error).removesuffix(LOWER_BATCH), 120)
        return True

    def _out_of_memory_message(self, phase: Phase, report: WorkerReport) -> str:
        error = str(report.ending.error)
        cause = error.removesuffix(LOWER_BATCH)
        if report.activity == BUILDING:
            return f"{cause}The model itself does not fit."
        if phase in self._why_halved and phase not in self._measured:
            return f"{cause}No halving of the reference batch fits."
        return error

    def _reduced_batch_section(self, phase: Phase) -> Section:
        if phase not in self._why_halved:
            return Section()
        reference, used = self._reference_batch(phase), self._batch_sizes[phase]
        message = (
            f"{phase}: the reference batch of {reference} did not fit, so {used} was used. "
            f"The last attempt ended with: {self._why_halved[phase]}."
        )
        remedy = "Quote the figure with its batch. To fail instead, pass batch_size=reference."
        return Section(
            {f"{phase}/reference_batch_size": reference},
            warnings=[RunWarning("batch_reduced", message, remedy, phase)],
        )

    def _with_errors(self, last: Ending) -> Ending:
        """Return the last worker's ending, combined with the errors of phases that ran out of memory."""
        if not self._errors:
            return last
        (phase, error), *later = self._errors.items()
        parts = [f"{phase}: {error}" if len(self._phases) > 1 else error]
        parts += [f"{name} ran out of memory too." for name, _ in later]
        if last.status == "ok":
            return Ending("oom", " ".join(parts))
        return replace(last, error=" ".join([*parts, f"Then: {last.error}"]))

"""Run a job's workers, and try again with a lower batch when one runs out of memory.

Each attempt is a fresh process, so no state survives from a failed allocation, graph capture or collective.
`largest.py` chooses the batches for `batch_size=max`, and `halving.py` for any other.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from runner import kinds
from runner.config.plan import Job
from runner.result import Section
from runner.spec import rank_info
from runner.spec.attempt import BUILDING, Attempt
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Ending, Measure, Progress
from runner.workflows.batches import memory_prediction
from runner.workflows.batches.halving import HALVED_PHASES, Halving
from runner.workflows.batches.largest import MaxBatchSearch, batch_use

ShowProgress = Callable[[Progress], object]


@dataclass(frozen=True)
class Fitted:
    """What a job's first repeat has settled, for its later ones."""

    batch_sizes: dict[str, int]
    errors: dict[str, str]
    memory_limit_gb: float | None


class BatchFitter:
    """Measures one job's repeats. A phase that does not fit is given up, and the others still run."""

    def __init__(self, job: Job, earlier: Fitted | None = None) -> None:
        """Pass `earlier` if another process has measured the first repeat."""
        self._job, self._spec, self._earlier = job, job.spec, earlier
        if earlier:
            self._spec = job.spec.model_copy(update={"memory_limit_gb": earlier.memory_limit_gb})
        self._all_phases = kinds.named(job.spec.benchmark.kind).phases
        # No retries under torchrun: each rank has its own parent process, and they cannot coordinate one.
        retryable = () if rank_info.from_torchrun() else self._all_phases
        self._phases = tuple(phase for phase in HALVED_PHASES if phase in retryable)
        """The phases that an attempt can skip, once they are measured or given up."""
        self._halving = Halving(job.spec)
        self._search: MaxBatchSearch | None = None
        self._errors = dict(earlier.errors) if earlier else {}
        """The error of each phase that has been given up."""
        self.can_repeat = True
        """Whether another process would have something to measure."""

    @property
    def fitted(self) -> Fitted:
        return Fitted(self._batch_sizes(), dict(self._errors), self._spec.memory_limit_gb)

    def run(self, launcher: Launcher, task: Measure, progress: ShowProgress) -> WorkerReport:
        """Measure one repeat, in as many attempts as that takes, and return their combined report."""
        if self._spec.batch_size != "max":
            return self._run_attempts(launcher, task, progress)
        if not (self._search or self._earlier):
            self._search = MaxBatchSearch(self._job, launcher, progress)
            self._spec = self._search.spec
            if failed := next(filter(None, map(self._search.run, self._all_phases)), None):
                self.can_repeat = False
                return failed
        limited = task.spec.model_copy(update={"memory_limit_gb": self._spec.memory_limit_gb})
        report = self._run_attempts(launcher, replace(task, spec=limited), progress)
        section = self._search.section() if self._search else Section()
        section.add(report.section)
        return WorkerReport(report.pid, section, report.ending)

    def _batch_sizes(self) -> dict[str, int]:
        return self._earlier.batch_sizes if self._earlier else (self._search or self._halving).batch_sizes()

    def _run_attempts(self, launcher: Launcher, task: Measure, progress: ShowProgress) -> WorkerReport:
        section, remaining = Section(), [phase for phase in self._phases if phase not in self._errors]
        while True:
            skipped = tuple(phase for phase in self._phases if phase not in remaining)
            attempt = replace(task, attempt=Attempt(self._batch_sizes(), skipped))
            report = launcher.run(attempt, self._job.environ, self._spec.timeout_s, progress)
            section.add(report.section)
            for measured in [phase for phase in remaining if f"{phase}/seconds" in section.metrics]:
                remaining.remove(measured)
                section.add(self._halving.settle(measured))
            if report.ending.status != "oom" or (self._phases and not remaining):
                self.can_repeat = report.ending.status == "ok"
                return WorkerReport(report.pid, section, self._with_errors(report.ending))
            phase = remaining[0] if remaining else self._all_phases[0]
            if self._lower(phase, report, task.repeat):
                continue
            self._errors[phase] = self._explain(phase, report, launcher, progress)
            remaining = remaining[1:]
            if not remaining:
                self.can_repeat = len(self._errors) < len(self._phases)
                return WorkerReport(report.pid, section, self._with_errors(Ending("ok")))

    def _lower(self, phase: str, report: WorkerReport, repeat: int) -> bool:
        if self._earlier:
            return False
        if self._search:
            return repeat == 0 and self._search.step_down(phase)
        return phase in self._phases and self._halving.lower(phase, report)

    def _explain(self, phase: str, report: WorkerReport, launcher: Launcher, progress: ShowProgress) -> str:
        """Return the error of a phase that does not fit, with a prediction's advice if there can be one."""
        spec, use = self._spec, batch_use(self._spec, phase)
        is_model = report.activity == BUILDING
        remarks = ["The model itself does not fit." if is_model else self._halving.why_not_lowered(phase)]
        if use and not rank_info.from_torchrun():
            batch, trains = self._batch_sizes().get(use) or spec.batch(use, report.is_on_gpu), use == "train"
            if prediction := memory_prediction.predict(self._job, spec, trains, batch, launcher, progress):
                remarks.append(memory_prediction.advice(prediction, spec, batch, trains))
        if not any(remarks):
            return str(report.ending.error)
        return " ".join(filter(None, [report.ending.cause, *remarks]))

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

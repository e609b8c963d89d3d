"""A job's `repeats`, each saved as it ends, and the result that they add up to."""

from dataclasses import dataclass, replace

from runner.config.plan import Job
from runner.result import Result, Sweep
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending
from runner.workflows.assemble import assemble, now
from runner.workflows.batches.fitting import BatchFitter, Fitted
from runner.workflows.resuming import journal
from runner.workflows.resuming.draft import Draft


@dataclass(frozen=True)
class SavedRepeat:
    """A finished repeat, in its job's journal."""

    started: str
    """When the job began."""
    report: WorkerReport
    fitted: Fitted


class Measurement:
    """A job, and the reports of those of its `repeats` that have run, in a sweep also before a restart."""

    def __init__(self, job: Job, sweep: Sweep | None, node: str = "") -> None:
        """`node` names a cluster's host. Repeats from another one, or from another GPU, are not reused."""
        self.job, self._sweep, self._draft = job, sweep, Draft(job.folder)
        heading = journal.Heading([sweep and sweep.id, node, str(job.spec.gpu), job.spec.threads], {})
        self._journal = journal.Journal(job.folder / journal.FILE, SavedRepeat, heading, bool(sweep))
        earlier = self._journal.earlier
        self.reports = [each.report for each in earlier]
        self.started = earlier[0].started if earlier else now()
        self.fitter = BatchFitter(job, earlier[-1].fitted if earlier else None)

    @property
    def is_complete(self) -> bool:
        return bool(self.job.skip) or len(self.reports) == self.job.spec.repeats or not self.fitter.can_repeat

    def add(self, report: WorkerReport) -> None:
        self.reports.append(report)
        if self.is_complete:
            return
        if self._sweep:
            self._journal.add(SavedRepeat(self.started, report, self.fitter.fitted))
        self._draft.save(self.result()[0])

    def result(self) -> tuple[Result, bool]:
        """Return the result, which is `interrupted` if it is not complete, and whether bad input ended it."""
        if self.job.skip:
            return unmeasured_result(self.job, self._sweep, Ending("skipped", self.job.skip)), True
        result, ending = assemble(self.job, self._sweep, self.started, self.reports), self.reports[-1].ending
        if not self.is_complete:
            what = "sweep" if self._sweep else "run"
            error = f"The {what} stopped after {len(self.reports)} of {self.job.spec.repeats} repeats."
            result = replace(result, status="interrupted", error=error)
        if self._sweep and ending.unsupported and not result.metrics:
            result = replace(result, status="skipped")
        return self._draft.replaced_by(result), ending.refused


def unmeasured_result(job: Job, sweep: Sweep | None, ending: Ending) -> Result:
    """Return a result with no measurements, for a job that was skipped or left no result."""
    return assemble(job, sweep, now(), [WorkerReport(ending=ending)])

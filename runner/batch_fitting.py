"""When a phase runs out of memory, halve an automatic batch, or else go on to the next phase.

Each attempt is a fresh process. Nothing is then left of a failed allocation, capture or collective.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from runner import seats
from runner.errors import shortened
from runner.isolation.handle import Report
from runner.isolation.launch import Launcher
from runner.messages import BUILDING, LOWER_BATCH, Attempt, Ending, Measure, Progress
from runner.plan import Job
from runner.result import Caution, Section

Phase = Literal["train", "test"]
PHASES: dict[str, tuple[Phase, ...]] = {"standard": ("train", "test"), "train": ("train",), "test": ("test",)}


class BatchFitter:
    """Runs one job's processes. The batch at which a phase first fits holds for every later process."""

    def __init__(self, job: Job) -> None:
        self._job, self._spec = job, job.spec
        # Under torchrun each rank has a parent of its own, and they could not agree to start again.
        self._phases = () if seats.from_torchrun() else PHASES.get(job.spec.benchmark.kind, ())
        self._batch_sizes: dict[str, int] = {}
        self._why_halved: dict[Phase, str] = {}
        self._measured: set[Phase] = set()
        self._errors: dict[Phase, str] = {}
        """The phases that ran out of memory for good."""
        self.can_repeat = True
        """Whether another process would have something to measure."""

    def run(self, launcher: Launcher, order: Measure, progress: Callable[[Progress], object]) -> Report:
        """One process's worth of findings, from as many attempts as that takes."""
        found, left = Section(), [phase for phase in self._phases if phase not in self._errors]
        while True:
            skipped = tuple(phase for phase in self._phases if phase not in left)
            attempt = replace(order, attempt=Attempt(dict(self._batch_sizes), skipped))
            report = launcher.run(attempt, self._job.environ, self._spec.timeout_s, progress)
            found.add(report.found)
            for phase in [phase for phase in left if f"{phase}/images_per_s" in found.metrics]:
                left.remove(phase)
                self._measured.add(phase)
                found.add(self._reduction(phase))
            if report.ending.status != "oom" or not left:
                self.can_repeat = report.ending.status == "ok"
                return Report(report.pid, found, self._with_errors(report.ending))
            if not self._halve(left[0], report):
                phase = left.pop(0)
                self._errors[phase] = self._explained(phase, report)
            if not left:
                self.can_repeat = len(self._errors) < len(self._phases)
                return Report(report.pid, found, self._with_errors(Ending("ok")))

    def _reference(self, phase: Phase) -> int:
        return self._spec.batch(phase, on_gpu=True)

    def _halve(self, phase: Phase, report: Report) -> bool:
        """Halve the phase's batch for the next attempt, if that is allowed and can help."""
        on_gpu = report.found.environment.get("device", "").startswith("cuda")
        allowed = self._spec.batch_size == "auto" and on_gpu and phase not in self._measured
        half = self._batch_sizes.get(phase, self._reference(phase)) // 2
        if not allowed or half < self._spec.ranks or report.doing == BUILDING:
            return False
        self._batch_sizes[phase] = half
        self._why_halved[phase] = shortened(str(report.ending.error).removesuffix(LOWER_BATCH), 120)
        return True

    def _explained(self, phase: Phase, report: Report) -> str:
        error = str(report.ending.error)
        cause = error.removesuffix(LOWER_BATCH)
        if report.doing == BUILDING:
            return f"{cause}The model itself does not fit."
        if phase in self._batch_sizes and phase not in self._measured:
            return f"{cause}No halving of the reference batch fits."
        return error

    def _reduction(self, phase: Phase) -> Section:
        if phase not in self._batch_sizes:
            return Section()
        reference, used = self._reference(phase), self._batch_sizes[phase]
        message = (
            f"{phase}: the reference batch of {reference} did not fit, so {used} was used. "
            f"The last attempt ended with: {self._why_halved[phase]}."
        )
        remedy = "Quote the figure with its batch. To fail instead, pass batch_size=reference."
        return Section(
            {f"{phase}/reference_batch_size": reference}, warnings=[Caution("batch_reduced", message, remedy)]
        )

    def _with_errors(self, last: Ending) -> Ending:
        """The last process's ending, after the phases that ran out of memory."""
        if not self._errors:
            return last
        (phase, error), *later = self._errors.items()
        parts = [f"{phase}: {error}" if len(self._phases) > 1 else error]
        parts += [f"{name} ran out of memory too." for name, _ in later]
        if last.status == "ok":
            return Ending("oom", " ".join(parts))
        return replace(last, error=" ".join([*parts, f"Then: {last.error}"]))

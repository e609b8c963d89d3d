"""Check that a setting leaves a script's loss within the spread of two equal runs, or its outputs alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from runner.config.plan import Job
from runner.formats import counted
from runner.result import Section
from runner.spec.attempt import Attempt
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Measure, Progress

LOSS_SECONDS, LEAST_STEPS, MOST_STEPS, OUTPUT_STEPS = 4.0, 20, 300, 4
PIECES = 5
"""The loss is averaged over this many pieces of the steps, as single steps differ by their batch."""
ROUNDING = 1e-4
"""Two runs that no seed changes are equal, and a setting may still differ from them by this fraction."""
Results = list[list[float]]


@dataclass
class ResultCheck:
    """Two runs of the script as it is written differ only in their seed. A setting runs with the first's."""

    start: Job
    survey: Section
    launcher: Launcher
    tolerance: float
    progress: Callable[[Progress], object]
    least_steps: int = 0
    _as_written: list[Results] = field(default_factory=list)

    @property
    def _is_inference(self) -> bool:
        return self.survey.model["step"] == "forward"

    @property
    def steps(self) -> int:
        fitting = round(1000 * LOSS_SECONDS / self.survey.metrics["script/step_ms"])
        usual = OUTPUT_STEPS if self._is_inference else min(max(fitting, LEAST_STEPS), MOST_STEPS)
        return max(usual, self.least_steps)

    @property
    def description(self) -> str:
        first = f"Over the first {counted(min(map(len, self._as_written), default=self.steps), 'step')}"
        if self._is_inference:
            return f"{first}, its outputs are within {self.tolerance:.2%} of the script's own."
        return f"{first}, its loss stays within the spread of two equal runs."

    def __call__(self, job: Job) -> str | None:
        """Return why the job's setting must not be kept, or None if it may."""
        if not self._as_written:
            seeds = [0] if self._is_inference else [0, 1]
            self._as_written = [_results(self._record(self.start, seed)) for seed in seeds]
        report = self._record(job, 0)
        if report.ending.unsupported:
            return report.ending.error
        if self._is_inference:
            return why_outputs_differ(self._as_written[0], _results(report), self.tolerance)
        return why_loss_differs(self._as_written[0], self._as_written[1], _results(report))

    def _record(self, job: Job, seed: int) -> WorkerReport:
        spec = job.spec.model_copy(update={"seed": (job.spec.seed or 0) + seed})
        task = Measure(spec, job.folder, attempt=Attempt(only_first_results=self.steps))
        return self.launcher.run(task, job.environ, spec.timeout_s, self.progress)


def _results(report: WorkerReport) -> Results:
    return [row["values"] for row in report.section.tables.get("results", [])]


def why_loss_differs(first: Results, second: Results, changed: Results) -> str | None:
    steps = min(len(first), len(second))
    if not steps or not all(any(run) for run in (first, second)):
        return "the script's loss cannot be read, as it calls backward on no single number"
    if len(changed) < steps:
        return "it did not get through the steps on which the loss is compared"
    a, b, own = (_curve(run[:steps]) for run in (first, second, changed))
    if not np.isfinite(own).all():
        return "its loss is not finite"
    spread, distance = max(_size(a - b), ROUNDING * _size(a)), min(_size(own - a), _size(own - b))
    if not distance <= spread:
        return f"its loss is {distance:.3g} from the script's own, and two equal runs are {spread:.3g} apart"
    return None


def why_outputs_differ(expected: Results, changed: Results, tolerance: float) -> str | None:
    a, b = (np.array([value for step in run for value in step]) for run in (expected, changed))
    if not a.size or a.shape != b.shape:
        return "its outputs cannot be compared with the script's own"
    if not _size(a - b) <= tolerance * _size(a):
        return f"its outputs are {_size(a - b) / _size(a):.2%} from the script's own, past --tolerance"
    return None


def _curve(results: Results) -> np.ndarray:
    losses = np.array([sum(step) for step in results])
    return np.array([piece.mean() for piece in np.array_split(losses, min(PIECES, len(losses)))])


def _size(values: np.ndarray) -> float:
    return math.sqrt(float(np.mean(values**2)))

"""`batch_size=max`: start from a prediction, and try real steps, each batch in a fresh worker."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from runner import kinds
from runner.config.plan import Job
from runner.kinds.common import catalogue
from runner.kinds.latency import LatencySpec
from runner.kinds.test import TestSpec
from runner.kinds.train import TrainSpec
from runner.result import Section
from runner.runtime.hardware import host
from runner.spec.attempt import BUILDING, Attempt
from runner.spec.benchmark import BatchUse
from runner.spec.run import RunSpec
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import ListGpus, Measure, Progress
from runner.workflows.batches import memory_prediction
from runner.workflows.batches.search import CLOSE_ENOUGH, largest_that_fits

HOST_SHARE = 0.5
"""On a CPU with no `memory_limit_gb`: the share of the available memory that becomes the limit."""
MAX_STEPS_DOWN = 6


def batch_use(spec: RunSpec, phase: str) -> BatchUse | None:
    """Return which of the model's batch sizes a phase takes, if it runs one step of the whole network."""
    fitted_batch = kinds.named(phase).fitted_batch
    return fitted_batch(spec.benchmark) if fitted_batch else None


class _TryFailed(Exception):
    """A try ended in a way that a smaller batch would not change."""


@dataclass
class _Largest:
    """One phase's batch, and how the search came to it."""

    batch_size: int
    tries: int
    predicted: int | None
    is_the_models_limit: bool
    steps_down: int = 0
    has_failed: bool = False
    """Whether no whole run fitted, even at that batch."""


class MaxBatchSearch:
    """Finds the largest batch of each of a job's phases."""

    def __init__(self, job: Job, launcher: Launcher, progress: Callable[[Progress], object]) -> None:
        self._job, self._launcher, self._progress = job, launcher, progress
        self._found: dict[str, _Largest] = {}
        self._on_gpu = job.spec.gpu != "cpu" and bool(
            launcher.run(ListGpus(), job.environ, job.spec.timeout_s, progress).section.tables.get("gpus")
        )
        self.spec = job.spec
        """The job's spec, with a limit that keeps a search on the CPU from exhausting the host."""
        if not self._on_gpu:
            available_gb = host.available_memory_bytes() / 1e9
            limit = min(job.spec.memory_limit_gb or HOST_SHARE * available_gb, available_gb)
            self.spec = job.spec.model_copy(update={"memory_limit_gb": round(limit, 3)})

    def batch_sizes(self) -> dict[str, int]:
        """Return the batch of each phase that has one, by its `BatchUse`."""
        return {str(batch_use(self.spec, phase)): found.batch_size for phase, found in self._found.items()}

    def run(self, phase: str) -> WorkerReport | None:
        """Settle the phase's batch. Return the report of the last try if there is none that runs."""
        spec, use = self.spec, batch_use(self.spec, phase)
        assert use
        start = max(spec.batch(use, self._on_gpu), smallest := spec.smallest_batch(use))
        found = memory_prediction.predict(
            self._job, spec, use == "train", start, self._launcher, self._progress
        )
        reports: list[WorkerReport] = []

        def attempt(size: int) -> int | None:
            reports.append(report := self._try(use, size))
            if report.ending.status == "ok":
                return int(report.section.metrics[f"{_STEPS[use].kind}/batch_size"])
            if report.activity == BUILDING or report.ending.refused:
                raise _TryFailed
            # A kernel's limit on its size gives any kind of error. It is that if a smaller batch runs.
            if report.ending.status != "oom" and not (report.ending.status == "failed" and runs_below(size)):
                raise _TryFailed
            return None

        def runs_below(size: int) -> bool:
            if any(each.ending.status == "ok" for each in reports):
                return True
            small = min(start, 2 * smallest)
            return size > small and attempt(small) is not None

        try:
            largest = largest_that_fits(attempt, found.largest if found else start, smallest, bool(found))
        except _TryFailed:
            largest = 0
        if not largest:
            last, ending = reports[-1], reports[-1].ending
            if ending.status == "oom":
                ending = replace(ending, error=f"{ending.cause} No batch fits.")
            return WorkerReport(last.pid, Section(environment=last.section.environment), ending)
        all_fit = all(report.ending.status == "ok" for report in reports)
        self._found[phase] = _Largest(largest, len(reports), found.largest if found else None, all_fit)
        return None

    def step_down(self, phase: str) -> bool:
        """Lower the batch of a phase whose whole run did not fit. Return False if that is no longer of use.

        A try is only a few steps. A whole run adds a data loader's buffers, and fragments the memory more.
        """
        found, use = self._found[phase], batch_use(self.spec, phase)
        assert use
        smaller = min(math.ceil(found.batch_size / CLOSE_ENOUGH), found.batch_size - 1)
        if found.steps_down == MAX_STEPS_DOWN or smaller < self.spec.smallest_batch(use):
            found.has_failed = True
            return False
        self._found[phase] = _Largest(smaller, found.tries + 1, found.predicted, False, found.steps_down + 1)
        return True

    def section(self) -> Section:
        """Return what the search has to say of each phase."""
        section, limit = Section(), self.spec.memory_limit_gb
        within = f"in memory_limit_gb={limit:g}" if limit else "on this GPU"
        for phase, found in self._found.items():
            if found.has_failed:
                continue
            note = f"{phase}: {found.batch_size:,} is the largest batch that "
            if found.is_the_models_limit:
                note += f"the model takes, and it runs {within}."
            else:
                note += f"runs {within}, to within 10%. It took {found.tries} tries, "
                note += (
                    "with no prediction to go by."
                    if found.predicted is None
                    else f"starting from a predicted {found.predicted:,}."
                )
            section.add(Section({f"{phase}/batch_size_tries": found.tries}, notes=[note]))
            if catalogue.find(name := f"{phase}/max_batch_size"):
                section.metrics[name], section.scopes[name] = found.batch_size, f"it ran {within}"
        return section

    def _try(self, use: BatchUse, size: int) -> WorkerReport:
        step = _STEPS[use]
        task = Measure(
            self.spec.model_copy(update={"benchmark": step}),
            self._job.folder,
            attempt=Attempt({use: size}, only_warm_up=step.kind),
        )
        return self._launcher.run(
            task,
            self._job.environ,
            self.spec.timeout_s,
            lambda state: self._progress(replace(state, label=f"trying batch {size:,} | {state.label}")),
        )


_STEPS: dict[BatchUse, TrainSpec | TestSpec | LatencySpec] = {
    "train": TrainSpec(kind="train", iterations=1),
    "test": TestSpec(kind="test", images="auto", instances=1),
    "single": LatencySpec(kind="latency", iterations=1),
}

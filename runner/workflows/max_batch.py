"""`batch_size=max`: start from a prediction, and try real steps, each batch in a fresh worker."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from runner.config.plan import Job
from runner.result import Section
from runner.runtime.hardware import host
from runner.spec.attempt import BUILDING, Attempt
from runner.spec.benchmark import LatencySpec, TestSpec, TrainSpec
from runner.spec.run import RunSpec
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import LOWER_BATCH, ListGpus, Measure, Progress
from runner.workflows import memory_prediction
from runner.workflows.batch_search import largest_that_fits

HOST_SHARE = 0.5
"""On a CPU with no `memory_limit_gb`: the share of the available memory that becomes the limit."""
BatchUse = Literal["train", "test", "single"]


def batch_use(spec: RunSpec, phase: str) -> BatchUse | None:
    """Return which of the model's batch sizes a phase takes, if it runs one step of the whole network."""
    if phase == "memory":
        return None if getattr(spec.benchmark, "predict", False) else "train" if spec.trains else "test"
    uses: dict[str, BatchUse] = {"train": "train", "test": "test", "latency": "single"}
    return uses.get(phase)


class _TryFailed(Exception):
    """A try ended in a way that a smaller batch would not change."""


class MaxBatchSearch:
    """Finds the largest batch of each of a job's phases."""

    def __init__(self, job: Job, launcher: Launcher, progress: Callable[[Progress], object]) -> None:
        self._job, self._launcher, self._progress = job, launcher, progress
        self.batch_sizes: dict[str, int] = {}
        self.section = Section()
        self._on_gpu = job.spec.gpu != "cpu" and bool(
            launcher.run(ListGpus(), job.environ, job.spec.timeout_s, progress).section.tables.get("gpus")
        )
        self.spec = job.spec
        """The job's spec, with a limit that keeps a search on the CPU from exhausting the host."""
        if not self._on_gpu:
            available_gb = host.available_memory_bytes() / 1e9
            limit = min(job.spec.memory_limit_gb or HOST_SHARE * available_gb, available_gb)
            self.spec = job.spec.model_copy(update={"memory_limit_gb": round(limit, 3)})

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
            if report.ending.status != "oom" or report.activity == BUILDING:
                raise _TryFailed
            return None

        try:
            largest = largest_that_fits(attempt, found.largest if found else start, smallest, bool(found))
        except _TryFailed:
            largest = 0
        if not largest:
            last, error = reports[-1], str(reports[-1].ending.error).removesuffix(LOWER_BATCH)
            ending = replace(last.ending, error=error + "No batch fits." * (last.ending.status == "oom"))
            return WorkerReport(last.pid, Section(environment=last.section.environment), ending)
        self.batch_sizes[use] = largest
        within = f"in memory_limit_gb={spec.memory_limit_gb:g}" if spec.memory_limit_gb else "on this GPU"
        guide = f", starting from a predicted {found.largest:,}" if found else ", with no prediction to go by"
        note = f"{phase}: {largest:,} is the largest batch that runs {within}, to within 10%."
        note += f" It took {len(reports)} tries{guide}."
        if all(report.ending.status == "ok" for report in reports):
            note = f"{phase}: {largest:,} is the largest batch that the model takes, and it runs {within}."
        self.section.add(Section({f"{phase}/batch_size_tries": len(reports)}, notes=[note]))
        if phase == "memory":
            self.section.add(
                Section({"memory/max_batch_size": largest}, {"memory/max_batch_size": f"it ran {within}"})
            )
        return None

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
    "test": TestSpec(kind="test", images="auto"),
    "single": LatencySpec(kind="latency", iterations=1),
}

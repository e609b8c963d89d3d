"""Run the worker processes of `tune`'s trials.

The worker of the best setting so far stays alive, suspended, to race each new candidate. If the two cannot
be on the device at once, whole processes alternate instead of blocks.
"""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from runner.config.plan import Job
from runner.result.accuracy import DROP
from runner.result.metrics import declared, timed_in_blocks
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Block, Ending, Progress
from runner.workers.warm_worker import GPU_IS_EXCLUSIVE, CannotShare, WarmWorker, WorkerEnded
from runner.workflows.executor import prepare_folder
from runner.workflows.tune.race import Race, race
from runner.workflows.tune.trial import Limits, Trial

RACE_S = 5.0
BLOCKS_ALONE = 3
TAIL_REQUESTS, TAIL_S = 300, 15.0
"""A trial's p99 comes from this many requests, or from as many as take this long."""
WHOLE_PROCESS_STARTS = 5
"""The processes that a trial starts when whole processes alternate: B, A A, B B, A A, B."""
DISQUALIFYING = {
    "no_effect": "it has no effect here",
    "not_compiled": "nothing was compiled",
    "nonfinite_output": "its output is not finite",
    "nonfinite_loss": "its loss is not finite",
    "output_mismatch": "its outputs do not match fp32's",
    "little_quantized": "little of it is in int8",
    "skipped_steps": "it skips updates",
}
"""Warnings that rule a candidate out, unless the starting point has them too."""


@dataclass
class _Candidate:
    trial: Trial
    worker: WarmWorker

    @property
    def metric(self) -> str:
        return timed_in_blocks(self.worker.job.spec.benchmark.kind)[0]

    def block(self) -> float:
        return self.worker.block(self.metric)

    def blocks(self) -> list[float]:
        return [self.block() for _ in range(BLOCKS_ALONE)]

    def p99_ms(self) -> float:
        requests: list[float] = []
        while len(requests) < TAIL_REQUESTS and sum(requests) < TAIL_S:
            requests += self.worker.time(Block(self.metric)).requests
        return 1000 * float(np.percentile(requests, 99))


class Evaluator:
    """Checks each candidate setting and races it against the best so far, whose worker it keeps alive."""

    def __init__(
        self, launchers: tuple[Launcher, Launcher], limits: Limits, progress: Callable[[Progress], object]
    ) -> None:
        self._launchers, self.limits, self._progress = launchers, limits, progress
        self._best: _Candidate | None = None
        self._starting_warnings: set[str] | None = None
        self.reasons_not_shared: set[str] = set()
        """Why whole processes alternated in some trials."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._best:
            self._best.worker.stop()

    @property
    def processes_per_trial(self) -> int:
        """Return the number of processes that the next trial is known to need."""
        return WHOLE_PROCESS_STARTS if GPU_IS_EXCLUSIVE in self.reasons_not_shared else 1

    def __call__(self, job: Job, trial: Trial, timeout_s: float) -> tuple[WorkerReport, bool]:
        """Run a trial and fill in its fields. Return its worker's report, and whether it is now the best."""
        prepare_folder(job)
        best = self._best
        launcher = self._launchers[bool(best and best.worker.launcher is self._launchers[0])]
        candidate, won = _Candidate(trial, WarmWorker(job, launcher, self._progress, trial=True)), False
        try:
            won, ending = self._compare_with_best(candidate, timeout_s), Ending("ok")
        except WorkerEnded as ended:
            ending = ended.ending
            if ended.worker is not candidate.worker and ending.status != "interrupted":
                ending = Ending("failed", f"The worker of the best setting so far ended: {ending.error}")
            trial.status = "skipped" if ending.unsupported else ending.status
            trial.verdict = {"oom": "out of memory", "timeout": "dropped: too slow to start"}.get(
                trial.status, f"{trial.status}: {ending.error}"
            )
        finally:
            loser, self._best = (best, candidate) if won else (candidate, best)
            if loser:
                loser.worker.stop()
        report = candidate.worker.report
        return WorkerReport(report.pid, report.section, ending), won

    def _compare_with_best(self, candidate: _Candidate, timeout_s: float) -> bool:
        """Start, check and time the candidate. Return whether it replaces the best so far."""
        best, trial, deadline = self._best, candidate.trial, time.monotonic() + timeout_s
        why_not_shared = self._start(candidate, timeout_s)
        if reason := self._why_rejected(candidate):
            trial.verdict = f"rejected: {reason}"
            return False
        outcome = None
        if best and why_not_shared:
            self.reasons_not_shared.add(why_not_shared)
            outcome = _race_whole_processes(best, candidate, deadline)
        elif best:
            outcome = race(best.block, candidate.block, RACE_S)
        seconds = statistics.median(outcome.times if outcome else candidate.blocks())
        is_time_of_a_step = declared(candidate.metric).seconds_per_unit is not None
        items = trial.batch_size * getattr(candidate.worker.job.spec.benchmark, "new_tokens", 1)
        trial.step_ms = 1000 * seconds * (1 if is_time_of_a_step else items)
        trial.p99_ms = candidate.p99_ms() if self.limits.p99_ms else None
        limit_ratio = trial.limit_ratio(self.limits)
        if not (best and outcome):
            trial.speedup, trial.verdict = 1.0, "the start" if limit_ratio == 1 else "the start; over a limit"
            return True
        assert best.trial.speedup
        trial.speedup = best.trial.speedup / outcome.ratio
        if max(limit_ratio, best_limit_ratio := best.trial.limit_ratio(self.limits)) > 1:
            trial.verdict = "over a limit" if limit_ratio > 1 else "within the limits"
            return limit_ratio < best_limit_ratio
        trial.verdict = "best so far" if outcome.faster else "no faster"
        trial.verdict += "; whole processes alternated" if why_not_shared else ""
        return outcome.faster

    def _start(self, candidate: _Candidate, timeout_s: float) -> str | None:
        """Start the candidate beside the best so far. If it has to start alone instead, return the reason."""
        best, reason = self._best, GPU_IS_EXCLUSIVE if GPU_IS_EXCLUSIVE in self.reasons_not_shared else None
        if best and not reason:
            if not best.worker.running:
                best.worker.start(best.worker.job.spec.timeout_s)
            try:
                began = time.monotonic()
                candidate.worker.start_beside(best.worker, timeout_s)
            except CannotShare as error:
                reason = str(error)
        if reason or not best:
            candidate.worker.stop()
            if best:
                best.worker.stop()
            began = time.monotonic()
            candidate.worker.start(timeout_s)
        candidate.trial.setup_s = time.monotonic() - began
        return reason

    def _why_rejected(self, candidate: _Candidate) -> str | None:
        """Record the trial's peak memory and output error. Return any reason to reject it."""
        section, trial = candidate.worker.report.section, candidate.trial
        kind = candidate.worker.job.spec.benchmark.kind
        trial.batch_size = int(section.metrics[f"{kind}/batch_size"])  # An exported model may fix its own.
        trial.unit = "images" if section.model.get("unit", "images") == "images" else "samples"
        trial.peak_memory_mb = section.metrics[f"{kind}/peak_memory_mb"]
        trial.accuracy_drop = section.metrics.get(DROP)
        trial.model_mb = section.metrics.get("engine/model_mb")
        spec = candidate.worker.job.spec
        error = (
            section.metrics.get("engine/output_error", math.inf)
            if spec.converts
            else section.metrics.get(f"{kind}/output_error", 0.0)
        )
        trial.output_error = error if math.isfinite(error) else None
        codes = {warning.code for warning in section.warnings}
        self._starting_warnings = codes if self._starting_warnings is None else self._starting_warnings
        is_scored = spec.quantize and self.limits.accuracy_drop is not None
        allowed = self._starting_warnings | ({"output_mismatch"} if is_scored else set())
        if faults := (codes - allowed) & DISQUALIFYING.keys():
            return DISQUALIFYING[min(faults)]
        if "channels_last" in trial.changes and section.model.get("unit") == "tokens":
            return DISQUALIFYING["no_effect"]
        if not math.isfinite(error):
            return "its outputs, or fp32's, are not finite or differ in shape"
        if spec.quantize:  # int8 is always further from fp32 than rounding is, so its accuracy decides.
            return _why_too_inaccurate(trial, codes, self.limits.accuracy_drop)
        if spec.model.kind == "onnx" and "int8" in section.model.get("weight_type", ""):
            return None  # The user's file has no fp32 form to be near.
        return (
            f"its outputs are {error:.2%} from fp32's, past --tolerance"
            if error > self.limits.tolerance
            else None
        )


def _why_too_inaccurate(trial: Trial, warning_codes: set[str], limit: float | None) -> str | None:
    if limit is None:
        return None
    if trial.accuracy_drop is None:
        return "the data has no labels that the model can be scored on"
    if "no_accuracy_to_lose" in warning_codes:
        return "the model is near chance in fp32, so its loss of accuracy is not known"
    if trial.accuracy_drop > limit:
        return f"it loses {trial.accuracy_drop:.4f} of accuracy, past --max-accuracy-drop"
    return None


def _race_whole_processes(best: _Candidate, candidate: _Candidate, deadline: float) -> Race:
    """Race with one process on the device at a time: each side is stopped before the other starts."""

    def alone(one: _Candidate, other: _Candidate, timeout_s: float | None) -> float:
        if not one.worker.running:
            other.worker.stop()
            one.worker.start(timeout_s)
        return statistics.median(one.blocks())

    return race(
        lambda: alone(best, candidate, best.worker.job.spec.timeout_s),
        lambda: alone(candidate, best, max(deadline - time.monotonic(), 1.0)),
        seconds=0,
        candidate_first=True,  # Its worker is already running.
    )

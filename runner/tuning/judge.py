"""The processes behind the trials. The best so far stays alive, frozen, to race each newcomer.

Where the two cannot be on the device at once, their whole processes alternate.
"""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from runner.isolation.handle import Report
from runner.isolation.launch import Launcher
from runner.isolation.warm import EXCLUSIVE, CannotShare, WarmWorker, WorkerEnded
from runner.messages import STANDING, Ending, Progress
from runner.plan import Job
from runner.station import lay_out
from runner.tuning.race import Race, race
from runner.tuning.trial import Limits, Trial

RACE_S = 5.0
BLOCKS_ALONE = 3
STARTS_IN_TURN = 5
"""The processes that a trial starts when whole ones alternate: B, A A, B B, A A, B."""
DISQUALIFYING = {
    "no_effect": "it has no effect here",
    "not_compiled": "nothing was compiled",
    "nonfinite_output": "its output is not finite",
    "nonfinite_loss": "its loss is not finite",
    "skipped_steps": "it skips updates",
}
"""Warnings that rule a candidate out, unless the starting point has them too."""


@dataclass
class _Entrant:
    trial: Trial
    worker: WarmWorker

    def block(self) -> float:
        return self.worker.block(STANDING[self.worker.job.spec.benchmark.kind][0])

    def blocks(self) -> list[float]:
        return [self.block() for _ in range(BLOCKS_ALONE)]


class Judge:
    def __init__(
        self, launchers: tuple[Launcher, Launcher], limits: Limits, progress: Callable[[Progress], object]
    ) -> None:
        self._launchers, self._limits, self._progress = launchers, limits, progress
        self._best: _Entrant | None = None
        self._excused: set[str] | None = None
        self.reasons_to_take_turns: set[str] = set()
        """Why whole processes alternated in some trials."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._best:
            self._best.worker.stop()

    @property
    def starts_a_trial(self) -> int:
        """The processes that the next trial is known to need."""
        return STARTS_IN_TURN if EXCLUSIVE in self.reasons_to_take_turns else 1

    def __call__(self, job: Job, trial: Trial, timeout_s: float) -> tuple[Report, bool]:
        """Fills in the trial. Returns what its worker reported, and whether it is now the best."""
        lay_out(job)
        best = self._best
        launcher = self._launchers[bool(best and best.worker.launcher is self._launchers[0])]
        entrant, won = _Entrant(trial, WarmWorker(job, launcher, self._progress, trial=True)), False
        try:
            won, ending = self._weigh(entrant, timeout_s), Ending("ok")
        except WorkerEnded as ended:
            ending = ended.ending
            if ended.worker is not entrant.worker and ending.status != "interrupted":
                ending = Ending("failed", f"Its rival ended: {ending.error}")
            trial.status = "skipped" if ending.unsupported else ending.status
            trial.verdict = {"oom": "out of memory", "timeout": "dropped: too slow to start"}.get(
                trial.status, f"{trial.status}: {ending.error}"
            )
        finally:
            loser, self._best = (best, entrant) if won else (entrant, best)
            if loser:
                loser.worker.stop()
        report = entrant.worker.report
        return Report(report.pid, report.found, ending), won

    def _weigh(self, entrant: _Entrant, timeout_s: float) -> bool:
        best, trial, deadline = self._best, entrant.trial, time.monotonic() + timeout_s
        why_apart = self._start(entrant, timeout_s)
        if reason := self._objection(entrant):
            trial.verdict = f"rejected: {reason}"
            return False
        outcome = None
        if best and why_apart:
            self.reasons_to_take_turns.add(why_apart)
            outcome = _race_in_turn(best, entrant, deadline)
        elif best:
            outcome = race(best.block, entrant.block, RACE_S)
        seconds = statistics.median(outcome.times if outcome else entrant.blocks())
        is_latency = entrant.worker.job.spec.benchmark.kind == "latency"
        trial.step_ms = 1000 * seconds * (1 if is_latency else trial.batch_size)
        excess = trial.excess(self._limits)
        if not (best and outcome):
            trial.speedup, trial.verdict = 1.0, "the start" if excess == 1 else "the start; over a limit"
            return True
        assert best.trial.speedup
        trial.speedup = best.trial.speedup / outcome.ratio
        if max(excess, bar := best.trial.excess(self._limits)) > 1:
            trial.verdict = "over a limit" if excess > 1 else "within the limits"
            return excess < bar
        trial.verdict = "best so far" if outcome.faster else "no faster"
        trial.verdict += "; whole processes alternated" if why_apart else ""
        return outcome.faster

    def _start(self, entrant: _Entrant, timeout_s: float) -> str | None:
        """Start it beside the best so far; or else alone, and return the reason."""
        best, reason = self._best, EXCLUSIVE if EXCLUSIVE in self.reasons_to_take_turns else None
        if best and not reason:
            if not best.worker.running:
                best.worker.start(best.worker.job.spec.timeout_s)
            try:
                began = time.monotonic()
                entrant.worker.start_beside(best.worker, timeout_s)
            except CannotShare as error:
                reason = str(error)
        if reason or not best:
            entrant.worker.stop()
            if best:
                best.worker.stop()
            began = time.monotonic()
            entrant.worker.start(timeout_s)
        entrant.trial.setup_s = time.monotonic() - began
        return reason

    def _objection(self, entrant: _Entrant) -> str | None:
        found, trial = entrant.worker.report.found, entrant.trial
        kind = entrant.worker.job.spec.benchmark.kind
        trial.peak_memory_mb = found.metrics[f"{kind}/peak_memory_mb"]
        error = found.metrics.get(f"{kind}/output_error", 0.0)
        trial.output_error = error if math.isfinite(error) else None
        codes = {warning.code for warning in found.warnings}
        self._excused = codes if self._excused is None else self._excused
        if faults := (codes - self._excused) & DISQUALIFYING.keys():
            return DISQUALIFYING[min(faults)]
        if not math.isfinite(error):
            return "its outputs, or fp32's, are not finite or differ in shape"
        return (
            f"its outputs are {error:.2%} from fp32's, past --tolerance"
            if error > self._limits.tolerance
            else None
        )


def _race_in_turn(best: _Entrant, entrant: _Entrant, deadline: float) -> Race:
    """Each side is timed with the device to itself, so one is stopped before the other starts."""

    def alone(one: _Entrant, other: _Entrant, timeout_s: float | None) -> float:
        if not one.worker.running:
            other.worker.stop()
            one.worker.start(timeout_s)
        return statistics.median(one.blocks())

    return race(
        lambda: alone(best, entrant, best.worker.job.spec.timeout_s),
        lambda: alone(entrant, best, max(deadline - time.monotonic(), 1.0)),
        seconds=0,
        candidate_first=True,  # It is the one that is running.
    )

"""The processes behind the trials. The best so far stays alive, frozen, to race each newcomer."""

import math
import signal
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from runner.isolation.handle import INTERRUPTED, Handle, Report
from runner.isolation.launch import Launcher
from runner.messages import STANDING, Ending, Progress, Stand
from runner.plan import Job
from runner.station import lay_out
from runner.tuning.race import race
from runner.tuning.trial import Limits, Trial

RACE_S = 5.0
BLOCKS_ALONE = 3
DISQUALIFYING = {
    "no_effect": "it has no effect here",
    "not_compiled": "nothing was compiled",
    "nonfinite_output": "its output is not finite",
    "nonfinite_loss": "its loss is not finite",
    "skipped_steps": "it skips updates",
}
"""Warnings that rule a candidate out, unless the starting point has them too."""


class _Ended(Exception):
    def __init__(self, entrant: "_Entrant") -> None:
        self.entrant = entrant


@dataclass
class _Entrant:
    job: Job
    trial: Trial
    launcher: Launcher
    report: Report
    worker: Handle | None = None

    def start(self, timeout_s: float | None, progress: Callable[[Progress], object]) -> None:
        began = time.monotonic()
        spawned = self.launcher.spawn(
            Stand(self.job.spec, self.job.folder, trial=True), self.job.environ, progress
        )
        if isinstance(spawned, Report):
            self.report = spawned
            raise _Ended(self)
        self.worker, self.report = spawned, spawned.report
        self._reply(timeout_s)
        self.trial.setup_s = time.monotonic() - began

    def block(self) -> float:
        assert self.worker
        self.worker.signal(signal.SIGCONT)
        self.worker.send(STANDING[self.job.spec.benchmark.kind][0])
        return self._reply(self.job.spec.timeout_s)

    def _reply(self, timeout_s: float | None) -> float:
        assert self.worker
        if (reply := self.worker.follow(timeout_s)) is None:
            self.worker = None
            raise _Ended(self)
        self.worker.signal(signal.SIGSTOP)
        return reply.seconds

    def stop(self) -> None:
        if self.worker:
            self.worker.end(INTERRUPTED)
            self.worker = None


class Judge:
    def __init__(
        self, launchers: tuple[Launcher, Launcher], limits: Limits, progress: Callable[[Progress], object]
    ) -> None:
        self._launchers, self._limits, self._progress = launchers, limits, progress
        self._best: _Entrant | None = None
        self._excused: set[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._best:
            self._best.stop()

    def __call__(self, job: Job, trial: Trial, timeout_s: float) -> tuple[Report, bool]:
        """Fills in the trial. Returns what its worker reported, and whether it is now the best."""
        lay_out(job)
        best = self._best
        launcher = self._launchers[bool(best and best.launcher is self._launchers[0])]
        entrant, won = _Entrant(job, trial, launcher, Report()), False
        try:
            won, ending = self._weigh(entrant, timeout_s), Ending("ok")
        except _Ended as stop:
            ending = stop.entrant.report.ending
            if stop.entrant is not entrant and ending.status != "interrupted":
                ending = Ending("failed", f"Its rival ended: {ending.error}")
            trial.status = "skipped" if ending.unsupported else ending.status
            trial.verdict = {"oom": "out of memory", "timeout": "dropped: too slow to start"}.get(
                trial.status, f"{trial.status}: {ending.error}"
            )
        finally:
            loser, self._best = (best, entrant) if won else (entrant, best)
            if loser:
                loser.stop()
        return Report(entrant.report.pid, entrant.report.found, ending), won

    def _weigh(self, entrant: _Entrant, timeout_s: float) -> bool:
        best, trial = self._best, entrant.trial
        together = self._start(entrant, timeout_s)
        if reason := self._objection(entrant):
            trial.verdict = f"rejected: {reason}"
            return False
        outcome = race(best.block, entrant.block, RACE_S) if best and together else None
        seconds = statistics.median(
            outcome.times if outcome else [entrant.block() for _ in range(BLOCKS_ALONE)]
        )
        trial.step_ms = (
            1000 * seconds * (1 if entrant.job.spec.benchmark.kind == "latency" else trial.batch_size)
        )
        excess = trial.excess(self._limits)
        if best is None:
            trial.speedup, trial.verdict = 1.0, "the start" if excess == 1 else "the start; over a limit"
            return True
        assert best.trial.step_ms and best.trial.speedup
        apart = trial.step_ms / trial.batch_size / (best.trial.step_ms / best.trial.batch_size)
        trial.speedup = best.trial.speedup / (outcome.ratio if outcome else apart)
        if max(excess, bar := best.trial.excess(self._limits)) > 1:
            trial.verdict = "over a limit" if excess > 1 else "within the limits"
            return excess < bar
        won = outcome.faster if outcome else apart < 0.95
        trial.verdict = ("best so far" if won else "no faster") + ("" if outcome else "; timed alone")
        return won

    def _start(self, entrant: _Entrant, timeout_s: float) -> bool:
        """Whether the best stands ready beside it."""
        best = self._best
        if best and not best.worker:
            best.start(best.job.spec.timeout_s, self._progress)
        try:
            entrant.start(timeout_s, self._progress)
        except _Ended:
            if not best or entrant.report.ending.status != "oom":
                raise
            best.stop()  # It may have been the company that did not fit.
            entrant.start(timeout_s, self._progress)
            return False
        return True

    def _objection(self, entrant: _Entrant) -> str | None:
        found, trial, kind = entrant.report.found, entrant.trial, entrant.job.spec.benchmark.kind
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

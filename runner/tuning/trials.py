"""Each trial as a job of its own: held to the clock, saved, logged and shown."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from omegaconf import OmegaConf

from runner import store
from runner.assemble import assemble, now
from runner.errors import InputError
from runner.isolation.handle import Report
from runner.messages import Ending
from runner.plan import Job
from runner.report.formats import number
from runner.result import Caution, Result, Row, Sweep
from runner.spec.conflicts import conflict
from runner.spec.run import RunSpec
from runner.spec.validation import parse
from runner.tracking.courier import Courier
from runner.tuning.judge import Judge
from runner.tuning.search import OutOfTime
from runner.tuning.trial import Changes, Trial, as_overrides

CONFIRMING_SHARE = 0.25
CLOSING_S = 10.0
"""Kept back for the last pair of `ab` to overrun, and for logging."""
PATIENCE = 10
"""A candidate that compiles nothing is dropped once it has taken this many times the first one's set-up."""
SCOPE = "blocks of steps that alternated with the best setting so far; `ab` confirms only the winner"


@dataclass
class Trials:
    base: Job
    sweep: Sweep
    judge: Judge
    courier: Courier
    began: float
    budget_s: float
    say: Callable[[str], object]
    interrupted: Callable[[], bool]
    done: list[tuple[Trial, Result]] = field(default_factory=list)

    @property
    def first(self) -> Trial | None:
        """The first that ran: the default, unless that did not fit."""
        return next((trial for trial, _ in self.done if trial.speedup), None)

    def __call__(self, changes: Changes, batch_size: int) -> tuple[Trial, bool]:
        job, trial, started = changed(self.base, changes), Trial(changes, batch_size), now()
        job = replace(job, name=trial.name, folder=self.base.folder / str(len(self.done)), files={})
        timeout_s, last_chance = self._time_for(job)
        if reason := conflict(job.spec):
            trial.status, trial.verdict = "skipped", f"skipped: {reason}"
            report, won = Report(ending=Ending("skipped", reason)), False
        else:
            report, won = self.judge(job, trial, timeout_s)
        if report.ending.refused and not self.done:
            raise InputError(report.ending.error)
        if trial.status == "timeout":
            trial.verdict = "cut off by the budget" if last_chance else trial.verdict
            report.ending = Ending("timeout", f"Not ready after {timeout_s:.0f} s, so {trial.verdict}.")
        # Until the search is closed, the count says that more were to come.
        result = assemble(job, replace(self.sweep, jobs=len(self.done) + 2), started, [report])
        result = replace(
            result,
            status="skipped" if trial.status == "skipped" else result.status,
            metrics=_metrics(trial),
            scopes={"tune": SCOPE},
            notes=[*result.notes, f"{trial.verdict.capitalize().rstrip('.')}."],
        )
        store.save(result, job.folder)
        self.courier.deliver(result, job.folder)
        self.done.append((trial, result))
        speed = f"{number(trial.speedup)}x, " if trial.speedup else ""
        self.say(f"[{time.monotonic() - self.began:3.0f} s] {trial.name}: {speed}{trial.verdict}")
        return trial, won

    def _time_for(self, job: Job) -> tuple[float, bool]:
        """Seconds for the job to get ready, and whether they are all that the search has left."""
        if self.interrupted():
            raise OutOfTime
        if not self.done:  # There is no answer without it, whatever the budget.
            return job.spec.timeout_s or float("inf"), False
        setup_s = self.first.setup_s if self.first else 0.0
        reserve = max(CONFIRMING_SHARE * self.budget_s, CLOSING_S + 8 * setup_s)
        left = self.began + self.budget_s - reserve - time.monotonic()
        if left <= (1 + self.judge.starts_a_trial) * setup_s:
            raise OutOfTime
        patience = left if job.spec.compile or not setup_s else max(PATIENCE * setup_s, 30.0)
        return min(left, patience), patience >= left

    def warnings(self, best: Trial | None) -> list[Caution]:
        """The winner's own, and whether the search had to start from a smaller batch."""
        found = [warning for trial, result in self.done if trial is best for warning in result.warnings]
        default = self.done[0][0]
        if self.first and default.status == "oom" and self.first.batch_size < default.batch_size:
            message = (
                f"tune: the default batch of {default.batch_size} does not fit, "
                f"so the search started from {self.first.batch_size}."
            )
            found.append(Caution("batch_reduced", message, "Every speed here is against that start."))
        return found

    def rows(self) -> list[Row]:
        return [
            {"setting": trial.name, "speedup": trial.speedup, "step_ms": trial.step_ms}
            | {
                "peak_memory_mb": trial.peak_memory_mb,
                "output_error": trial.output_error,
                "verdict": trial.verdict,
            }
            for trial, _ in self.done
        ]


def changed(job: Job, changes: Changes) -> Job:
    config: Any = job.spec.model_dump(mode="json")
    for key, value in OmegaConf.from_dotlist(as_overrides(changes)).items():
        config[key] = config[key] | dict(value) if OmegaConf.is_dict(value) else value
    return replace(job, spec=parse(RunSpec, config), command=" ".join([job.command, *as_overrides(changes)]))


def _metrics(trial: Trial) -> dict[str, float]:
    names = ("speedup", "step_ms", "peak_memory_mb", "output_error", "batch_size")
    found = {f"tune/{name}": value for name in names if (value := getattr(trial, name)) is not None}
    return found | ({"tune/images_per_s": 1000 * trial.batch_size / trial.step_ms} if trial.step_ms else {})

"""Run each trial of `tune` as a job of its own, within the time budget, then save, upload and print it."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from omegaconf import OmegaConf

from runner.config.conflicts import conflict
from runner.config.parsing import parse_run
from runner.config.plan import Job
from runner.errors import InputError
from runner.formats import number
from runner.reporting.mlflow.uploader import Uploader
from runner.result import Result, Row, RunWarning, Sweep, quality
from runner.result.summary import with_interval
from runner.runtime.hardware import contention
from runner.spec.script import ScriptRunSpec
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending
from runner.workflows.assemble import assemble, now
from runner.workflows.paired.turns import BUSY_MACHINE
from runner.workflows.publish import save_and_upload
from runner.workflows.resuming.draft import earlier_attempts
from runner.workflows.resuming.journal import Journal
from runner.workflows.tune import model_files
from runner.workflows.tune.evaluator import Evaluator, Learned
from runner.workflows.tune.search import OutOfTime
from runner.workflows.tune.serving import LoadEvaluator
from runner.workflows.tune.trial import Changes, Trial, as_overrides

CONFIRMING_SHARE = 0.25
WRAP_UP_S = 10.0
"""Seconds of the budget reserved for an overrun of `ab`'s last pair, and for uploading."""
MAX_SETUP_FACTOR = 10
"""Unless it compiles or converts, a candidate gets this many times the first's set-up time, or 30 s."""
SCOPE = "blocks of steps that alternated with the first trial; the winner's speed-up is that of `ab`"
LOAD_SCOPE = "a short run under load, after the first trial's; the winner's speed-up is that of `ab`"
CONTENDED = RunWarning("contended", BUSY_MACHINE, contention.REMEDY)


@dataclass(frozen=True)
class SavedTrial:
    """A finished trial, in the journal of `tune`."""

    trial: Trial
    result: Result
    won: bool
    learned: Learned
    spent_s: float


@dataclass
class TrialRunner:
    """Runs and records the trials that `Search` asks for. Raises OutOfTime when the budget is spent."""

    base: Job
    sweep: Sweep
    evaluate: Evaluator | LoadEvaluator
    uploader: Uploader
    began: float
    budget_s: float
    say: Callable[[str], object]
    interrupted: Callable[[], bool]
    done: list[tuple[Trial, Result]] = field(default_factory=list)
    """Each trial, with its result before the trial's own figures are added."""
    _held: list[Trial] = field(default_factory=list)
    """The first trial and the best so far. They go to MLflow once `ab` has decided between them."""
    journal: Journal[SavedTrial] | None = None
    """The search asks for its earlier trials again, in the same order, and gets them without a new run."""

    @property
    def first(self) -> Trial | None:
        """Return the first trial that was timed. That is the default setting, unless it did not fit."""
        return next((trial for trial, _ in self.done if trial.speedup), None)

    def __call__(self, changes: Changes, batch_size: int) -> tuple[Trial, bool]:
        trial, folder = Trial(changes, batch_size), self.base.folder / str(len(self.done))
        trial.unit = None if isinstance(self.base.spec, ScriptRunSpec) else trial.unit
        earlier = self.journal.earlier if self.journal else []
        job = replace(with_changes(self.base, changes), name=trial.name, folder=folder, files={})
        job = replace(job, replaces=earlier_attempts(folder) if earlier else ())
        # Count one more job than has run, so that a search that is killed shows as incomplete.
        sweep = replace(self.sweep, jobs=len(self.done) + 2)
        saved = earlier[len(self.done)] if len(self.done) < len(earlier) else None
        if saved and saved.trial.changes == changes:
            trial, won = saved.trial, saved.won
            result = replace(saved.result, id=uuid.uuid4().hex, sweep=sweep, replaces=list(job.replaces))
            self.evaluate.restore(job, trial, won, saved.learned)
            model_files.hold(result.environment if won else {})
        else:
            result, won = self._run(job, trial, sweep)
        self._record(trial, result, won)
        return trial, won

    def _run(self, job: Job, trial: Trial, sweep: Sweep) -> tuple[Result, bool]:
        started, (timeout_s, limited_by_budget) = now(), self._setup_timeout(job)
        if reason := conflict(job.spec):
            trial.status, trial.verdict = "skipped", f"skipped: {reason}"
            report, won = WorkerReport(ending=Ending("skipped", reason)), False
        else:
            report, won = self.evaluate(job, trial, timeout_s)
        if report.ending.refused and not self.done:
            raise InputError(report.ending.error)
        is_cut_off = trial.status == "timeout" and limited_by_budget
        if is_cut_off:
            trial.status, trial.verdict = "skipped", "cut off by the budget"
            report.ending = Ending("skipped", f"Not ready after {timeout_s:.0f} s, so {trial.verdict}.")
        elif trial.status == "timeout":
            report.ending = Ending("timeout", f"Not ready after {timeout_s:.0f} s, so {trial.verdict}.")
        result = replace(assemble(job, sweep, started, [report]), kind="trial")
        if trial.status == "skipped":
            result = replace(result, status="skipped")
        if self.journal and not (is_cut_off or self.interrupted()):
            self.journal.add(
                SavedTrial(trial, result, won, self.evaluate.learned, time.monotonic() - self.began)
            )
        return result, won

    def _record(self, trial: Trial, result: Result, won: bool) -> None:
        self.done.append((trial, result))
        if len(self.done) == 1:
            self.uploader.open_sweep(self.sweep, {}, started=result.started)
        if won:
            for beaten in self._held[1:]:
                self._publish(beaten, self.uploader)
            self._held = [*self._held[:1], trial]
        self._publish(trial, None if won else self.uploader)
        speed = f"{number(trial.speedup)}x, " if trial.speedup else ""
        self.say(f"[{time.monotonic() - self.began:3.0f} s] {trial.name}: {speed}{trial.verdict}")

    def finish(self) -> None:
        """Save and upload the trials that were held back, with their final figures."""
        for trial in self._held:
            self._publish(trial, self.uploader)

    def _publish(self, trial: Trial, uploader: Uploader | None) -> None:
        number = next(at for at, (each, _) in enumerate(self.done) if each is trial)
        save_and_upload(self.result_of(trial), self.base.folder / str(number), uploader)

    def _setup_timeout(self, job: Job) -> tuple[float, bool]:
        """Return the seconds allowed for the job's set-up, and whether that is all the search has left."""
        if self.interrupted():
            raise OutOfTime
        if not self.done:  # The first trial runs whatever the budget: there is no answer without it.
            return job.spec.timeout_s or float("inf"), False
        setup_s = self.first.setup_s if self.first else 0.0
        reserve = CONFIRMING_SHARE * self.budget_s
        # Until a setting is within the limits, finding one matters more than leaving `ab` its starts.
        if any(each.speedup and each.limit_ratio(self.evaluate.limits) == 1 for each, _ in self.done):
            reserve = max(reserve, WRAP_UP_S + 8 * setup_s)
        left = self.began + self.budget_s - reserve - time.monotonic()
        if left <= (1 + self.evaluate.processes_per_trial) * setup_s:
            raise OutOfTime
        is_slow_to_start = job.spec.compile or job.spec.needs_export or job.spec.benchmark.generates
        setup_limit_s = left if is_slow_to_start or not setup_s else max(MAX_SETUP_FACTOR * setup_s, 30.0)
        return min(left, setup_limit_s), setup_limit_s >= left

    def result_of(self, wanted: Trial) -> Result:
        result = next(result for trial, result in self.done if trial is wanted)
        return replace(
            result,
            metrics=_metrics(wanted) | _of_engine(result.metrics),
            scopes={"tune": SCOPE if isinstance(self.evaluate, Evaluator) else LOAD_SCOPE}
            | _of_engine(result.scopes),
            warnings=[*result.warnings, *([CONTENDED] if wanted.is_contended else [])],
            notes=[*result.notes, f"{wanted.verdict.capitalize().rstrip('.')}."],
        )

    def warnings(self, best: Trial | None) -> list[RunWarning]:
        """Return the best trial's warnings, plus one if the search had to start from a smaller batch."""
        found = list(self.result_of(best).warnings) if best else []
        if CONTENDED not in found and any(trial.is_contended for trial, _ in self.done):
            found.append(CONTENDED)
        default = self.done[0][0]
        if self.first and default.status == "oom" and self.first.batch_size < default.batch_size:
            message = (
                f"tune: the default batch of {default.batch_size} does not fit, "
                f"so the search started from {self.first.batch_size}."
            )
            found.append(
                RunWarning("batch_reduced", message, "Every speedup is relative to that batch.", "tune")
            )
        return found

    def rows(self) -> list[Row]:
        return [
            {
                "setting": trial.name,
                "speedup": trial.speedup,
                "speedup_low": trial.interval and trial.interval[0],
                "speedup_high": trial.interval and trial.interval[1],
                "step_ms": trial.step_ms,
                "requests_per_s": trial.requests_per_s,
                "p99_ms": trial.p99_ms,
                "peak_memory_mb": trial.peak_memory_mb,
                "output_error": trial.output_error,
                "cosine": trial.cosine,
                "kl_divergence": trial.kl_divergence,
                "kl_divergence_low": trial.kl_interval and trial.kl_interval[0],
                "kl_divergence_high": trial.kl_interval and trial.kl_interval[1],
                "top_token_agreement": trial.top_token_agreement,
                "accuracy_drop": trial.accuracy_drop,
                "model_mb": trial.model_mb,
                "verdict": trial.verdict,
                "winner": trial.is_winner,
            }
            for trial, _ in self.done
        ]


def with_changes(job: Job, changes: Changes) -> Job:
    config: Any = job.spec.model_dump(mode="json")
    for key, value in OmegaConf.from_dotlist(as_overrides(changes)).items():
        config[key] = config[key] | dict(value) if OmegaConf.is_dict(value) else value
    added = as_overrides(changes)
    command = " ".join([job.command, *added])
    return replace(job, spec=parse_run(config), command=command, overrides=(*job.overrides, *added))


def _of_engine(by_metric: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in by_metric.items() if name.startswith(("engine/", *quality.METRICS))
    }


def _metrics(trial: Trial) -> dict[str, float]:
    names = ["speedup", "step_ms", "requests_per_s", "p99_ms", "peak_memory_mb", "output_error"]
    names += ["batch_size"] if trial.unit else []
    found = {f"tune/{name}": value for name in names if (value := getattr(trial, name)) is not None}
    if trial.speedup:
        found |= with_interval("tune/speedup", trial.speedup, trial.interval)
    if trial.speedup and trial.step_ms and trial.unit:
        found[f"tune/{trial.unit}_per_s"] = 1000 * trial.batch_size / trial.step_ms
    return found | {"tune/winner": float(trial.is_winner)}

"""`tune` for `benchmark=serve`: the moves that it adds, and its trials, each a short run under real load.

A tail shows only over seconds of load, so trials cannot alternate in blocks. `ab` confirms the winner.
"""

import math
import time
from collections.abc import Callable, Collection
from typing import Self

from runner import kinds
from runner.analysis.compare.verdicts import Estimate
from runner.config.plan import Job
from runner.kinds.serve import MAX_RATE, ServeSpec
from runner.result import Section
from runner.result.warning_codes import NO_FIGURE, WarningCode
from runner.spec.attempt import Attempt
from runner.spec.run import RunSpec
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Measure, Progress
from runner.workflows.executor import prepare_folder
from runner.workflows.tune import checks, model_files
from runner.workflows.tune.evaluator import Learned, record_ending
from runner.workflows.tune.race import Race
from runner.workflows.tune.trial import Changes, Limits, Trial

MIN_GAIN = 1.05
BUDGET_SHARE = 0.02
"""A trial's load lasts for this share of the search's budget, if that is shorter than is usual."""
WAIT_SHARE = 0.05
"""Of the limit on p99: the wait for a batch to fill that is tried."""


def moves(spec: RunSpec, on_gpu: bool, cores: int, fixed: Collection[str]) -> list[Changes]:
    """Return the ways to share the cores between instances, and to batch."""
    asked = spec.benchmark
    assert isinstance(asked, ServeSpec)
    counts = [2**power for power in range(cores.bit_length())] + [cores]
    counts = [count for count in counts if count <= 4] if on_gpu else counts[::-1]
    if "threads" in fixed and spec.threads != "auto":
        found: list[Changes] = [{"benchmark.instances": n} for n in counts if n * spec.threads <= cores]
    else:
        found = [{"benchmark.instances": n, "threads": cores // n} for n in dict.fromkeys(counts)]
    sizes = (8, 32, 128) if on_gpu else (4, 16)
    no_wait = {} if "benchmark.max_wait_ms" in fixed else {"benchmark.max_wait_ms": 0.0}
    found += [{"benchmark.max_batch": size} | no_wait for size in (*sizes, 1)]
    if asked.limit_ms:
        batch = {} if asked.max_batch > 1 else {"benchmark.max_batch": sizes[on_gpu]}
        found.append(batch | {"benchmark.max_wait_ms": WAIT_SHARE * asked.limit_ms})
    return found


class LoadEvaluator:
    """Runs each trial whole, and says whether it carries the most so far. It stands in for `Evaluator`."""

    processes_per_trial = 1
    reasons_not_shared: frozenset[str] = frozenset()

    def __init__(
        self, launcher: Launcher, limits: Limits, progress: Callable[[Progress], object], budget_s: float
    ) -> None:
        self._launcher, self.limits, self._progress = launcher, limits, progress
        self._load_s = min(kinds.named("serve").least_run_s, BUDGET_SHARE * budget_s)
        self._first: Trial | None = None
        self._best: Trial | None = None
        self._first_margin = 0.0
        self._starting_warnings: set[WarningCode] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    @property
    def learned(self) -> Learned:
        codes = None if self._starting_warnings is None else sorted(self._starting_warnings)
        return Learned(0.0, Race(Estimate(0.0, self._first_margin)), codes, [])

    def restore(self, job: Job, trial: Trial, won: bool, learned: Learned) -> None:
        codes, self._first_margin = learned.starting_warnings, learned.race.best.standard_error
        self._starting_warnings = None if codes is None else set(codes)
        self._first = self._first or (trial if trial.speedup else None)
        self._best = trial if won else self._best

    def __call__(self, job: Job, trial: Trial, timeout_s: float) -> tuple[WorkerReport, bool]:
        prepare_folder(job)
        task = Measure(
            job.spec.model_copy(update={"budget_s": self._load_s}), job.folder, 0, Attempt(is_trial=True)
        )
        began = time.monotonic()
        report = self._launcher.run(
            task, job.environ, None if math.isinf(timeout_s) else timeout_s, self._progress
        )
        once_s = sum(
            report.section.metrics.get(f"engine/{each}_seconds", 0) for each in ("export", "quantize")
        )
        trial.setup_s = time.monotonic() - began - once_s  # What each of `ab`'s runs of it would take.
        if report.ending.status != "ok":
            record_ending(trial, report.ending)
            return report, False
        if self._starting_warnings is None:
            self._starting_warnings = {warning.code for warning in report.section.warnings}
        checks.record(trial, job.spec, report.section)
        trial.unit, trial.batch_size = None, 1
        trial.peak_memory_mb = job.spec.instances * (trial.peak_memory_mb or 0)
        if reason := checks.why_rejected(
            trial, job.spec, report.section, self.limits, self._starting_warnings
        ):
            trial.verdict = f"rejected: {reason}"
            return report, False
        if won := self._judge(trial, report.section):
            self._best = trial
            model_files.hold(report.section.environment)
        return report, won

    def _judge(self, trial: Trial, section: Section) -> bool:
        codes = {warning.code for warning in section.warnings}
        if not (rate := section.metrics.get(MAX_RATE)):
            trial.has_no_rate = True
            trial.verdict = NO_FIGURE["limit_not_met" if "limit_not_met" in codes else "not_confirmed"]
            return self._best is None
        margin = math.log(section.metrics.get(f"{MAX_RATE}_high", rate) / rate)
        trial.requests_per_s, trial.is_contended = rate, "contended" in codes
        if self._first and self._first.requests_per_s:
            trial.speedup, spread = (
                rate / self._first.requests_per_s,
                math.exp(math.hypot(margin, self._first_margin)),
            )
            trial.interval = trial.speedup / spread, trial.speedup * spread
        else:
            trial.speedup, self._first, self._first_margin = 1.0, trial, margin
        own, best = (
            trial.limit_ratio(self.limits),
            self._best.limit_ratio(self.limits) if self._best else math.inf,
        )
        if max(own, best) > 1:
            within = "within the limits" if self._best else "the start"
            trial.verdict = trial.why_over_limits if own > 1 else within
            return own < best
        won = bool(self._best) and rate > MIN_GAIN * ((self._best and self._best.requests_per_s) or 0)
        trial.verdict = "best so far" if won else "no faster"
        return won

"""Run the worker processes of `tune`'s trials.

The first trial that was timed, normally the default setting, keeps a worker alive. Every later trial
alternates with it, so a speed-up is measured directly and does not depend on which trials won before it.
"""

import math
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple, Self

from runner import kinds
from runner.analysis import paired
from runner.analysis.compare.verdicts import Estimate
from runner.config.plan import Job
from runner.kinds.common.catalogue import declared
from runner.result.paired_accuracy import Fp32Scores
from runner.result.warning_codes import WarningCode
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Ending, Progress
from runner.workers.warm_worker import GPU_IS_EXCLUSIVE, WarmWorker, WorkerEnded
from runner.workflows.executor import prepare_folder
from runner.workflows.paired.alternation import Patience, alternate
from runner.workflows.paired.turns import Turns
from runner.workflows.paired.worker_pair import LoneWorker, WorkerPair
from runner.workflows.tune import checks, model_files, tail
from runner.workflows.tune.race import RACE_S, Race
from runner.workflows.tune.trial import Limits, Trial

FIRST_TRIAL_S = 1.5
WHOLE_PROCESS_STARTS = 3
"""The fewest processes that a trial starts when whole processes alternate: B, A A, B."""


class Learned(NamedTuple):
    """What the evaluator knows after a trial, and would need in order to go on from there."""

    reference_s: float
    race: Race
    starting_warnings: list[WarningCode] | None
    reasons_not_shared: list[str]


class Evaluator:
    """Checks each trial, times it against the first, and says whether it is the best so far."""

    def __init__(
        self,
        launchers: tuple[Launcher, Launcher],
        limits: Limits,
        progress: Callable[[Progress], object],
        deadline: float = math.inf,
        check_winner: Callable[[Job], str | None] | None = None,
    ) -> None:
        """`check_winner` says why a trial that has won must not be kept. It gets the second launcher."""
        self._check_winner = check_winner
        self._launchers, self.limits, self._progress = launchers, limits, progress
        self._patience = Patience(deadline)
        self._reference: WarmWorker | None = None
        self._reference_s = 0.0
        """Its seconds for an item, or for latency for a request."""
        self._best: Trial | None = None
        self._race = Race(Estimate(0.0, 0.0))
        self._fp32_scores: Fp32Scores = {}
        self._starting_warnings: set[WarningCode] | None = None
        self.reasons_not_shared: set[str] = set()
        """Why whole processes alternated in some trials."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._reference:
            self._reference.stop()

    @property
    def processes_per_trial(self) -> int:
        """Return the number of processes that the next trial is known to need."""
        return WHOLE_PROCESS_STARTS if GPU_IS_EXCLUSIVE in self.reasons_not_shared else 1

    @property
    def learned(self) -> Learned:
        codes = None if self._starting_warnings is None else sorted(self._starting_warnings)
        return Learned(self._reference_s, self._race, codes, sorted(self.reasons_not_shared))

    def restore(self, job: Job, trial: Trial, won: bool, learned: Learned) -> None:
        """Take in a trial that an earlier start ran. The first one's worker starts when it is next needed."""
        self._reference_s, self._race, codes, reasons = learned
        self._starting_warnings, self.reasons_not_shared = None if codes is None else set(codes), set(reasons)
        if won:
            self._best = trial
            self._reference = self._reference or WarmWorker(job, self._launchers[0], self._progress)

    def __call__(self, job: Job, trial: Trial, timeout_s: float) -> tuple[WorkerReport, bool]:
        """Run a trial and fill in its fields. Return its worker's report, and whether it is now the best."""
        prepare_folder(job)
        until = time.monotonic() + timeout_s
        launcher = self._launchers[self._reference is not None]
        worker = WarmWorker(
            job, launcher, self._progress, trial=True, setup_limit_s=timeout_s, fp32_scores=self._fp32_scores
        )
        report, won, ending = None, False, Ending("ok")
        try:
            pair = self._start(worker, trial)
            report, worker.trial, worker.setup_limit_s = worker.report, False, None  # A restart only times.
            if reason := self._why_rejected(trial, worker):
                trial.verdict = f"rejected: {reason}"
            elif pair:
                won = self._time_against_first(trial, pair, until)
            else:
                won = self._time_first(trial, worker)
        except WorkerEnded as ended:
            ending = ended.ending
            if ended.worker is not worker and ending.status != "interrupted":
                ending = Ending("failed", f"The worker that it was timed against ended: {ending.error}")
            record_ending(trial, ending)
        finally:
            if won and report:
                model_files.hold(report.section.environment)
            if worker is not self._reference:
                worker.stop()
        if won:
            self._best = trial
        report = report or worker.report
        return WorkerReport(report.pid, report.section, ending), won

    def _start(self, worker: WarmWorker, trial: Trial) -> WorkerPair | None:
        """Start the trial's worker. Return its pair with the reference, if there is one yet."""
        pair = None
        if self._reference:
            known = GPU_IS_EXCLUSIVE if GPU_IS_EXCLUSIVE in self.reasons_not_shared else None
            pair = WorkerPair(self._reference, worker, known)
            if not known:
                pair.ready(0)
        began = time.monotonic()
        if pair:
            pair.start()
            pair.ready(1)
        else:
            worker.start()
        trial.setup_s = time.monotonic() - began
        return pair

    def _why_rejected(self, trial: Trial, worker: WarmWorker) -> str | None:
        spec, section = worker.job.spec, worker.report.section
        if self._starting_warnings is None:
            self._starting_warnings = {warning.code for warning in section.warnings}
        if worker.script:  # Its loss is checked once it has won, since that takes a run of its own.
            return None
        checks.record(trial, spec, section)
        return checks.why_rejected(trial, spec, section, self.limits, self._starting_warnings)

    def _time_first(self, trial: Trial, worker: WarmWorker) -> bool:
        metric = _metric(worker)
        least = worker.job.spec.benchmark.least_steps
        turns = alternate(LoneWorker(worker), metric, FIRST_TRIAL_S, self._patience, min_steps=(least, least))
        self._reference_s = turns.cost(0) * (declared(metric).seconds_per_unit or 1)
        self._record(trial, 1.0, turns, side=0)
        self._measure_tail(trial, worker, may_win=True)
        self._reference = worker
        trial.verdict = "the start"
        if trial.limit_ratio(self.limits) > 1:
            trial.verdict += f"; {trial.why_over_limits}"
        return True

    def _time_pairs(self, trial: Trial, pair: WorkerPair, until: float) -> list[Turns]:
        """Return the turns of one pair of processes. If they may be luck, add fresh pairs up to `until`."""
        worker = pair.workers[1]
        least = (worker.job.spec.benchmark.least_steps,) * 2

        def race() -> Turns:
            return alternate(pair, _metric(worker), RACE_S, self._patience, self._race.is_decided, least)

        found = [race()]
        pair_s = trial.setup_s + found[0].seconds
        while found[0].may_be_luck and len(found) < paired.MIN_PAIRS:
            if (began := time.monotonic()) + pair_s > until:
                break
            pair.stop()
            pair.start()
            found.append(race())
            pair_s = time.monotonic() - began
        return found

    def _time_against_first(self, trial: Trial, pair: WorkerPair, until: float) -> bool:
        assert self._best
        worker, pairs = pair.workers[1], self._time_pairs(trial, pair, until)
        # The search goes by the middle pair, or the slower of two, so that no lucky process leads it.
        turns = sorted(pairs, key=lambda each: each.log_ratio().value)[len(pairs) // 2]
        is_faster, best = self._race.is_won(turns), self._best.limit_ratio(self.limits)
        change = paired.across_pairs([each.log_ratio() for each in pairs])
        self._record(trial, math.exp(-change.value), turns, side=1)
        if len(pairs) == paired.MIN_PAIRS or not pairs[0].may_be_luck:
            margin = change.half_width()
            trial.interval = math.exp(-change.value - margin), math.exp(margin - change.value)
        if self.limits.p99_ms:
            self._measure_tail(trial, pair.ready(1), may_win=is_faster or best > 1)
        own = trial.limit_ratio(self.limits)
        if max(own, best) > 1:
            won, trial.verdict = own < best, trial.why_over_limits if own > 1 else "within the limits"
        else:
            won, trial.verdict = is_faster, "best so far" if is_faster else "no faster"
        if won and self._check_winner:
            worker.stop()
            if reason := self._check_winner(worker.job):
                won, trial.verdict = False, f"rejected: {reason}"
        if not (won or trial.interval):  # A winner's figure will be that of `ab`.
            trial.speedup = trial.step_ms = None
            trial.verdict += "; no time to repeat it, so no figure"
        if pair.why_not_shared:
            self.reasons_not_shared.add(pair.why_not_shared)
            trial.verdict += "; whole processes alternated"
        if won:
            self._race = Race(turns.log_ratio())
        return won

    def _record(self, trial: Trial, speedup: float, turns: Turns, side: int) -> None:
        """Record the trial's speed. Its step time follows from the first trial's, so that the two agree."""
        trial.step_ms = 1000 * self._reference_s / speedup * items_per_step(turns, side)
        trial.speedup, trial.is_contended = speedup, turns.is_contended

    def _measure_tail(self, trial: Trial, worker: WarmWorker, may_win: bool) -> None:
        if self.limits.p99_ms:
            trial.p99_ms, trial.is_tail_unknown = tail.measure(
                LoneWorker(worker), _metric(worker), self.limits.p99_ms, may_win, self._patience
            )


def record_ending(trial: Trial, ending: Ending) -> None:
    trial.status = "skipped" if ending.unsupported else ending.status
    trial.verdict = {"oom": "out of memory", "timeout": "dropped: too slow to start"}.get(
        trial.status, f"{trial.status}: {_in_one_line(ending.error)}"
    )


def items_per_step(turns: Turns, side: int) -> float:
    """Return how many of the items that the metric is the time of, such as images or tokens, make a step."""
    if declared(turns.metric).seconds_per_unit is not None:
        return 1.0
    return statistics.median(reply.step_seconds / reply.seconds for reply in turns.replies(side))


def _metric(worker: WarmWorker) -> str:
    return kinds.block_metrics(worker.job.spec.benchmark.kind)[0]


def _in_one_line(error: str | None) -> str:
    """A script's error goes on with the end of its output, whose last line says most."""
    first, *others = str(error).splitlines() or [""]
    return " ".join([first, *(line.strip(" |") for line in others[-1:])])

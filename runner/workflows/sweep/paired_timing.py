"""Time a sweep's jobs in alternation with one of them, the reference, so that they can be ranked.

In each round the reference gets one fresh worker. Each other job in turn gets a worker beside it, and the two
alternate short blocks of steps. So no more than two jobs are ever in memory.
"""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from runner.config.plan import Job
from runner.result.compare import sequential
from runner.result.compare.verdicts import Estimate
from runner.result.metrics import declared
from runner.result.ranking import MIN_ROUNDS, Round
from runner.runtime.hardware.contention import CONTENDED_SHARE
from runner.workers.launcher import Launcher
from runner.workers.messages import Block, Reply
from runner.workers.warm_worker import BOTH_DO_NOT_FIT, CannotShare, WarmWorker, WorkerEnded

MAX_ROUNDS = 10
NARROW_ENOUGH = 0.02
"""No further round runs once every job's time is known to within this, at 95% confidence."""
MIN_TURNS = 4
"""Each of a pair's workers times at least this many blocks: A B B A, twice."""
BUSY_SHARE, BUSY_S = 0.05, 1.0
"""The machine counts as busy if waiting for it has taken this share of the time, and this long."""
FILLED = 0.9
"""The share of its time that a round is planned to fill, which leaves room for a slow set-up."""
LONG_BLOCK_S = 0.1
"""Blocks are this long where there is time, because each one starts with cold caches."""
MAX_WAIT_S = 10.0
"""If other work keeps the CPU busy for this long without a break, no pair waits for quiet any more."""
BLOCKS_ALONE = 5


class Allowance(NamedTuple):
    """The seconds that timing one group of jobs may take. The first round runs even if it takes longer."""

    planned_s: float
    """On a quiet machine."""
    most_s: float
    """If other work takes the CPU, so that pairs have to wait for it to end."""


class PairedTiming:
    """Runs the rounds for one metric. It raises WorkerEnded if a job fails or the user interrupts."""

    def __init__(
        self,
        metric: str,
        jobs: Sequence[Job],
        reference: int,
        launchers: tuple[Launcher, Launcher],
        allowance: Allowance,
        show: Callable[[str], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._metric, self._jobs, self._reference, self._launchers = metric, jobs, reference, launchers
        self._allowance, self._show, self._clock = allowance, show, clock
        self._waited_s, self._can_wait, self._deadline = 0.0, True, math.inf
        self.rounds: list[Round] = []
        self.not_shared: dict[int, str] = {}
        """The jobs that cannot be on the device with the reference, and why."""
        self.contended_pairs = 0
        """The pairs that had too few quiet blocks, so that all their blocks were used."""

    def run(self) -> None:
        began, (planned_s, most_s) = self._clock(), self._allowance
        self._deadline = began + most_s
        while len(self.rounds) < MAX_ROUNDS:
            all_quiet = self.rounds and not self.contended_pairs
            row = self._round()
            if all_quiet and self.contended_pairs:  # It would only spoil the quiet rounds before it.
                self.contended_pairs = 0
                return
            self.rounds.append(row)
            done, spent = len(self.rounds), self._clock() - began
            # Whole processes and a busy machine are noisy in ways that only further rounds can measure.
            if done < MIN_ROUNDS and self.not_shared:
                continue
            is_busy = self._waited_s > max(BUSY_SHARE * spent, BUSY_S)
            if spent + spent / done > (most_s if is_busy else planned_s) or self._is_narrow_enough():
                return

    def _is_narrow_enough(self) -> bool:
        by_job = zip(*([each.value for each in row] for row in self.rounds), strict=True)
        return len(self.rounds) >= MIN_ROUNDS and all(
            Estimate.of_mean(job).half_width() < NARROW_ENOUGH for job in by_job
        )

    def _round(self) -> Round:
        reference = self._worker(self._reference)
        others = [index for index in range(len(self._jobs)) if index != self._reference]
        row = [Estimate(0.0, 0.0)] * len(self._jobs)
        try:
            for index in others[:: -1 if len(self.rounds) % 2 else 1]:
                self._show(f"ranking, round {len(self.rounds) + 1} | {self._jobs[index].name}")
                row[index] = self._time_against(reference, index)
        finally:
            reference.stop()
        return row

    def _worker(self, index: int) -> WarmWorker:
        launcher = self._launchers[index != self._reference]
        return WarmWorker(self._jobs[index], launcher, lambda state: None, only=self._metric)

    def _time_against(self, reference: WarmWorker, index: int) -> Estimate:
        worker = self._worker(index)
        try:
            if index not in self.not_shared:
                _ensure_running(reference)
                try:
                    began = self._clock()
                    worker.start_beside(reference, worker.job.spec.timeout_s)
                    return self._alternate_blocks(
                        reference, worker, self._pair_seconds(self._clock() - began)
                    )
                except CannotShare as cause:
                    self.not_shared[index] = str(cause)
                except WorkerEnded as ended:
                    if ended.ending.status != "oom":
                        raise
                    self.not_shared[index] = BOTH_DO_NOT_FIT
                worker.stop()
            return self._alternate_processes(reference, worker)
        finally:
            worker.stop()

    def _pair_seconds(self, setup_s: float) -> float:
        """Return how long to time a pair. Processes differ, so many short rounds beat a few long ones."""
        share, least = self._allowance.planned_s / len(self._jobs), setup_s / 2
        rounds = min(max(int(share / (setup_s + least)), 1), MAX_ROUNDS)
        return max(FILLED * share / rounds - setup_s, least)

    def _alternate_blocks(self, reference: WarmWorker, worker: WarmWorker, wanted_s: float) -> Estimate:
        """Alternate until there are enough blocks during which no other process wanted the CPU."""
        workers, began = (reference, worker), self._clock()
        turns: list[tuple[float, float]] = []
        quiet: list[tuple[float, float]] = []
        # Blocks of equal length meet the same share of any interruptions.
        block = Block(
            self._metric,
            max(min(wanted_s / (2 * MIN_TURNS), LONG_BLOCK_S), *(each.step_seconds for each in workers)),
        )
        quiet_s, last_quiet, waited_before = 0.0, began, self._waited_s
        while True:
            started = self._clock()
            replies = {side: workers[side].time(block) for side in sequential.side_order(len(turns))}
            turns.append((replies[0].seconds, replies[1].seconds))
            now = self._clock()
            if all(reply.contended_share < CONTENDED_SHARE for reply in replies.values()):
                quiet.append(turns[-1])
                quiet_s, last_quiet = quiet_s + now - started, now
            self._waited_s = waited_before + now - began - quiet_s
            self._can_wait &= now - last_quiet < MAX_WAIT_S and now < self._deadline
            if len(quiet) >= MIN_TURNS and quiet_s >= wanted_s:
                return _log_ratio(self._metric, quiet)
            if not self._can_wait and len(turns) >= MIN_TURNS and now - began >= wanted_s:
                self.contended_pairs += len(quiet) < MIN_TURNS
                return _log_ratio(self._metric, quiet if len(quiet) >= MIN_TURNS else turns)

    def _alternate_processes(self, reference: WarmWorker, worker: WarmWorker) -> Estimate:
        """Time the reference, the job and the reference again, with one process on the device at a time."""

        def alone(one: WarmWorker, other: WarmWorker) -> float:
            other.stop()
            _ensure_running(one)
            return math.log(_typical([one.time(Block(self._metric)) for _ in range(BLOCKS_ALONE)]))

        before, own, after = alone(reference, worker), alone(worker, reference), alone(reference, worker)
        return Estimate(own - (before + after) / 2, abs(after - before) / 2)


def _ensure_running(worker: WarmWorker) -> None:
    if not worker.running:
        worker.start(worker.job.spec.timeout_s)


def _typical(replies: list[Reply]) -> float:
    quiet = [reply for reply in replies if reply.contended_share < CONTENDED_SHARE]
    return statistics.median(reply.seconds for reply in quiet or replies)


def _log_ratio(metric: str, turns: list[tuple[float, float]]) -> Estimate:
    """Estimate the log of the job's time over the reference's, from each turn's two times."""
    reference, job = np.array(turns).T
    if declared(metric).is_median:
        ratios = np.log(job / reference)
        spread = float(np.subtract(*np.percentile(ratios, [84, 16]))) / 2
        return Estimate(float(np.median(ratios)), 1.25 * spread / math.sqrt(len(turns)))
    # A throughput counts a job's own stalls, so compare the totals.
    error = Estimate.of_mean((job / job.mean() - reference / reference.mean()).tolist()).standard_error
    return Estimate(math.log(job.sum() / reference.sum()), error)

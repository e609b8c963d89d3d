"""Time a sweep's jobs in alternation with one of them, the reference, and decide when that is enough.

In each round the reference gets one fresh worker. Each other job in turn gets a worker beside it, and the two
alternate short blocks of steps. So no more than two jobs are ever in memory.
"""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from runner.analysis.compare.verdicts import Estimate
from runner.analysis.paired import MIN_PAIRS
from runner.analysis.paired_figure import PairedFigure
from runner.analysis.ranking import Round
from runner.config.plan import Job
from runner.kinds.common.catalogue import declared
from runner.result.quantiles import Z_95
from runner.workers.launcher import Launcher
from runner.workers.warm_worker import WarmWorker
from runner.workflows.paired.alternation import Patience, alternate
from runner.workflows.paired.turns import Turns
from runner.workflows.paired.worker_pair import WorkerPair
from runner.workflows.resuming.journal import Journal
from runner.workflows.sweep.demands import Demands, reference

MAX_ROUNDS = 10
NARROW_ENOUGH = 0.02
"""No further round runs once every job's time is known to within this, at 95% confidence."""
BUSY_SHARE, BUSY_S = 0.25, 1.0
"""The machine counts as busy if waiting for it has taken this share of the time, and this long."""
FILLED = 0.9
"""The share of its time that a round is planned to fill, which leaves room for a slow set-up."""


class Allowance(NamedTuple):
    """The seconds that timing one group of jobs may take. The first round runs even if it takes longer."""

    planned_s: float
    """On a quiet machine."""
    most_s: float
    """If other work takes the CPU, so that pairs have to wait for it to end."""


class SavedRound(NamedTuple):
    """A finished round, in its ranking's journal."""

    turns: dict[int, Turns]
    not_shared: dict[int, str]
    spent_s: float


class PairedTiming:
    """Runs the rounds for one metric. It raises WorkerEnded if a job fails or the user interrupts."""

    def __init__(
        self,
        metric: str,
        jobs: Sequence[Job],
        demands: Sequence[Demands],
        launchers: tuple[Launcher, Launcher],
        allowance: Allowance,
        show: Callable[[str], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._metric, self._jobs, self._demands, self._launchers = metric, jobs, demands, launchers
        self._reference = reference(list(demands))
        self._allowance, self._show, self._clock = allowance, show, clock
        self._patience = Patience(clock() + allowance.most_s, clock)
        self._turns: list[dict[int, Turns]] = []
        """For each round, by job: its turns with the reference, which is their first side."""
        self.not_shared: dict[int, str] = {}
        """The jobs that cannot be on the device with the reference, and why."""

    def run(self, journal: Journal[SavedRound] | None = None) -> None:
        began = self._clock()
        if earlier := journal and journal.earlier:
            self._turns, self.not_shared = [each.turns for each in earlier], earlier[-1].not_shared
            began -= earlier[-1].spent_s
        while not (self._turns and self._is_enough(self._clock() - began)):
            self._turns.append(self._round())
            if journal:
                journal.add(SavedRound(self._turns[-1], self.not_shared, self._clock() - began))

    def _is_enough(self, spent_s: float) -> bool:
        done, (planned_s, most_s) = len(self._turns), self._allowance
        # Whole processes, page faults and a busy machine are noisy in ways that only more rounds can measure.
        may_be_luck = any(turns.may_be_luck for row in self._turns for turns in row.values())
        if done < MIN_PAIRS and (self.not_shared or may_be_luck):
            return False
        is_busy = self._patience.waited_s > max(BUSY_SHARE * spent_s, BUSY_S)
        has_room = spent_s + spent_s / done <= (most_s if is_busy else planned_s)
        return done >= MAX_ROUNDS or not has_room or self._is_narrow_enough()

    @property
    def _counted(self) -> list[dict[int, Turns]]:
        """The rounds that other work did not disturb, if there are any."""
        quiet = [row for row in self._turns if not any(turns.is_contended for turns in row.values())]
        return quiet or self._turns

    @property
    def is_contended(self) -> bool:
        return any(turns.is_contended for row in self._counted for turns in row.values())

    @property
    def rounds(self) -> list[Round]:
        """For each round, the log of each job's time over that of the reference's full batches."""
        found: list[Round] = []
        for row in self._counted:
            ratios = [
                row[job].log_ratio() if job in row else Estimate(0.0, 0.0) for job in range(len(self._jobs))
            ]
            offsets = (math.log(each.partial_batch) for each in self._demands)
            found.append(
                [replace(r, value=r.value + offset) for r, offset in zip(ratios, offsets, strict=True)]
            )
        return found

    def figures(self) -> list[PairedFigure]:
        """Return each job's figure: the reference's over all its blocks, times the job's ratio to it."""
        counted, cost = self._counted, declared(self._metric).as_cost
        every = [turns for row in counted for turns in row.values()]
        quiet = [turns for turns in every if not turns.is_contended]
        level = statistics.geometric_mean(turns.cost(0) for turns in quiet or every)
        found = []
        for job, ratios in enumerate(zip(*self.rounds, strict=True)):
            side, own = (0, every) if job == self._reference else (1, [row[job] for row in counted])
            values = [each.value for each in ratios]
            main = level * math.exp(statistics.fmean(values))
            figures = {self._metric: cost(main)}
            for name in own[0].metrics(side):
                part = statistics.geometric_mean(turns.cost(side, name) / turns.cost(side) for turns in own)
                figures[name] = declared(name).as_cost(main * part)
            within = statistics.fmean(each.standard_error**2 for each in ratios)
            variance = max(within, statistics.variance(values) if len(values) > 1 else 0.0)
            wait_share = statistics.fmean(turns.wait_share(side) for turns in own)
            margin = Z_95 * math.sqrt(variance / len(values))
            found.append(PairedFigure(figures, margin, wait_share, self._demands[job].partial_batch))
        return found

    def _is_narrow_enough(self) -> bool:
        by_job = zip(*([each.value for each in row] for row in self.rounds), strict=True)
        return len(self._counted) >= MIN_PAIRS and all(
            Estimate.of_mean(job).half_width() < NARROW_ENOUGH for job in by_job
        )

    def _round(self) -> dict[int, Turns]:
        first, row = self._worker(self._reference), {}
        others = [index for index in range(len(self._jobs)) if index != self._reference]
        try:
            for index in reversed(others) if len(self._turns) % 2 else others:
                self._show(f"ranking, round {len(self._turns) + 1} | {self._jobs[index].name}")
                row[index] = self._time_against(first, index)
        finally:
            first.stop()
        return row

    def _worker(self, index: int) -> WarmWorker:
        launcher = self._launchers[index != self._reference]
        return WarmWorker(self._jobs[index], launcher, lambda state: None, only=self._metric)

    def _time_against(self, first: WarmWorker, index: int) -> Turns:
        worker = self._worker(index)
        pair = WorkerPair(first, worker, self.not_shared.get(index))
        try:
            pair.ready(0)
            began = self._clock()
            pair.start()
            planned_s = self._pair_seconds(self._clock() - began)
            a, b = self._demands[self._reference], self._demands[index]
            least = (a.min_steps, b.min_steps), max(a.least_block_s, b.least_block_s)
            return alternate(pair, self._metric, planned_s, self._patience, None, *least)
        finally:
            worker.stop()
            if pair.why_not_shared:
                self.not_shared[index] = pair.why_not_shared

    def _pair_seconds(self, setup_s: float) -> float:
        """Return how long to time a pair. Processes differ, so many short rounds beat a few long ones."""
        share, least = self._allowance.planned_s / len(self._jobs), setup_s / 2
        rounds = min(max(int(share / (setup_s + least)), 1), MAX_ROUNDS) if setup_s else MAX_ROUNDS
        return max(FILLED * share / rounds - setup_s, least)

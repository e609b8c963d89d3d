"""Measure one pair of fresh processes for `ab`: in alternating blocks, or as two whole runs."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from runner import kinds
from runner.analysis.compare import watched
from runner.analysis.compare.timings import SMALLEST, timings
from runner.analysis.paired import MIN_PAIRS, Blocks, typical_cost
from runner.config.plan import Job
from runner.kinds.common.catalogue import declared
from runner.result import accuracy
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Ending, Measure, Progress
from runner.workers.warm_worker import WarmWorker, WorkerEnded
from runner.workflows.ab.stopping import TARGET_PAIRS, Stopping
from runner.workflows.assemble import assemble, now
from runner.workflows.batches.fitting import BatchFitter, Fitted
from runner.workflows.paired.alternation import Patience, alternate
from runner.workflows.paired.turns import Turns
from runner.workflows.paired.worker_pair import WorkerPair

SIDES = "AB"
SCORING_SHARE, ASKED_SCORING_SHARE = 0.05, 0.4
"""The share of the budget for scoring labelled images: to notice a change, or to give a verdict on one."""


class SideEnded(Exception):
    """The worker of one side failed or was interrupted. `side` is 0 for A and 1 for B."""

    def __init__(self, side: int, ending: Ending) -> None:
        self.side, self.ending = side, ending


@dataclass
class Pair:
    """The times and the worker reports from one pair of processes."""

    blocks: dict[str, tuple[Blocks, Blocks]] = field(default_factory=dict)
    """By metric: the blocks of side A, and those of side B."""
    requests: dict[str, tuple[list[float], list[float]]] = field(default_factory=dict)
    """By the name of the samples that percentiles come from: the seconds of each request on each side."""
    reports: dict[int, WorkerReport] = field(default_factory=dict)
    is_contended: bool = False
    why_not_shared: str | None = None
    changes_with_time: bool = False

    def add_turns(self, turns: Turns) -> None:
        shared = (name for name in turns.metrics(0) if name in turns.metrics(1))  # Units may differ.
        self.blocks |= {name: (turns.blocks(0, name), turns.blocks(1, name)) for name in shared}
        a, b = ([each for reply in turns.replies(side) for each in reply.requests] for side in (0, 1))
        if a and b:
            self.requests[turns.metric.partition("/")[0]] = a, b
        self.is_contended |= turns.is_contended
        self.changes_with_time |= not turns.is_contended and turns.changes_with_time()

    def add_values(self, metric: str, a: float, b: float) -> None:
        costs = [declared(metric).as_cost(max(value, SMALLEST)) for value in (a, b)]
        self.blocks[metric] = Blocks.single(costs[0]), Blocks.single(costs[1])


@dataclass(frozen=True)
class PairRunner:
    """Starts and times pairs of processes for the two jobs that `ab` compares."""

    jobs: tuple[Job, Job]
    launchers: tuple[Launcher, Launcher]
    progress: Callable[[Progress], object]
    asked: tuple[str, ...] = ()
    """The metrics named with `--metric`."""
    scores: bool = True
    """Whether to measure the accuracy too, if the data has labels."""
    least_steps: int = 0
    """The steps that each side must time in a pair, if that is more than its benchmark asks for."""

    def _launcher(self, side: int, number: int) -> Launcher:
        # Workers inherit their fork server's memory layout, so the sides swap servers every two pairs.
        swap = self.jobs[0].environ == self.jobs[1].environ and number // 2 % 2
        return self.launchers[side ^ bool(swap)]

    def run_blocks(
        self, number: int, stopping: Stopping, patience: Patience, why_not_shared: str | None, is_long: bool
    ) -> Pair:
        a, b = (
            WarmWorker(job, self._launcher(side, number), self.progress) for side, job in enumerate(self.jobs)
        )
        workers, pair, began = WorkerPair(a, b, why_not_shared), Pair(), time.monotonic()
        metrics_a, metrics_b = (kinds.block_metrics(job.spec.benchmark.kind) for job in self.jobs)
        metrics = [metric for metric in metrics_a if metric in metrics_b]
        least = max(self.least_steps, *(job.spec.benchmark.least_steps for job in self.jobs))
        try:
            workers.start(first=number % 2)
            self.progress(Progress("alternating", 0, None))
            planned_s = stopping.pair_seconds(time.monotonic() - began, is_long) / len(metrics)
            for metric in metrics:
                pair.add_turns(alternate(workers, metric, planned_s, patience, min_steps=(least, least)))
            if number == 0 and self.scores:
                self._score(workers, pair, stopping)
            for side, worker in enumerate(workers.workers):
                if worker.running:
                    worker.finish()
                pair.reports[side] = worker.report
        except WorkerEnded as ended:
            raise SideEnded(int(ended.worker is b), ended.ending) from None
        finally:
            workers.stop()
        pair.why_not_shared = workers.why_not_shared
        self._add_other_metrics(pair)
        return pair

    def _score(self, workers: WorkerPair, pair: Pair, stopping: Stopping) -> None:
        """Have both sides score the same images, or tokens. For latency, only a side in int8 does."""
        if all(job.spec.benchmark.generates for job in self.jobs):
            for side in (0, 1):
                workers.ready(side).score(0)
        scored = (kind.block_metric for kind in kinds.every().values() if kind.scores)
        if not (metric := next((name for name in scored if name in pair.blocks), None)):
            return
        if all(job.spec.dataset.kind == "synthetic" and not job.spec.quantize for job in self.jobs):
            return
        is_asked = not set(self.asked).isdisjoint(accuracy.METRICS)
        seconds = ASKED_SCORING_SHARE * stopping.most_s if is_asked else SCORING_SHARE * stopping.budget_s
        cost = sum(typical_cost(metric, side) for side in pair.blocks[metric])
        image_s = cost * (declared(metric).seconds_per_unit or 1)
        for side in (0, 1):
            workers.ready(side).score(math.ceil(seconds / image_s))

    def _add_other_metrics(self, pair: Pair) -> None:
        """Add each process's one value of the metrics that were asked for, or that may need a mention."""
        for name in (*self.asked, *watched.unasked(self.asked)):
            a, b = (pair.reports[side].section.metrics.get(name) for side in (0, 1))
            if name not in (*pair.blocks, *accuracy.METRICS) and a is not None and b is not None:
                pair.add_values(name, a, b)

    @cached_property
    def _fitters(self) -> list[BatchFitter]:
        return [BatchFitter(job) for job in self.jobs]

    @property
    def fitted(self) -> list[Fitted]:
        return [each.fitted for each in self._fitters]

    def keep_batches(self, fitted: list[Fitted]) -> None:
        """Have whole runs use the batches of those that an earlier start measured."""
        self._fitters[:] = map(BatchFitter, self.jobs, fitted)

    def run_whole(self, number: int, stopping: Stopping) -> Pair:
        """Run each side's whole benchmark, for what blocks of one step cannot measure."""
        least_s = min(kinds.of(self.jobs[0].spec).least_run_s, stopping.budget_s / (2 * MIN_PAIRS))
        pair, phase_s = Pair(), max(stopping.budget_s / TARGET_PAIRS / 2, least_s)
        for side in (number % 2, 1 - number % 2):
            job = self.jobs[side]
            task = Measure(job.spec.model_copy(update={"budget_s": phase_s}), job.folder)
            report = self._fitters[side].run(self._launcher(side, number), task, self.progress)
            if report.ending.status != "ok":
                raise SideEnded(side, report.ending)
            pair.reports[side] = report
            pair.is_contended |= any(warning.code == "contended" for warning in report.section.warnings)
        a, b = (timings(assemble(self.jobs[side], None, now(), [pair.reports[side]])) for side in (0, 1))
        for metric in (name for name in a if name in b):
            pair.add_values(metric, a[metric].value, b[metric].value)
        first, second = (pair.reports[side].section.samples for side in (0, 1))
        for name in first.keys() & second.keys():
            on_a, on_b = (side[name].without(wait=True, post=True).seconds for side in (first, second))
            pair.requests[name] = on_a, on_b
        self._add_other_metrics(pair)
        return pair

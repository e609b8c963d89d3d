"""Measure one pair of fresh processes, A and B: in alternating short blocks, or one after the other."""

import itertools
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from runner.config.plan import Job
from runner.result import accuracy
from runner.result.compare import sequential, watched
from runner.result.compare.timings import SMALLEST, timings
from runner.result.metrics import PERCENTILES, declared, timed_in_blocks
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher
from runner.workers.messages import Block, Ending, Measure, Progress
from runner.workers.warm_worker import BOTH_DO_NOT_FIT, CannotShare, WarmWorker, WorkerEnded
from runner.workflows.assemble import assemble, now
from runner.workflows.batch_fitting import BatchFitter

SIDES = "AB"
TEST, LATENCY = "test/samples_per_s", "latency/median_ms"
SCORING_SHARE, ASKED_SCORING_SHARE = 0.05, 0.4
"""The share of the budget for scoring labelled images: to notice a change, or to give a verdict on one."""


class SideEnded(Exception):
    """The worker of one side failed or was interrupted. `side` is 0 for A and 1 for B."""

    def __init__(self, side: int, ending: Ending) -> None:
        self.side, self.ending = side, ending


@dataclass
class Pair:
    """The times and the worker reports from one pair of processes."""

    times: dict[str, sequential.BlockTimes] = field(default_factory=dict)
    """By metric: each block's time on side A, and on side B."""
    reports: dict[int, WorkerReport] = field(default_factory=dict)

    def add(self, metric: str, side: int, seconds: float) -> None:
        self.times.setdefault(metric, ([], []))[side].append(seconds)


@dataclass(frozen=True)
class PairRunner:
    """Starts and times pairs of processes for the two jobs that `ab` compares."""

    jobs: tuple[Job, Job]
    launchers: tuple[Launcher, Launcher]
    progress: Callable[[Progress], object]
    asked: tuple[str, ...] = ()
    """The metrics named with `--metric`."""

    def _launcher(self, side: int, number: int) -> Launcher:
        # Workers inherit their fork server's memory layout, so the sides swap servers every two pairs.
        swap = self.jobs[0].environ == self.jobs[1].environ and number // 2 % 2
        return self.launchers[side ^ bool(swap)]

    def run_blocks(self, number: int, budget_s: float) -> Pair:
        """Time both sides in alternating blocks. Raise CannotShare if they cannot share the device."""
        workers = [
            WarmWorker(job, self._launcher(side, number), self.progress) for side, job in enumerate(self.jobs)
        ]
        try:
            return self._alternate(workers, number, budget_s)
        except WorkerEnded as ended:
            if ended.ending.status == "oom":
                raise CannotShare(BOTH_DO_NOT_FIT) from None
            raise SideEnded(int(ended.worker is workers[1]), ended.ending) from None
        finally:
            for worker in workers:
                worker.stop()

    def _alternate(self, workers: list[WarmWorker], number: int, budget_s: float) -> Pair:
        pair, began = Pair(), time.monotonic()
        requests: list[list[float]] = [[], []]
        metrics_a, metrics_b = (timed_in_blocks(job.spec.benchmark.kind) for job in self.jobs)
        metrics = [metric for metric in metrics_a if metric in metrics_b]
        first, second = (workers[side] for side in sequential.side_order(number))
        first.start(first.job.spec.timeout_s)
        second.start_beside(first, second.job.spec.timeout_s)
        self.progress(Progress("alternating", 0, None))
        seconds_per_metric = sequential.timing_seconds(budget_s, time.monotonic() - began) / len(metrics)
        for metric in metrics:
            deadline = time.monotonic() + seconds_per_metric
            for round_number in itertools.count(number):
                for side in sequential.side_order(round_number):
                    reply = workers[side].time(Block(metric))
                    for name, seconds in (reply.other_seconds | {metric: reply.seconds}).items():
                        pair.add(name, side, declared(name).cost_of(seconds))
                    requests[side] += reply.requests
                if (round_number - number) % 2 and time.monotonic() > deadline:
                    break
        pair.times = {name: times for name, times in pair.times.items() if all(times)}  # Units may differ.
        if number == 0 and TEST in pair.times:
            is_asked = not set(self.asked).isdisjoint(accuracy.METRICS)
            seconds = budget_s * (ASKED_SCORING_SHARE if is_asked else SCORING_SHARE)
            for worker in workers:  # Both score the same images.
                worker.score(math.ceil(seconds / sum(map(statistics.median, pair.times[TEST]))))
        elif number == 0 and LATENCY in pair.times:  # A side in int8 scores itself against fp32.
            request_s = sum(map(statistics.median, pair.times[LATENCY])) / 1000
            for worker in workers:
                worker.score(math.ceil(budget_s * SCORING_SHARE / request_s))
        for side, worker in enumerate(workers):
            worker.finish()
            pair.reports[side] = worker.report
            for name, rank in PERCENTILES.items() if requests[side] else ():
                worker.report.section.metrics[name] = 1000 * float(np.percentile(requests[side], rank))
        self._add_other_metrics(pair)
        return pair

    def _add_other_metrics(self, pair: Pair) -> None:
        """Add each process's one value of the metrics that were asked for, or that may need a mention."""
        for name in (*self.asked, *watched.unasked(self.asked)):
            values = [pair.reports[side].section.metrics.get(name) for side in (0, 1)]
            if name not in (*pair.times, *accuracy.METRICS) and None not in values:
                for side, value in enumerate(values):
                    pair.add(name, side, declared(name).as_cost(max(value or 0, SMALLEST)))

    @cached_property
    def _fitters(self) -> list[BatchFitter]:
        return [BatchFitter(job) for job in self.jobs]

    def run_whole_processes(self, number: int, budget_s: float) -> Pair:
        pair, phase_s = Pair(), budget_s / sequential.TARGET_PAIRS / 2
        timings_by_side = {}
        for side in sequential.side_order(number):
            job = self.jobs[side]
            task = Measure(job.spec.model_copy(update={"budget_s": phase_s}), job.folder)
            report = self._fitters[side].run(self._launcher(side, number), task, self.progress)
            if report.ending.status != "ok":
                raise SideEnded(side, report.ending)
            pair.reports[side] = report
            timings_by_side[side] = timings(assemble(job, None, now(), [report]))
        for metric in (name for name in timings_by_side[0] if name in timings_by_side[1]):
            for side in timings_by_side:
                pair.add(metric, side, declared(metric).as_cost(timings_by_side[side][metric].value))
        self._add_other_metrics(pair)
        return pair

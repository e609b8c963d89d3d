"""One fresh pair of processes: side by side in short blocks, or one whole process after the other."""

import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from runner.assemble import assemble, now
from runner.batch_fitting import BatchFitter
from runner.comparing import sequential
from runner.comparing.timings import timings
from runner.comparing.verdicts import as_time
from runner.isolation.handle import Report
from runner.isolation.launch import Launcher
from runner.isolation.warm import NOT_BOTH, CannotShare, WarmWorker, WorkerEnded
from runner.messages import STANDING, Ending, Measure, Progress
from runner.plan import Job

SIDES = "AB"


class Stopped(Exception):
    """A worker ended before its time."""

    def __init__(self, side: int, ending: Ending) -> None:
        self.side, self.ending = side, ending


@dataclass
class Pair:
    times: dict[str, sequential.Blocks] = field(default_factory=dict)
    """By metric: each block's time on side A, and on side B."""
    reports: dict[int, Report] = field(default_factory=dict)

    def add(self, metric: str, side: int, seconds: float) -> None:
        self.times.setdefault(metric, ([], []))[side].append(seconds)


@dataclass(frozen=True)
class Arena:
    jobs: tuple[Job, Job]
    launchers: tuple[Launcher, Launcher]
    progress: Callable[[Progress], object]

    def _launcher(self, side: int, number: int) -> Launcher:
        # A fork server hands its memory layout to its workers, so the sides take turns with each.
        swap = self.jobs[0].environ == self.jobs[1].environ and number // 2 % 2
        return self.launchers[side ^ bool(swap)]

    def in_blocks(self, number: int, budget_s: float) -> Pair:
        """Raises CannotShare if the two cannot be on the device at once."""
        workers = [
            WarmWorker(job, self._launcher(side, number), self.progress) for side, job in enumerate(self.jobs)
        ]
        try:
            return self._alternate(workers, number, budget_s)
        except WorkerEnded as ended:
            if ended.ending.status == "oom":
                raise CannotShare(NOT_BOTH) from None
            raise Stopped(int(ended.worker is workers[1]), ended.ending) from None
        finally:
            for worker in workers:
                worker.stop()

    def _alternate(self, workers: list[WarmWorker], number: int, budget_s: float) -> Pair:
        pair, began = Pair(), time.monotonic()
        ours, theirs = (STANDING[job.spec.benchmark.kind] for job in self.jobs)
        metrics = [metric for metric in ours if metric in theirs]
        first, second = (workers[side] for side in sequential.order(number))
        first.start(first.job.spec.timeout_s)
        second.start_beside(first, second.job.spec.timeout_s)
        self.progress(Progress("alternating", 0, None))
        share = sequential.timing_seconds(budget_s, time.monotonic() - began) / len(metrics)
        for metric in metrics:
            deadline = time.monotonic() + share
            for round_number in itertools.count(number):
                for side in sequential.order(round_number):
                    seconds = workers[side].block(metric)
                    pair.add(metric, side, 1000 * seconds if metric.endswith("_ms") else seconds)
                if (round_number - number) % 2 and time.monotonic() > deadline:
                    break
        for side, worker in enumerate(workers):
            worker.finish()
            pair.reports[side] = worker.report
        return pair

    @cached_property
    def _fitters(self) -> list[BatchFitter]:
        return [BatchFitter(job) for job in self.jobs]

    def in_turn(self, number: int, budget_s: float) -> Pair:
        pair, phase_s = Pair(), budget_s / sequential.AIMED_PAIRS / 2
        found = {}
        for side in sequential.order(number):
            job = self.jobs[side]
            order = Measure(job.spec.model_copy(update={"budget_s": phase_s}), job.folder)
            report = self._fitters[side].run(self._launcher(side, number), order, self.progress)
            if report.ending.status != "ok":
                raise Stopped(side, report.ending)
            pair.reports[side] = report
            found[side] = timings(assemble(job, None, now(), [report]))
        for metric in (name for name in found[0] if name in found[1]):
            for side in found:
                pair.add(metric, side, as_time(metric, found[side][metric].value))
        return pair

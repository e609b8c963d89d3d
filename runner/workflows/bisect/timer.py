"""Measure two commits against each other with the pairs of `ab`, or take the figures from the journal."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from runner.analysis import paired
from runner.analysis.compare import accuracies
from runner.analysis.compare.verdicts import ALPHA
from runner.config.plan import Job
from runner.kinds.common.catalogue import declared
from runner.refs.revisions import Commit
from runner.result import Result, Section, accuracy
from runner.result.quantiles import Z_95
from runner.workers.messages import Ending
from runner.workflows.ab import findings, series
from runner.workflows.ab.pairs import Pair, PairRunner, SideEnded
from runner.workflows.ab.session import Session
from runner.workflows.ab.stopping import TARGET_PAIRS, Stopping
from runner.workflows.assemble import assemble, now
from runner.workflows.bisect.search import DoesNotRun, Reading
from runner.workflows.paired.alternation import Patience
from runner.workflows.resuming.journal import Journal

PAIRS_LIKE_AB = 20
"""A pair is as long as in an `ab` with the budget divided by this."""
PILOT_PAIRS = 4
REQUESTS_BEYOND = 4
"""A pair times enough requests for this many to lie beyond a percentile."""


class Interrupted(Exception):
    """The user has stopped the search."""


@dataclass(frozen=True)
class PairLength(Stopping):
    """Processes differ, so many short pairs tell more than a few long ones."""

    def pair_seconds(self, setup_s: float, is_long: bool) -> float:
        return max(self.budget_s / TARGET_PAIRS - setup_s, setup_s / 2)


@dataclass(frozen=True)
class SavedReadings:
    """A finished pair, in the journal of `bisect`."""

    first: int
    last: int
    seconds: float
    by_metric: dict[str, Reading] = field(default_factory=dict)
    failure: tuple[int, str] | None = None
    """The position of the commit that did not run, and why."""
    described: Section | None = None
    """In the first pair: what the later commit ran on, with the caveats as its notes."""


class PairTimer:
    """The search decides only from what this returns, so a resumed one asks for the same pairs again."""

    def __init__(
        self,
        job: Job,
        commits: Sequence[Commit],
        asked: tuple[str, ...],
        budget_s: float,
        session: Session,
        journal: Journal[SavedReadings],
    ) -> None:
        self._job, self._commits, self._asked = job, commits, asked
        self._session, self._journal = session, journal
        self._length = PairLength(budget_s / PAIRS_LIKE_AB, 0.0)
        self._earlier: dict[tuple[int, int], deque[SavedReadings]] = defaultdict(deque)
        for each in journal.earlier:
            self._earlier[each.first, each.last].append(each)
        self._why_not_shared: str | None = None
        self.spent_s, self.pairs = 0.0, 0
        self.metric = ""
        self.described = Section()
        self._unused: SavedReadings | None = None

    def job_at(self, position: int) -> Job:
        revision = self._job.spec.revision
        assert revision
        commit = self._commits[position].hash
        return replace(self._job, spec=self._job.spec.at(revision._replace(commit=commit, ref=commit[:10])))

    def choose_metric(self) -> list[str]:
        """Follow the metric that has changed most clearly over the whole history. Return the others."""
        ends = 0, len(self._commits) - 1
        pilots = [self._next(*ends)]
        metrics = list(pilots[0].by_metric)
        if len(metrics) == 1:
            self.metric, self._unused = metrics[0], pilots[0]
            return []
        pilots += [self._next(*ends) for _ in range(PILOT_PAIRS - 1)]
        ratios = {name: [each.by_metric[name].log_ratio for each in pilots] for name in metrics}
        self.metric = max(metrics, key=lambda name: abs(np.mean(ratios[name])) - np.std(ratios[name]) / 2)
        return [name for name in metrics if name != self.metric]

    def measure(self, first: int, last: int) -> Reading:
        saved, self._unused = self._unused or self._next(first, last), None
        if self.metric not in saved.by_metric:
            raise DoesNotRun(last, f"It does not measure {self.metric}.")
        return saved.by_metric[self.metric]

    def _next(self, first: int, last: int) -> SavedReadings:
        if earlier := self._earlier[first, last]:
            saved = earlier.popleft()
        else:
            saved = self._run(first, last)
            if not saved.failure:  # Its cause may be gone by the time that the search is resumed.
                self._journal.add(saved)
        self.spent_s, self.pairs = self.spent_s + saved.seconds, self.pairs + 1
        self.described = saved.described or self.described
        if saved.failure:
            raise DoesNotRun(*saved.failure)
        return saved

    def _run(self, first: int, last: int) -> SavedReadings:
        jobs, began = (self.job_at(first), self.job_at(last)), time.monotonic()
        try:
            pair = self._pair(jobs)
        except SideEnded as ended:
            raise_if_interrupted(ended.ending)
            failure = (first, last)[ended.side], ended.ending.error or ended.ending.status
            return SavedReadings(first, last, time.monotonic() - began, failure=failure)
        self._why_not_shared = pair.why_not_shared
        sides = [assemble(job, None, now(), [pair.reports[side]]) for side, job in enumerate(jobs)]
        readings, reason = {}, "the two commits share no timing"
        for metric in series.Series([pair]).judged(self._asked):
            reason = findings.why_incomparable(metric, jobs, sides)
            if not reason and (reading := _reading(metric, pair, sides)):
                readings[metric] = reading
            reason = reason or f"a commit does not measure {metric}"
        saved = SavedReadings(first, last, time.monotonic() - began, readings)
        if not readings:
            return replace(saved, failure=(last, f"It cannot be compared with {jobs[0].spec.ref}: {reason}."))
        return saved if self.pairs else replace(saved, described=_described(pair, sides))

    def _pair(self, jobs: tuple[Job, Job]) -> Pair:
        label = f"pair {self.pairs + 1} | {jobs[1].spec.ref} against {jobs[0].spec.ref}"
        ranks = [each.rank for name in self._asked if (each := declared(name).percentile)]
        scores = not set(self._asked).isdisjoint(accuracy.METRICS)
        pair_runner = PairRunner(
            jobs,
            self._session.launchers,
            lambda state: self._session.line.show(f"{label} | {state.label}"),
            self._asked,
            scores,
            max((math.ceil(100 * REQUESTS_BEYOND / (100 - rank)) for rank in ranks), default=0),
        )
        if series.why_whole_runs(pair_runner):
            return pair_runner.run_whole(self.pairs, self._length)
        patience = Patience(time.monotonic() + self._length.budget_s / PILOT_PAIRS)
        number = 0 if scores else self.pairs  # Only a comparison's first pair scores.
        return pair_runner.run_blocks(number, self._length, patience, self._why_not_shared, is_long=False)


def raise_if_interrupted(ending: Ending) -> None:
    if ending.status == "interrupted":
        raise Interrupted


def _reading(metric: str, pair: Pair, sides: list[Result]) -> Reading | None:
    if metric in accuracy.METRICS:
        found = accuracies.compare(metric, sides[0], sides[1], ALPHA)
        if not (found.ratio and found.high and found.a):
            return None
        return Reading(math.log(found.ratio), 1 / found.a, math.log(found.high / found.ratio) / Z_95)
    if (percentile := declared(metric).percentile) and percentile.of in pair.requests:
        a, b = (1000 * float(np.percentile(each, percentile.rank)) for each in pair.requests[percentile.of])
        return Reading(math.log(b / a), a, 0.0, pair.is_contended)
    if not (blocks := pair.blocks.get(metric)):
        return None
    ratio = paired.log_ratio(metric, *blocks).value
    return Reading(ratio, paired.typical_cost(metric, blocks[0]), 0.0, pair.is_contended)


def _described(pair: Pair, sides: list[Result]) -> Section:
    of_one_commit = ("ref", "git", "checkout", "model_code")
    environment = {key: value for key, value in sides[1].environment.items() if key not in of_one_commit}
    notes = findings.script_notes(series.Series([pair])) if sides[0].kind == "script" else []
    model = {"name": name} if (name := sides[1].model.get("name")) else {}
    return Section(environment=environment, model=model, notes=notes, warnings=findings.warnings_of(sides))

"""Rank a sweep's jobs by speed, and find the fastest. `summary.json` holds the rankings."""

import itertools
import json
import math
from collections.abc import Container, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from runner.analysis import paired_figure, unranked
from runner.analysis.compare.timings import grouped_by_scope, timings
from runner.analysis.compare.verdicts import ALPHA, NEGLIGIBLE, Estimate
from runner.analysis.paired import MIN_PAIRS, across_pairs
from runner.kinds.common import catalogue
from runner.masking import masked
from runner.masking.trees import with_text_changed
from runner.result import Result, drift, store, upgrade
from runner.result.metric import Use

FILE = "summary.json"
CONTENDED = "Other work took the CPU from some jobs, which that does not cover, so none is named the fastest."


@dataclass(frozen=True)
class RankedJob:
    """A job's speed as a multiple of the first job's, with its 95% confidence interval."""

    name: str
    speed: float
    low: float
    high: float
    id: str
    """The id of the job's result."""
    rank: int = 0
    """1 for the fastest job."""


@dataclass(frozen=True)
class Ranking:
    """The speeds of the jobs that timed the same thing."""

    metric: str
    fastest: list[str]
    """The fastest job, and every job that cannot be told from it."""
    jobs: list[RankedJob]
    """In the sweep's order."""
    paired: bool
    """Whether the jobs were timed in alternation, so that drift in the machine's speed cancels."""
    method: str
    notes: list[str] = field(default_factory=list)
    baseline: str = ""
    """If `jobs` are only some of those that were ranked, and the first is not among them: its name."""
    is_contended: bool = False
    """Whether other work slowed unpaired jobs by unknown amounts, so that their speeds cannot be shown."""

    def by_speed(self) -> list[RankedJob]:
        return sorted(self.jobs, key=lambda job: -job.speed)

    @cached_property
    def by_id(self) -> dict[str, RankedJob]:
        return {job.id: job for job in self.jobs}

    @cached_property
    def fastest_names(self) -> frozenset[str]:
        return frozenset(self.fastest)

    @property
    def has_speeds(self) -> bool:
        return not self.is_contended

    @property
    def short_name(self) -> str:
        """What sets it apart from the other rankings of the same jobs: `train`, `test` or `backward`."""
        return (
            "backward" if catalogue.declared(self.metric).of_backward_pass else self.metric.partition("/")[0]
        )

    def restricted(self, ids: Container[str]) -> "Ranking":
        """Return the part with these results. Each keeps its speed and its rank."""
        jobs = [job for job in self.jobs if job.id in ids]
        baseline = self.baseline or ("" if self.jobs[0].id in ids else self.jobs[0].name)
        part = replace(self, jobs=jobs, baseline=baseline)
        kept = {job.name for job in jobs}
        return replace(
            part, fastest=[name for name in self.fastest if name in kept] or part.overlapping_best()
        )

    def overlapping_best(self) -> list[str]:
        jobs = self.by_speed()
        return [job.name for job in jobs if job.high * (1 + NEGLIGIBLE) >= jobs[0].low]


Round = Sequence[Estimate]
"""The log of each job's time in one round, less any term that all of them share."""
_ADAPTER = TypeAdapter(list[Ranking])


def main_speeds(result: Result) -> list[str]:
    """Return the metrics that a job is ranked by."""
    speeds = (
        name
        for name in catalogue.shown(catalogue.names(Use.HEADLINE), result.metrics)
        if result.metrics[name] > 0
        and (f"{name}_high" in result.metrics or not catalogue.declared(name).allows_for_drift)
    )
    return [
        name
        for name in speeds
        if Use.COMPARE in catalogue.declared(name).use and catalogue.declared(name).is_speed
    ]


def comparable_groups(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Return each headline metric with every group of two or more jobs that timed it in the same scope."""
    timed: dict[str, list[Result]] = {name: [] for name in catalogue.names(Use.HEADLINE)}
    for result in results:
        for name in main_speeds(result):
            if not unranked.why_it_cannot_win(result, name.partition("/")[0]):
                timed[name].append(result)
    return [(name, group) for name, jobs in timed.items() for group in grouped_by_scope(name, jobs)]


def from_rounds(metric: str, results: Sequence[Result], rounds: Sequence[Round], method: str) -> Ranking:
    """Rank jobs that were timed in alternation, in fresh processes in each round."""
    values = np.array([[each.value for each in row] for row in rounds])
    count, jobs = values.shape
    # What is left of each value once its round's and its job's means are taken out, as in a two-way ANOVA.
    residuals = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
    freedom = (count - 1) * (jobs - 1)
    pooled = Estimate(0.0, math.sqrt(2 * float((residuals**2).sum()) / freedom), freedom) if freedom else None
    against = [
        [across_pairs([row[job] - row[base] for row in rounds], pooled) for job in range(jobs)]
        for base in (0, int(values.mean(0).argmin()))
    ]
    return _ranking(metric, results, against[0], against[1], paired=True, method=method)


def from_repeats(metric: str, results: Sequence[Result]) -> Ranking | None:
    """Rank jobs whose `repeats` went round them in turn. Return None if there are too few."""
    values = [[each.metrics[metric] for each in r.processes if metric in each.metrics] for r in results]
    if len(counts := set(map(len, values))) > 1 or min(counts) < MIN_PAIRS:
        return None
    cost = catalogue.declared(metric).as_cost
    logs = np.log([list(map(cost, job)) for job in values]).T
    # Each job's mean is moved onto its own figure, so that the speeds are the ratios of those figures.
    logs += np.log([cost(result.metrics[metric]) for result in results]) - logs.mean(0)
    rounds = [[Estimate(value, 0) for value in row] for row in logs.tolist()]
    return from_rounds(metric, results, rounds, f"The jobs took turns, for {len(rounds)} repeats.")


def unpaired(metric: str, results: Sequence[Result], reason: str) -> Ranking:
    """Rank jobs by their own figures, allowing for drift between them as `compare` does."""
    allowed = drift.between_runs(result.environment for result in results)
    allowance = Estimate.from_half_width(0, math.log1p(allowed))
    times = [timings(result)[metric].estimate for result in results]
    best = min(times, key=lambda time: time.value)
    against = [[time - base - allowance for time in times] for base in (times[0], best)]
    method = f"The jobs were not paired, because {reason}, so the intervals allow {allowed:.0%} for drift."
    ranking = _ranking(metric, results, against[0], against[1], paired=False, method=method)
    if not any(paired_figure.was_contended(result, metric.partition("/")[0]) for result in results):
        return ranking
    return replace(ranking, fastest=[job.name for job in ranking.jobs], notes=[CONTENDED], is_contended=True)


def _ranking(
    metric: str,
    results: Sequence[Result],
    against_first: Sequence[Estimate],
    against_best: Sequence[Estimate],
    paired: bool,
    method: str,
) -> Ranking:
    """The estimates are of the log of each job's time over the first job's, and over the fastest job's."""
    jobs = []
    for index, (result, change) in enumerate(zip(results, against_first, strict=True)):
        margin = min(change.half_width(), 50.0) if index else 0.0
        speed, low, high = (math.exp(offset - change.value) for offset in (0, -margin, margin))
        jobs.append(RankedJob(result.name, speed, low, high, result.id))
    alpha = ALPHA / (len(results) - 1)  # The Bonferroni correction.
    is_fastest = (each.value <= max(each.half_width(alpha), math.log1p(NEGLIGIBLE)) for each in against_best)
    fastest = sorted(itertools.compress(jobs, is_fastest), key=lambda job: -job.speed)
    return Ranking(metric, [job.name for job in fastest], _with_ranks(jobs), paired, method)


def _with_ranks(jobs: list[RankedJob]) -> list[RankedJob]:
    order = sorted(range(len(jobs)), key=lambda index: -jobs[index].speed)
    ranks = {index: rank for rank, index in enumerate(order, 1)}
    return [replace(job, rank=ranks[index]) for index, job in enumerate(jobs)]


def save(rankings: Sequence[Ranking], folder: Path) -> None:
    store.write(folder / FILE, json.dumps({"rankings": list(map(asdict, rankings))}, indent=1) + "\n")


def load(file: Path) -> list[Ranking]:
    """Return the rankings in a `summary.json`, or none if it is missing or damaged."""
    try:
        stored = with_text_changed(json.loads(file.read_bytes())["rankings"], masked)
        found = _ADAPTER.validate_python(list(map(upgrade.ranking, stored)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return []
    return [each for each in found if each.jobs and all(0 < job.speed < math.inf for job in each.jobs)]


def matching(stored: Sequence[Ranking], metric: str, group: Sequence[Result]) -> Ranking | None:
    """Return the stored ranking that has the most of the group, with those jobs alone, if it has two."""
    ids = {result.id for result in group}
    parts = (each.restricted(ids) for each in stored if each.metric == metric)
    return max((part for part in parts if len(part.jobs) > 1), key=lambda part: len(part.jobs), default=None)

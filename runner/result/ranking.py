"""Rank a sweep's jobs by speed, and find the fastest. `summary.json` holds the rankings."""

import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from runner.result import Result, metrics, store
from runner.result.compare.timings import grouped_by_scope, timings
from runner.result.compare.verdicts import ALPHA, NEGLIGIBLE, Estimate
from runner.result.drift import CPU_DRIFT, GPU_DRIFT
from runner.result.metric import Use

FILE = "summary.json"
MIN_ROUNDS = 3
"""With this many rounds, the variation between them is measured, and none has to be assumed."""
PROCESS_LUCK = 0.05
"""With fewer, each process is assumed to be fast or slow by this standard deviation for its whole life."""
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

    def by_speed(self) -> list[RankedJob]:
        return sorted(self.jobs, key=lambda job: -job.speed)


Round = Sequence[Estimate]
"""The log of each job's time in one round, less any term that all of them share."""
_ADAPTER = TypeAdapter(list[Ranking])


def comparable_groups(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Return each headline metric with every group of two or more jobs that timed it in the same scope."""
    found = []
    for metric in metrics.names(Use.HEADLINE):
        declared = metrics.declared(metric)
        if Use.COMPARE in declared.use and declared.is_speed:
            timed = (r for r in results if metrics.shown([metric], r.metrics) and r.metrics[metric] > 0)
            found += [(metric, group) for group in grouped_by_scope(metric, timed)]
    return found


def from_rounds(metric: str, results: Sequence[Result], rounds: Sequence[Round], method: str) -> Ranking:
    """Rank jobs that were timed in alternation, in fresh processes in each round."""
    values = np.array([[each.value for each in row] for row in rounds])
    noise = np.mean([[each.standard_error**2 for each in row] for row in rounds], axis=0)
    count, jobs = values.shape
    # What is left of each value once its round's and its job's means are taken out, as in a two-way ANOVA.
    residuals = values - values.mean(0) - values.mean(1, keepdims=True) + values.mean()
    freedom = (count - 1) * (jobs - 1)
    pooled = 2 * float((residuals**2).sum()) / max(freedom, 1)

    def difference(a: int, b: int) -> Estimate:
        changes = values[:, b] - values[:, a]
        measured = max(pooled, float(changes.var(ddof=1))) if count > 1 else 0.0
        if count >= MIN_ROUNDS:
            return Estimate(float(changes.mean()), math.sqrt(measured / count), freedom)
        assumed = noise[a] + noise[b] + 2 * PROCESS_LUCK**2
        return Estimate(float(changes.mean()), math.sqrt(max(measured, assumed) / count))

    best = int(values.mean(0).argmin())
    against = [[difference(base, job) for job in range(jobs)] for base in (0, best)]
    return _ranking(metric, results, against[0], against[1], paired=True, method=method)


def from_repeats(metric: str, results: Sequence[Result]) -> Ranking | None:
    """Rank jobs whose `repeats` went round them in turn. Return None if there are too few."""
    values = [[each.metrics[metric] for each in r.processes if metric in each.metrics] for r in results]
    if len(counts := set(map(len, values))) > 1 or min(counts) < MIN_ROUNDS:
        return None
    cost = metrics.declared(metric).as_cost
    rounds = [[Estimate(math.log(cost(value)), 0) for value in row] for row in zip(*values, strict=True)]
    return from_rounds(metric, results, rounds, f"The jobs took turns, for {len(rounds)} repeats.")


def unpaired(metric: str, results: Sequence[Result], reason: str) -> Ranking:
    """Rank jobs by their own figures, allowing for drift between them as `compare` does."""
    drift = CPU_DRIFT if any(result.environment.get("device") == "cpu" for result in results) else GPU_DRIFT
    allowance = Estimate.from_half_width(0, math.log1p(drift))
    times = [timings(result)[metric].estimate for result in results]
    best = min(times, key=lambda time: time.value)
    against = [[time - base - allowance for time in times] for base in (times[0], best)]
    method = f"The jobs were not paired, because {reason}, so the intervals allow {drift:.0%} for drift."
    contended = any(warning.code == "contended" for result in results for warning in result.warnings)
    ranking = _ranking(metric, results, against[0], against[1], paired=False, method=method)
    if not contended:
        return ranking
    return Ranking(metric, [job.name for job in ranking.jobs], ranking.jobs, False, method, [CONTENDED])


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
    return Ranking(metric, [job.name for job in fastest], jobs, paired, method)


def save(rankings: Sequence[Ranking], folder: Path) -> None:
    store.write(folder / FILE, json.dumps({"rankings": list(map(asdict, rankings))}, indent=1) + "\n")


def load(file: Path) -> list[Ranking]:
    """Return the rankings in a `summary.json`, or none if it is missing or damaged."""
    try:
        found = _ADAPTER.validate_python(json.loads(file.read_bytes())["rankings"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []
    return [each for each in found if each.jobs and all(0 < job.speed < math.inf for job in each.jobs)]


def matching(stored: Sequence[Ranking], metric: str, group: Sequence[Result]) -> list[Ranking]:
    """Return the stored rankings that are of this metric, and only of results in the group."""
    ids = {result.id for result in group}
    return [each for each in stored if each.metric == metric and {job.id for job in each.jobs} <= ids]


def of_results(results: Sequence[Result], stored: Sequence[Ranking]) -> list[Ranking]:
    """Return a ranking for each group of a sweep's results: the stored one, or else an unpaired one."""
    return [
        max(matching(stored, metric, group), key=lambda each: len(each.jobs), default=None)
        or unpaired(metric, group, "no paired ranking was saved for them")
        for metric, group in comparable_groups(results)
    ]

"""Keep each job's place in its sweep's rankings in its own result, so that a ranking goes where they go."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from runner.analysis import ranking
from runner.analysis.ranking import RankedJob, Ranking
from runner.result import Result, Standing
from runner.result.summary import with_interval

PAIRED = "sweep/paired"
ALONE = "It was not paired, because no other job of its sweep was timed on the same work."
WITHDRAWN = "It has no rank, because its sweep was resumed without it, and the other jobs were ranked anew."


def settled(results: Sequence[Result], new: Sequence[Ranking], kept: Sequence[Ranking]) -> list[Result]:
    """Return the results with their places in the `new` rankings. They have those in the `kept` ones."""
    found: dict[str, dict[str, Standing]] = defaultdict(dict)
    for each in new:
        for job, standing in zip(each.jobs, _standings(each), strict=True):
            found[job.id][each.metric] = standing
    unchanged = {job.id for each in kept for job in each.jobs} - found.keys()
    short_names = {each.metric: each.short_name for each in (*new, *kept)}
    return [r if r.id in unchanged else _with_standings(r, found[r.id], short_names) for r in results]


def withdrawn(result: Result, new: Sequence[Ranking]) -> Result:
    """Take a job that a resumed sweep no longer lists out of the rankings that `new` ones replace."""
    if {each.metric for each in result.standings}.isdisjoint(each.metric for each in new):
        return result
    metrics = {k: v for k, v in result.metrics.items() if k == PAIRED or not k.startswith("sweep/")}
    return replace(result, metrics=metrics, standings=[], is_withdrawn=True)


def _standings(whole: Ranking) -> list[Standing]:
    key = hashlib.sha256(repr(whole).encode(errors="replace")).hexdigest()[:16]
    fastest = set(whole.fastest)
    return [
        Standing(
            metric=whole.metric,
            ranking=key,
            position=position,
            jobs=len(whole.jobs),
            rank=job.rank,
            speed=job.speed,
            low=job.low,
            high=job.high,
            baseline=whole.jobs[0].name,
            is_fastest=job.name in fastest,
            paired=whole.paired,
            method=whole.method,
            notes=whole.notes,
            is_contended=whole.is_contended,
        )
        for position, job in enumerate(whole.jobs)
    ]


def _with_standings(result: Result, new: dict[str, Standing], short_names: dict[str, str]) -> Result:
    if not (speeds := ranking.main_speeds(result)):
        return replace(result, awaits_pairing=False)
    by_metric = {each.metric: each for each in result.standings} | new
    metrics = {name: value for name, value in result.metrics.items() if not name.startswith("sweep/")}
    metrics[PAIRED] = float(all(name in by_metric and by_metric[name].paired for name in speeds))
    for name, each in by_metric.items():
        prefixes = ["sweep"] if name == speeds[0] else []
        if len(set(short_names.values())) > 1 and name in short_names:
            prefixes.append(f"sweep/{short_names[name]}")
        for prefix in [] if each.is_contended else prefixes:
            metrics |= with_interval(f"{prefix}/speed", each.speed, (each.low, each.high))
            metrics[f"{prefix}/rank"] = each.rank
    return replace(
        result, metrics=metrics, standings=list(by_metric.values()), awaits_pairing=False, is_withdrawn=False
    )


def rankings(results: Sequence[Result]) -> list[Ranking]:
    """Return the rankings that these results hold, each with the jobs that are among them."""
    members: dict[str, list[tuple[Standing, Result]]] = defaultdict(list)
    for result in results:
        for standing in result.standings:
            members[standing.ranking].append((standing, result))
    found = []
    for pairs in members.values():
        pairs.sort(key=lambda pair: pair[0].position)
        jobs = [RankedJob(r.name, each.speed, each.low, each.high, r.id, each.rank) for each, r in pairs]
        fastest = [r.name for each, r in sorted(pairs, key=lambda pair: pair[0].rank) if each.is_fastest]
        first = pairs[0][0]
        baseline = first.baseline if first.position else ""
        part = Ranking(
            first.metric, fastest, jobs, first.paired, first.method, first.notes, baseline, first.is_contended
        )
        found.append(replace(part, fastest=fastest or part.overlapping_best()))
    return found


def of_sweep(results: Sequence[Result], stored: Sequence[Ranking]) -> list[Ranking]:
    """Return a ranking for each group of a sweep's results: a saved one, or else an unpaired one.

    `stored` has those of any `summary.json`, which is all that earlier releases saved.
    """
    saved = [*rankings(results), *stored]
    return [
        ranking.matching(saved, metric, group)
        or ranking.unpaired(metric, group, "no paired ranking was saved for them")
        for metric, group in ranking.comparable_groups(results)
    ]

"""Time a case on every rank at once, and make one measurement of theirs."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from runner.clocks import Clock
from runner.execution.group import Group
from runner.measure import Case, measure
from runner.result import Samples, Section


def measure_ranks(
    group: Group,
    case: Case,
    clock: Clock,
    budget_s: float | None,
    vote_every: int | None,
    progress: Callable[[int], object] | None = None,
) -> list[Samples]:
    """Each rank's samples. Steps that communicate need `vote_every`, so that all ranks stop at the same."""
    group.largest(0)
    if group.size > 1 and vote_every and budget_s:
        case, budget_s = replace(case, inputs=_until(group, case.inputs, budget_s, vote_every)), None
    return group.gather(measure(case, clock, budget_s, progress))


def _until(group: Group, inputs: Iterable[Any], budget_s: float, every: int) -> Iterator[Any]:
    deadline = time.perf_counter() + budget_s
    for steps, each in enumerate(inputs, 1):
        yield each
        if steps % every == 0 and group.largest(time.perf_counter() - deadline) >= 0:
            return


def by_slowest(ranks: list[Samples], budget_s: float | None) -> Samples:
    """All ranks' images in the slowest one's time. After a budget, only the steps that all had done."""
    if budget_s and any(each.wall_seconds >= budget_s for each in ranks):
        steps = min(len(each.seconds) for each in ranks)
        ranks = [_first(each, steps) for each in ranks]
    slowest = max(ranks, key=lambda each: each.total_seconds)
    items = [sum(step) for step in itertools.zip_longest(*(each.items for each in ranks), fillvalue=0)]
    last = len(slowest.items) - 1
    return replace(slowest, items=[*items[:last], sum(items[last:])])


def _first(samples: Samples, steps: int) -> Samples:
    wall = samples.wall_seconds - sum(samples.seconds[steps:])
    return Samples(
        samples.seconds[:steps],
        samples.items[:steps],
        samples.wait_seconds[:steps],
        wall,
        samples.post_seconds[:steps],
    )


def pool(group: Group, section: Section) -> None:
    """Bring the other ranks' warnings, memory and power into this rank's section."""
    everyone = group.gather((section.metrics, section.warnings))
    ways: dict[str, Callable[[list[float]], float]] = {
        "/peak_": max,
        "/gpu_max_": max,
        "/gpu_min_": min,
        "/gpu_power_w": sum,
        "/joules_per_image": statistics.fmean,
        "/loss": statistics.fmean,
        "/driver_allocations": max,
    }
    for name in list(section.metrics):
        if way := next((way for part, way in ways.items() if part in name), None):
            if all(name in metrics for metrics, _ in everyone):
                section.metrics[name] = way([metrics[name] for metrics, _ in everyone])
            else:
                del section.metrics[name]
    known = {warning.code for warning in section.warnings}
    for rank, (_, warnings) in enumerate(everyone):
        section.warnings += [
            replace(warning, message=f"Rank {rank}, {warning.message}")
            for warning in warnings
            if warning.code not in known
        ]

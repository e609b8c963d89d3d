"""Time a case on all ranks at once, and merge their results."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from runner.kinds.common.catalogue import find
from runner.result import Samples, Section
from runner.result.metric import Combine
from runner.runtime.clocks import Clock
from runner.runtime.measure import Case, measure
from runner.runtime.process_group import RankGroup


def measure_ranks(
    group: RankGroup,
    case: Case,
    clock: Clock,
    budget_s: float | None,
    check_every: int | None,
    progress: Callable[[int], object] | None = None,
) -> list[Samples]:
    """Time the case on every rank, starting from a barrier. Return each rank's samples.

    If the steps communicate, all ranks must stop after the same step. Pass `check_every` for that: the ranks
    then check the budget with an all-reduce, once in that many steps.
    """
    group.barrier()
    if group.size > 1 and check_every and budget_s:
        case = replace(case, inputs=_until_deadline(group, case.inputs, budget_s, check_every))
        budget_s = None
    return group.gather(measure(case, clock, budget_s, progress))


def _until_deadline(group: RankGroup, inputs: Iterable[Any], budget_s: float, every: int) -> Iterator[Any]:
    deadline = time.perf_counter() + budget_s
    for steps, each in enumerate(inputs, 1):
        yield each
        if steps % every == 0 and group.max_over_ranks(time.perf_counter() - deadline) >= 0:
            return


def merge_samples(ranks: list[Samples], budget_s: float | None) -> Samples:
    """Return the slowest rank's times, with the items of all ranks added up.

    If the budget ended the measurement, only the steps that every rank completed are counted.
    """
    if budget_s and any(each.wall_seconds >= budget_s for each in ranks):
        steps = min(len(each.seconds) for each in ranks)
        ranks = [_first_steps(each, steps) for each in ranks]
    slowest = max(ranks, key=lambda each: each.total_seconds)
    items = [sum(step) for step in itertools.zip_longest(*(each.items for each in ranks), fillvalue=0)]
    last = len(slowest.items) - 1
    return replace(slowest, items=[*items[:last], sum(items[last:])])


def _first_steps(samples: Samples, steps: int) -> Samples:
    wall = samples.wall_seconds - sum(samples.seconds[steps:])
    return Samples(
        samples.seconds[:steps],
        samples.items[:steps],
        samples.wait_seconds[:steps],
        wall,
        samples.post_seconds[:steps],
    )


def merge_sections(group: RankGroup, section: Section) -> None:
    """Merge the other ranks' warnings and per-rank metrics, such as memory and power, into `section`."""
    by_rank = group.gather((section.metrics, section.warnings))
    for name in list(section.metrics):
        if not (metric := find(name)) or (combine := metric.ranks) is Combine.FIRST:
            continue
        if all(name in metrics for metrics, _ in by_rank):
            section.metrics[name] = combine.of([metrics[name] for metrics, _ in by_rank])
        else:
            del section.metrics[name]
    known = {warning.code for warning in section.warnings}
    for rank, (_, warnings) in enumerate(by_rank):
        section.warnings += [
            replace(warning, message=f"Rank {rank}, {warning.message}")
            for warning in warnings
            if warning.code not in known
        ]

"""The one timing loop. Benchmarks supply work as a `Case`; only this module times it."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from runner.result import Samples
from runner.runtime.clocks import Clock

PROGRESS_INTERVAL_S = 0.5


@dataclass(frozen=True)
class Case:
    """The work for `measure` to time: a step, and the inputs to call it on."""

    step: Callable[[Any], object]
    inputs: Iterable[tuple[Any, int]]
    """Each step's argument and the number of items in it. The loop ends when these run out."""
    fetched: bool = False
    """Whether getting an input takes time. That time is then also recorded separately, as waiting."""
    post: Callable[[Any], object] | None = None
    """Post-processing of the step's output. It counts in the step's time, and is also recorded separately."""


def repeated(step: Callable[[Any], object], argument: Any, items: int, times: int | None = None) -> Case:
    """Return a case that repeats the step on one argument, `times` times or until the budget ends."""
    pair = (argument, items)
    return Case(step, itertools.repeat(pair) if times is None else itertools.repeat(pair, times))


def measure(
    case: Case,
    clock: Clock,
    budget_s: float | None = None,
    progress: Callable[[int], object] | None = None,
    now: Callable[[], float] = time.perf_counter,
) -> Samples:
    """Time every step, end to end with no gaps, until the inputs or the budget run out.

    `progress` is called with the number of items done, at most twice a second. It must not draw or block.
    """
    step, post, fetched, mark = case.step, case.post, case.fetched, clock.mark
    items: list[int] = []
    done = 0
    clock.start()
    began = now()
    deadline = began + (math.inf if budget_s is None else budget_s)
    report_at = began + PROGRESS_INTERVAL_S
    for argument, count in case.inputs:
        if fetched:
            mark()
        if post:
            output = step(argument)
            mark()
            post(output)
        else:
            step(argument)
        mark()
        items.append(count)
        done += count
        moment = now()
        if moment >= deadline:
            break
        if moment >= report_at and progress:
            progress(done)
            report_at = moment + PROGRESS_INTERVAL_S
    laps = clock.stop()
    wall = now() - began
    stages = 1 + fetched + bool(post)
    seconds = [sum(laps[first : first + stages]) for first in range(0, len(laps), stages)]
    waits = laps[0::stages] if fetched else []
    return Samples(seconds, items, waits, wall, laps[stages - 1 :: stages] if post else [])


def time_once(work: Callable[[], object], clock: Clock) -> float:
    """Return the seconds that one call takes, including the work that it queues on the device."""
    return measure(repeated(lambda _: work(), None, 1, times=1), clock).total_seconds


def rounds(times: int, budget_s: float | None, now: Callable[[], float] = time.perf_counter) -> Iterator[int]:
    """Yield the round numbers from 0 to `times` - 1, stopping early once the budget is spent."""
    deadline = now() + (math.inf if budget_s is None else budget_s)
    for index in range(times):
        yield index
        if now() >= deadline:
            return

"""A candidate against the best so far, in alternating blocks, for no longer than it takes to tell."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from runner.comparing.sequential import order
from runner.comparing.verdicts import NEGLIGIBLE, Estimate

CLEARLY_SLOWER = 1.25
MIN_ROUNDS = 4
STRICT_ALPHA = 0.02
"""For an answer before the time is up, since it is asked for again and again."""
LENIENT_ALPHA = 0.3
"""For the last answer. `ab` has the final word, so a small gain may be taken on trust."""


@dataclass(frozen=True)
class Race:
    ratio: float
    """The candidate's time over the best's."""
    faster: bool
    times: list[float]
    """The candidate's own blocks."""


def race(
    best: Callable[[], float],
    candidate: Callable[[], float],
    seconds: float,
    now: Callable[[], float] = time.monotonic,
    candidate_first: bool = False,
) -> Race:
    """Each side is a function that times one block."""
    sides, deadline = (best, candidate), now() + seconds
    times: tuple[list[float], list[float]] = ([], [])
    for rounds in itertools.count(2, 2):
        for side in (*order(candidate_first), *order(not candidate_first)):
            times[side].append(sides[side]())
        logs = np.log(times[1]) - np.log(times[0])
        # Stalls of the machine are pulled in, so that one cannot decide the race.
        change = Estimate.of(np.clip(logs, *np.percentile(logs, [10, 90])).tolist())
        spread, gain = change.half_width(STRICT_ALPHA), -change.value
        if logs.min() > math.log(CLEARLY_SLOWER):
            break
        if rounds >= MIN_ROUNDS and (
            gain + spread < NEGLIGIBLE or gain - spread > NEGLIGIBLE or now() > deadline
        ):
            break
    return Race(math.exp(change.value), gain > max(NEGLIGIBLE, change.half_width(LENIENT_ALPHA)), times[1])

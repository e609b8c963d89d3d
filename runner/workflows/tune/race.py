"""Race a candidate against the best setting so far: time alternating blocks until the outcome is clear."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from runner.result.compare.sequential import side_order
from runner.result.compare.verdicts import NEGLIGIBLE, Estimate

CLEARLY_SLOWER = 1.25
MIN_ROUNDS = 4
STRICT_ALPHA = 0.02
"""The significance level for stopping early. It is strict because the test is repeated as blocks arrive."""
LENIENT_ALPHA = 0.3
"""The significance level for the final decision. It is lenient because `ab` confirms the overall winner."""


@dataclass(frozen=True)
class Race:
    """The outcome of timing a candidate against the best setting so far."""

    ratio: float
    """The candidate's time divided by that of the best setting."""
    faster: bool
    times: list[float]
    """The times of the candidate's blocks."""


def race(
    best: Callable[[], float],
    candidate: Callable[[], float],
    seconds: float,
    now: Callable[[], float] = time.monotonic,
    candidate_first: bool = False,
) -> Race:
    """Alternate `best` and `candidate`, each of which times one block, and decide which is faster."""
    sides, deadline = (best, candidate), now() + seconds
    times: tuple[list[float], list[float]] = ([], [])
    for rounds in itertools.count(2, 2):
        for side in (*side_order(candidate_first), *side_order(not candidate_first)):
            times[side].append(sides[side]())
        logs = np.log(times[1]) - np.log(times[0])
        # Use a winsorised mean of the log ratios, so that one stall of the machine cannot decide the race.
        change = Estimate.of_mean(np.clip(logs, *np.percentile(logs, [10, 90])).tolist())
        half_width, gain = change.half_width(STRICT_ALPHA), -change.value
        if logs.min() > math.log(CLEARLY_SLOWER):
            break
        if rounds >= MIN_ROUNDS and (
            gain + half_width < NEGLIGIBLE or gain - half_width > NEGLIGIBLE or now() > deadline
        ):
            break
    return Race(math.exp(change.value), gain > max(NEGLIGIBLE, change.half_width(LENIENT_ALPHA)), times[1])

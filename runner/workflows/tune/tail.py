"""Time a trial's single requests, for `--max-p99-ms`."""

from typing import NamedTuple

import numpy as np

from runner.workflows.paired.alternation import Patience, Sides, alternate
from runner.workflows.paired.turns import Turns

REQUESTS = 400
"""A setting is within the limit only if the p99 of this many requests is. Fewer than 368 cannot bound it."""
ROUND_S = 15.0


class Tail(NamedTuple):
    """What a trial's requests show."""

    p99_ms: float | None
    """None if it is within the limit so far, but the requests are too few to show that."""
    is_unknown: bool = False
    """Whether the budget ran out before that could be settled."""


def measure(side: Sides, metric: str, limit_ms: float, may_win: bool, patience: Patience) -> Tail:
    """Time requests until they are enough, or rule the trial out. One that cannot win gets a single round."""
    times_ms: list[float] = []

    def is_enough(turns: Turns) -> bool:
        return len(times_ms) + len(_requests_ms(turns)) >= REQUESTS

    while True:
        times_ms += _requests_ms(alternate(side, metric, ROUND_S, patience, is_enough))
        p99_ms = float(np.percentile(times_ms, 99))
        is_ruled_out = sum(each > limit_ms for each in times_ms) > REQUESTS / 100
        if len(times_ms) >= REQUESTS or is_ruled_out:
            return Tail(p99_ms)
        if not may_win or patience.clock() >= patience.deadline:
            return Tail(None, is_unknown=may_win)


def _requests_ms(turns: Turns) -> list[float]:
    return [1000 * seconds for reply in turns.replies(0) for seconds in reply.requests]

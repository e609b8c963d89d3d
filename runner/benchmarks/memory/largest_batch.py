"""Find the largest batch whose predicted peak is within a limit, in few predictions."""

from collections.abc import Callable

import numpy as np

MAX_BATCH = 2**24


def largest_batch(
    totals_at: Callable[[int], np.ndarray], known: dict[int, np.ndarray], limit: float, allowed: range
) -> int:
    """Return 0 if none fits. `totals_at` gives a batch's bytes at each tick; `known` has one batch's."""
    known, most = dict(known), min(allowed[-1], MAX_BATCH)
    while True:
        fits = max((size for size, totals in known.items() if totals.max() <= limit), default=allowed[0] - 1)
        too_big = min((size for size in known if size > fits), default=most + 1)
        if too_big - fits <= 1:
            return fits if fits in allowed else 0
        size = min(max(_guess(known, limit), fits + 1), too_big - 1)
        known[size] = totals_at(size)


def _guess(known: dict[int, np.ndarray], limit: float) -> int:
    """Each tick's memory grows in a straight line with the batch. Return where one first meets the limit."""
    if len(known) == 1:
        ((size, totals),) = known.items()
        return int(size * limit / totals.max())
    (small, first), (large, second) = sorted(list(known.items())[-2:], key=lambda item: item[0])
    if first.shape != second.shape:  # The two steps ran different operators.
        first, second = first.max(keepdims=True), second.max(keepdims=True)
    slopes = (second - first) / (large - small)
    growing = slopes > 0
    return small + int(((limit - first[growing]) // slopes[growing]).min(initial=MAX_BATCH))

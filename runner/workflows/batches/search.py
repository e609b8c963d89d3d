"""Find the largest batch that really runs, to within a tenth, in few tries."""

import math
from collections.abc import Callable

CLOSE_ENOUGH = 1.1
"""The search ends when a batch fits, and one at most this many times as large does not."""


def largest_that_fits(run: Callable[[int], int | None], guess: int, smallest: int, is_predicted: bool) -> int:
    """Return the batch, or 0 if not even `smallest` fits.

    `run` tries a batch. It returns None if memory ran out, and otherwise the batch that it really used.
    """
    fits, too_big, size = 0, None, max(guess, smallest)
    factor = CLOSE_ENOUGH if is_predicted else 2.0
    while True:
        if (used := run(size)) is None:
            too_big = size
        elif used != size:  # The model takes no larger batch, or only one size.
            return used
        else:
            fits = size
        if too_big == smallest or (too_big and fits and too_big <= max(CLOSE_ENOUGH * fits, fits + 1)):
            return fits
        if too_big and fits:
            size = min(max(round((fits * too_big) ** 0.5), fits + 1), too_big - 1)
            continue
        # Each miss in the same direction makes the guess less credible, so the next stride is longer.
        if too_big:
            size = max(min(math.ceil(size / factor), size - 1), smallest)
        else:
            size = max(int(size * factor), size + 1)
        factor = min(factor**2, 4.0) if factor > CLOSE_ENOUGH else 1.4

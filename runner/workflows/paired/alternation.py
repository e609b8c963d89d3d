"""The one alternating loop. It sets aside the turns in which other work took the CPU."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from runner.workers.messages import Block, Reply
from runner.workflows.paired.turns import Turn, Turns

MIN_TURNS = 4
"""A B B A, twice."""
TARGET_TURNS = 24
"""The machine's speed wanders within a turn too, so many short turns cancel more of that than a few long."""
LONG_BLOCK_S = 0.1
"""Blocks are this long where there is time, because each one starts with cold caches."""
MAX_WAIT_S = 10.0
"""If other work keeps the CPU busy for this long without a break, pairs stop waiting for it to end."""
MOST_DISTURBED = 0.25
"""Where all turns count, the pair is called disturbed if such turns took more than this share of its time."""

StoppingRule = Callable[[Turns], bool]
"""Says whether these turns are enough. It is asked after every second turn, so that A B B A is whole."""


class Sides(Protocol):
    """Two things that can each time a block."""

    @property
    def min_turns(self) -> int: ...

    @property
    def step_seconds(self) -> float:
        """The time of the slower side's step."""

    @property
    def turns_are_alike(self) -> bool:
        """Whether all turns do the same work. A script evaluates or saves in only some."""

    def time_turn(self, block: Block) -> tuple[Reply, Reply]:
        """Time a block on each side, starting with the side that went last."""


@dataclass
class Patience:
    """How long a command may still wait for other work to leave the CPU."""

    deadline: float = math.inf
    clock: Callable[[], float] = time.monotonic
    waited_s: float = 0.0
    """The time of all the turns that were not quiet."""
    _busy_s: float = 0.0

    def observe(self, is_quiet: bool, seconds: float) -> None:
        self.waited_s += 0.0 if is_quiet else seconds
        self._busy_s = 0.0 if is_quiet else self._busy_s + seconds

    @property
    def can_wait(self) -> bool:
        return self._busy_s < MAX_WAIT_S and self.clock() < self.deadline


def alternate(
    sides: Sides,
    metric: str,
    planned_s: float,
    patience: Patience,
    is_enough: StoppingRule | None = None,
    min_steps: tuple[int, int] = (0, 0),
    least_block_s: float = 0.0,
) -> Turns:
    """Alternate blocks for `planned_s` of quiet turns, or until `is_enough` says so before that.

    Either way, each side runs at least its `min_steps`. Turns that are not alike all count: other work shows
    most in the long ones, so the quiet ones would be no fair sample.
    """

    def are_enough(turns: list[Turn]) -> bool:
        so_far = Turns(metric, turns)
        if len(turns) < sides.min_turns or len(turns) % 2:
            return False
        if any(least and so_far.steps(side) < least for side, least in enumerate(min_steps)):
            return False
        return so_far.seconds >= planned_s or bool(is_enough and is_enough(so_far))

    # Blocks of equal length meet the same share of any interruptions.
    block_s = min(planned_s / (2 * TARGET_TURNS), LONG_BLOCK_S)
    block = Block(metric, max(block_s, sides.step_seconds, least_block_s))
    every: list[Turn] = []
    kept: list[Turn] = []
    while not are_enough(kept):
        began = patience.clock()
        turn = Turn(sides.time_turn(block), patience.clock() - began)
        patience.observe(turn.is_quiet, turn.seconds)
        every.append(turn)
        if turn.is_quiet or not sides.turns_are_alike:
            kept.append(turn)
        if not patience.can_wait and are_enough(every):
            kept = kept if len(kept) >= sides.min_turns else every
            break
    return Turns(metric, kept, 0.0 if sides.turns_are_alike else MOST_DISTURBED)

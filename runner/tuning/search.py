"""Which setting to try next: one change at a time from the best so far, until no change helps."""

import contextlib
import math
from collections.abc import Callable

from runner.tuning.space import Space
from runner.tuning.trial import Changes, Limits, Trial


class OutOfTime(Exception):
    """Raised by the judge to end the search."""


Judge = Callable[[Changes, int], tuple[Trial, bool]]
"""Tries changes, at that batch size, and says whether they beat the best so far."""


class Search:
    def __init__(self, space: Space, limits: Limits, judge: Judge) -> None:
        self.best: Trial | None = None
        self.exhausted = False
        """Whether it ended for want of anything more to try."""
        self._space, self._limits, self._judge = space, limits, judge
        self._tried: list[Changes] = []
        self._too_big: dict[str, float] = {}
        """By precision, the smallest batch that ran out of memory."""

    def run(self) -> None:
        with contextlib.suppress(OutOfTime):
            first = self._try({})
            if self.best is None and first and first.status != "oom":
                return  # No setting would mend it.
            self._shrink()
            self._settle(self._space.quick)
            # Compiling costs minutes, so it comes last. It may change which of the rest is best.
            before = self.best
            for move in self._space.compiling:
                self._try(move)
            if self.best is not before:
                self._settle(self._space.quick)
            self.exhausted = True

    def _settle(self, moves: list[Changes]) -> None:
        while True:
            before = self.best
            for move in moves:
                self._try(move)
            self._resize()
            if self.best is before:
                return

    def _shrink(self) -> None:
        """Halve the batch until it fits the memory and the limits."""
        batch = self._space.start["batch_size"]
        while self._space.batch_is_free and batch > 1 and not self._feasible():
            batch //= 2
            trial = self._try({"batch_size": batch})
            if trial and trial.status not in ("ok", "oom"):
                return

    def _feasible(self) -> bool:
        return bool(self.best and self.best.excess(self._limits) == 1)

    def _resize(self) -> None:
        """Double the batch for as long as that wins, or else halve it."""
        for factor in (2, 0.5) if self._space.batch_is_free else ():
            began = self.best
            while self.best and (batch := int(self.best.batch_size * factor)):
                if self._try({"batch_size": batch}) is not self.best:
                    break
            if self.best is not began:
                return

    def _try(self, move: Changes) -> Trial | None:
        """None if that setting was tried before, or is known not to fit."""
        start = self._space.start
        whole = start | (self.best.changes if self.best else {}) | move
        changes = {key: value for key, value in whole.items() if value != start[key]}
        batch, precision = whole["batch_size"], whole["precision"]
        if changes in self._tried or batch >= self._too_big.get(precision, math.inf):
            return None
        self._tried.append(changes)
        trial, won = self._judge(changes, batch)
        if won:
            self.best = trial
        elif trial.status == "oom" and move.keys() <= {"batch_size"}:
            self._too_big[precision] = batch
        return trial

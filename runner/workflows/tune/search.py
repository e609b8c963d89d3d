"""Choose the setting to try next: make one change at a time to the best so far, until no change helps."""

import contextlib
import math
from collections.abc import Callable

from runner.workflows.tune.space import Space
from runner.workflows.tune.trial import Changes, Limits, Trial

MIN_GAIN = 1.02
OUT_OF_REACH = 1.5
"""PyTorch's own settings are left out if int8 is this many times as fast as any engine in floating point."""
NOT_TUNED = (
    "PyTorch's own settings were not tried, because {} is far ahead of every engine in floating point."
)


class OutOfTime(Exception):
    """Raised by the function that evaluates trials, to end the search."""


EvaluateFunction = Callable[[Changes, int], tuple[Trial, bool]]
"""Runs a trial of the changes at the given batch size. Returns it, and whether it beat the best so far."""


class Search:
    """A greedy search over the moves of a `Space`, and over the batch size."""

    def __init__(self, space: Space, limits: Limits, evaluate: EvaluateFunction) -> None:
        self.best: Trial | None = None
        self.exhausted = False
        """Whether the search ended because there was nothing left to try."""
        self._space, self._limits, self._evaluate = space, limits, evaluate
        self._current: Trial | None = None
        """The setting that moves are made from. It is the best so far, unless another engine is ahead."""
        self._trials: list[Trial] = []
        self.notes: list[str] = []
        self._too_big: dict[str, float] = {}
        """By precision and way of saving memory, the smallest batch that ran out of memory."""

    def run(self) -> None:
        with contextlib.suppress(OutOfTime):
            first = self._try({})
            if self.best is None and first and first.status != "oom":
                return  # The starting point is unusable, and not for lack of memory. No setting would fix it.
            self._halve_batch_until_feasible()
            self._save_memory_until_feasible()
            origin = self.best
            is_out_of_reach = False
            for moves in self._space.conversions:
                before = self.best
                for move in moves:
                    self._current = origin
                    self._try(move)
                is_out_of_reach = self._space.may_leave_out_pytorch and self._is_int8_out_of_reach()
                if self.best is not before:
                    self._tune_converted()
            if is_out_of_reach and self.best:
                self.notes.append(NOT_TUNED.format((self._space.start | self.best.changes)["quantize"]))
            else:  # The first engine may yet win with settings of its own, so go on even if it is behind.
                self._tune_first_engine(origin)
            self.exhausted = True

    def _tune_converted(self) -> None:
        self._current = self.best
        self._repeat_until_no_gain(self._space.after_converting)
        if self.best and (self._space.start | self.best.changes)["engine"] == "torch":
            for move in self._space.compiling[:1]:  # It is int8, which can be compiled too.
                self._try(move)

    def _tune_first_engine(self, origin: Trial | None) -> None:
        self._current = origin
        self._repeat_until_no_gain(self._space.quick)
        # Compiling costs minutes, so it comes last. It may change which of the other settings are best.
        before = self._current
        for move in self._space.compiling:
            self._try(move)
        if self._current is not before:
            self._repeat_until_no_gain(self._space.quick)

    def _is_int8_out_of_reach(self) -> bool:
        """Another engine in floating point shows what layouts, half precision and fusing layers gain."""
        best, timed = self.best, [t for t in self._trials if t.speedup and "quantize" not in t.changes]
        if not (best and best.speedup and self._feasible() and any("engine" in t.changes for t in timed)):
            return False
        return best.speedup > OUT_OF_REACH * max(trial.speedup or 0 for trial in timed)

    def _repeat_until_no_gain(self, moves: list[Changes]) -> None:
        while True:
            before = self._current
            for move in moves:
                self._try(move)
            self._search_batch_size()
            if self._current is before:
                return

    def _halve_batch_until_feasible(self) -> None:
        """Halve the batch until it fits the memory and the limits."""
        batch = self._space.start["batch_size"]
        while self._space.batch_is_free and batch > 1 and not self._feasible():
            batch //= 2
            trial = self._try({"batch_size": batch})
            if trial and trial.status not in ("ok", "oom"):
                return

    def _save_memory_until_feasible(self) -> None:
        """Keep the batch, and take each way of saving memory just as far as it must go to fit."""
        limit, start = self._limits.memory_mb, self.best
        if not limit or (start and (start.peak_memory_mb or 0) <= limit):
            return
        for moves in self._space.memory_savings:
            for move in moves:
                self._current = start
                trial = self._try(move)
                if trial and trial.status != "oom" and (trial.peak_memory_mb or 0) <= limit:
                    break
        self._current = self.best

    def _feasible(self) -> bool:
        return bool(self.best and self.best.limit_ratio(self._limits) == 1)

    def _search_batch_size(self) -> None:
        """Keep doubling the batch size while that wins. If the first doubling loses, try halving instead."""
        for factor in (2, 0.5) if self._space.batch_is_free else ():
            before = self._current
            while self._current and (batch := int(self._current.batch_size * factor)):
                if self._try({"batch_size": batch}) is not self._current:
                    break
            if self._current is not before:
                return

    def _try(self, move: Changes) -> Trial | None:
        """Try a move from the current setting. Return None if that was tried, or is known not to fit."""
        start = self._space.start
        whole = start | (self._current.changes if self._current else {}) | move
        changes = {key: value for key, value in whole.items() if value != start[key]}
        batch, kind = (
            whole["batch_size"],
            str([whole[k] for k in ("precision", "accumulate", "checkpointing")]),
        )
        if any(each.changes == changes for each in self._trials) or batch >= self._too_big.get(
            kind, math.inf
        ):
            return None
        trial, won = self._evaluate(changes, batch)
        self._trials.append(trial)
        if won:
            self.best = self._current = trial
        elif self._current is not self.best and self._beats_current(trial):
            self._current = trial
        elif trial.status == "oom" and move.keys() <= {"batch_size"}:
            self._too_big[kind] = batch
        return trial

    def _beats_current(self, trial: Trial) -> bool:
        """Compare two settings that did not race each other, by how each did against the first."""
        if not (trial.speedup and self._current and self._current.speedup):
            return False
        mine, theirs = (each.limit_ratio(self._limits) for each in (trial, self._current))
        return mine < theirs if max(mine, theirs) > 1 else trial.speedup > MIN_GAIN * self._current.speedup

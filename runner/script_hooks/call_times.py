"""Time the script's calls to its loaders, models, backward passes, optimizers and `torch.save`."""

import itertools
from typing import Any

import torch

from runner.script_hooks import frames
from runner.script_hooks.stamps import Stamp, is_capturing, seconds_between, stamp

BETWEEN_CALLS, IN_HOOKS = -1, -2


class CallTimes:
    """Records each moment at which the main thread enters or leaves such a call."""

    def __init__(self) -> None:
        self._calls: dict[tuple[Any, ...], int] = {}
        self._open = [BETWEEN_CALLS]
        self._changes: list[tuple[Stamp, int, int]] = []
        self._device: torch.device | None = None
        self._step = 0
        self._is_running = False

    def start(self, device: torch.device | None, first: Stamp) -> None:
        self._device, self._step, self._is_running = device, 0, True
        self._changes = [(first, self._open[-1], 0)]

    def enter(self, part: str | None, **about: Any) -> None:
        """A `part` of None is the script's own code, called back from inside such a call."""
        if self._is_running and not self._device:  # Reading the stack is no time of the script's.
            self._changes.append((stamp(None), IN_HOOKS, self._step))
        key = part, frames.stack(), *about.items()
        self._open.append(self._calls.setdefault(key, len(self._calls)) if part else BETWEEN_CALLS)
        self._mark()

    def leave(self) -> None:
        self._open.pop()
        self._mark()

    def end_step(self, moment: Stamp) -> None:
        self._step += 1
        self._changes.append((moment, self._open[-1], self._step))

    def _mark(self) -> None:
        if self._is_running and not is_capturing():
            self._changes.append((stamp(self._device), self._open[-1], self._step))

    def read(self) -> dict[str, Any]:
        """Return the distinct calls, and each span as [call, step, host's start, host's end, seconds]."""
        self._is_running = False
        began = self._changes[0][0][0] if self._changes else 0.0
        spans = [
            [call, step, start[0] - began, end[0] - began, seconds_between(start, end)]
            for (start, call, step), (end, _, _) in itertools.pairwise(self._changes)
            if step < self._step and call != IN_HOOKS
        ]
        calls = [{"part": part, "stack": stack, **dict(about)} for part, stack, *about in self._calls]
        return {"calls": calls, "spans": spans}

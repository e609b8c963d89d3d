"""Decide what ends a step: an optimizer's update, or without one a backward pass, or else a forward pass."""

import time
from collections.abc import Callable
from typing import Any

KINDS = ("forward", "backward", "optimizer")
LONGEST_WAIT_S = 120.0
"""How long passes may go on, after an optimizer has been built, before its first update."""


class StepFinder:
    """Is told of each such event, and calls `end_step` for those that end a step."""

    def __init__(self, asked: str) -> None:
        self.end_step: Callable[[bool], None] = lambda is_first: None
        self.give_up: Callable[[], None] = lambda: None
        self.kind: str | None = None
        """What has ended the latest step."""
        self.lead: Any = None
        """The optimizer or the model that did so."""
        self.unused_kind: str | None = None
        """The highest kind of event that has been passed over."""
        self._asked = asked
        self._lowest = "forward" if asked == "auto" else asked
        self._since_lead: set[int] = set()
        self._lead_size = 0
        self._waiting_since: float | None = None

    def optimizer_built(self) -> None:
        if self._asked == "auto":
            self._lowest = "optimizer"

    def updated(self, optimizer: Any) -> None:
        """Of several optimizers, the one that updates most often ends the steps."""
        if not self._counts("optimizer"):
            return
        if self.kind == "optimizer" and optimizer is not self.lead and id(optimizer) not in self._since_lead:
            self._since_lead.add(id(optimizer))
            return
        self._since_lead.clear()
        self._end("optimizer", optimizer, False)

    def went_backward(self) -> None:
        if self._counts("backward"):
            self._end("backward", None, False)

    def went_forward(self, model: Any, size: int) -> None:
        """Of several models, the one with the most weights ends the steps."""
        if self._counts("forward") and (model is self.lead or size > self._lead_size):
            self._lead_size = size
            self._end("forward", model, model is not self.lead)

    def _counts(self, kind: str) -> bool:
        if kind == self._lowest:
            return True
        if self._asked == "auto" and KINDS.index(kind) > KINDS.index(self._lowest):
            self._lowest = kind
            return True
        if self.kind != self._lowest:
            self._pass_over(kind)
        return False

    def _pass_over(self, kind: str) -> None:
        self.unused_kind = max(kind, self.unused_kind or kind, key=KINDS.index)
        self._waiting_since = self._waiting_since or time.monotonic()
        if self._asked == "auto" and time.monotonic() - self._waiting_since > LONGEST_WAIT_S:
            self.give_up()

    def _end(self, kind: str, lead: Any, is_new_model: bool) -> None:
        is_first, self.kind, self.lead = is_new_model or kind != self.kind, kind, lead
        self.end_step(is_first)

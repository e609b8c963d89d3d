"""Decide what ends a step: an optimizer's update, or without one a backward pass, or else a forward pass."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

KINDS = ("forward", "backward", "optimizer")
MOST_CALLS_IN_A_STEP = 8
"""A smaller model takes over after this many calls, if the larger one has had only one."""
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
        self.events = 0
        """The steps and backward passes so far."""
        self._asked = asked
        self._newest: int | None = None
        """The optimizer that has been built since the latest step, if any."""
        self._former_leads: set[int] = set()
        self._lead_steps, self._calls_since_lead = 0, Counter[int]()
        self._lowest = "forward" if asked == "auto" else asked
        self._since_lead: set[int] = set()
        self._lead_size = 0
        self._waiting_since: float | None = None

    def optimizer_built(self, optimizer: Any) -> None:
        self._newest = id(optimizer)
        if self._asked == "auto":
            self._lowest = "optimizer"

    def updated(self, optimizer: Any) -> None:
        """Of several optimizers, the one that updates most often ends the steps, or one that is new."""
        if optimizer is self.lead and self._newest is None and not self._since_lead:  # The usual case.
            self.events += 1
            self.end_step(False)
            return
        if not self._counts("optimizer"):
            return
        takes_over = (
            self.kind != "optimizer" or id(optimizer) in self._since_lead or id(optimizer) == self._newest
        )
        if optimizer is not self.lead and not takes_over:
            self._since_lead.add(id(optimizer))
            return
        self._newest = None
        self._since_lead.clear()
        self._end("optimizer", optimizer, False)

    def went_backward(self) -> None:
        self.events += 1
        if self.kind != "optimizer" and self._counts("backward"):
            self._end("backward", None, False)

    def went_forward(self, model: Any, size: int) -> None:
        """Of several models, the one with the most weights ends the steps, unless it only runs once."""
        if not self._counts("forward"):
            return
        self._calls_since_lead[id(model)] += 1
        ran_once = self._lead_steps == 1 and self._calls_since_lead[id(model)] > MOST_CALLS_IN_A_STEP
        if (
            model is not self.lead
            and id(model) not in self._former_leads
            and (size > self._lead_size or ran_once)
        ):
            self._former_leads.add(id(model))
            self._lead_size, self._lead_steps = size, 1
            self._calls_since_lead.clear()
            self._end("forward", model, True)
        elif model is self.lead:
            self._lead_steps += 1
            self._end("forward", model, False)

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
        self.events += 1
        is_first, self.kind, self.lead = is_new_model or kind != self.kind, kind, lead
        self.end_step(is_first)

"""Keep track of whether the main thread is inside a model, a loader or a backward pass."""

import threading
from collections.abc import Callable
from typing import Any

from runner.script_hooks.call_times import CallTimes


class OuterCalls:
    """Only the outermost such call counts. A transform inside a loader, for one, is no forward pass."""

    def __init__(self, times: CallTimes | None) -> None:
        self.times = times
        self.is_inside = False
        self.are_watched = True
        """Whether anything asks. Once the hook on modules has gone, nothing does."""
        self.thread = threading.get_ident()

    def on_main_thread(self) -> bool:
        return threading.get_ident() == self.thread

    def after_fork(self) -> None:
        self.thread = threading.get_ident()

    def run(self, part: str, work: Callable[[], Any], **about: Any) -> Any:
        if self.is_inside or threading.get_ident() != self.thread:
            return work()
        self.is_inside = True
        if self.times:
            self.times.enter(part, **about)
        try:
            return work()
        finally:
            self.is_inside = False
            if self.times:
                self.times.leave()

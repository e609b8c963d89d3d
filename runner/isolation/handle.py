"""The session's end of one running worker."""

import contextlib
import math
import os
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait

from runner.deaths import death, oom_kills
from runner.isolation.server import kill_group
from runner.messages import LOG, Ending, Progress, Reply
from runner.result import Section

POLL_S = 0.2
STACK_DUMP_S = 0.2
INTERRUPTED = Ending("interrupted", "Interrupted.")
SERVER_DIED = Ending("failed", "The process that starts workers died.")


@dataclass
class Report:
    """One worker's findings, including the phases that it finished before any failure."""

    pid: int = 0
    found: Section = field(default_factory=Section)
    ending: Ending = INTERRUPTED
    doing: str = "starting"
    """The label of its last progress."""


class Handle:
    def __init__(
        self,
        pid: int,
        events: Connection,
        control: Connection,
        interrupted: Callable[[], bool],
        progress: Callable[[Progress], object],
    ) -> None:
        """`control` is the fork server's line, on which it gives the worker's exit code."""
        self.report = Report(pid)
        self._events, self._control = events, control
        self._interrupted, self._progress = interrupted, progress
        self._kills_before = oom_kills()
        self._ended = False

    def send(self, message: object) -> None:
        with contextlib.suppress(ConnectionError):  # `follow` finds out why it is gone.
            self._events.send(message)

    def signal(self, number: int) -> None:
        """To the worker and everything that it started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.report.pid, number)

    def follow(self, timeout_s: float | None) -> Reply | None:
        """The worker's next reply; or None once it has ended, as `report.ending` then says."""
        outcome = self._next(timeout_s)
        if isinstance(outcome, Reply):
            return outcome
        if outcome is None:
            # A scheduler's SIGTERM goes to every process, and may reach the worker a moment before us.
            time.sleep(POLL_S)
            outcome = INTERRUPTED if self._interrupted() else None
        self.end(outcome)
        return None

    def _next(self, timeout_s: float | None) -> Reply | Ending | None:
        deadline = time.monotonic() + (timeout_s or math.inf)
        while not self._interrupted():
            ready = wait([self._events, self._control], POLL_S)
            try:
                if ready == [self._control]:
                    return None
                event = self._events.recv() if ready else None
            except (EOFError, OSError):
                wait([self._control], 5)
                return None
            if isinstance(event, Reply | Ending):
                return event
            if isinstance(event, Section):
                self.report.found.add(event)
            elif isinstance(event, Progress):
                self.report.doing = event.label
                self._progress(event)
            if time.monotonic() > deadline:
                return self._timed_out(timeout_s)
        return INTERRUPTED

    def _timed_out(self, timeout_s: float | None) -> Ending:
        self.signal(signal.SIGUSR1)
        time.sleep(STACK_DUMP_S)
        advice = f"{LOG} shows where it was. Raise timeout_s if it was only slow."
        return Ending(
            "timeout", f"Not finished after timeout_s={timeout_s:g} ({self.report.doing}). {advice}"
        )

    def end(self, ending: Ending | None) -> None:
        """Leave nothing of the worker. With no `ending`, it died by itself, and its exit code tells how."""
        if self._ended:
            return
        self._ended = True
        kill_group(self.report.pid)
        self._events.close()
        try:
            code = self._control.recv()
        except (EOFError, OSError):
            self.report.ending = ending or SERVER_DIED
            return
        self.report.ending = ending or death(code, self.report.doing, oom_kills() > self._kills_before)

"""The parent process's handle on one running worker."""

import contextlib
import math
import os
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait

from runner.result import Section
from runner.runtime.hardware.host import oom_kills
from runner.workers.exit_status import ending_from_exit_code
from runner.workers.fork_server import kill_group
from runner.workers.messages import LOG, Ending, Progress, Reply
from runner.workers.output_mask import OutputMask

POLL_S = 0.2
STACK_DUMP_S = 0.2
INTERRUPTED = Ending("interrupted", "Interrupted.")
SERVER_DIED = Ending("failed", "The process that starts workers died.")


@dataclass
class WorkerReport:
    """What one worker measured and how it ended. It includes the phases finished before any failure."""

    pid: int = 0
    section: Section = field(default_factory=Section)
    ending: Ending = INTERRUPTED
    activity: str = "starting"
    """What the worker was last doing: the label of its last `Progress` message."""

    @property
    def is_on_gpu(self) -> bool:
        return self.section.environment.get("device", "").startswith("cuda")


class WorkerHandle:
    """Exchanges messages with a running worker, and collects what it sends in `report`."""

    def __init__(
        self,
        pid: int,
        events: Connection,
        control: Connection,
        interrupted: Callable[[], bool],
        progress: Callable[[Progress], object],
        mask: OutputMask,
    ) -> None:
        """Talk to the worker over `events`, and get its exit code from the fork server over `control`."""
        self.report = WorkerReport(pid)
        self._events, self._control = events, control
        self._interrupted, self._progress, self._mask = interrupted, progress, mask
        self._kills_before = oom_kills()
        self._ended = False

    def send(self, message: object) -> None:
        with contextlib.suppress(ConnectionError):  # `wait_for_reply` finds out why the worker is gone.
            self._events.send(message)

    def signal(self, number: int) -> None:
        """Send a signal to the worker and to every process that it started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.report.pid, number)

    def wait_for_reply(self, timeout_s: float | None) -> Reply | None:
        """Return the worker's next reply. If it ends first, set `report.ending` and return None."""
        outcome = self._next(timeout_s)
        if isinstance(outcome, Reply):
            return outcome
        if outcome is None:
            # A scheduler's SIGTERM goes to every process, and may reach the worker before the parent.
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
            if isinstance(event, Reply):
                return event
            if isinstance(event, Ending):
                return self._mask.ending(event)
            if isinstance(event, Section):
                self.report.section.add(self._mask.section(event))
            elif isinstance(event, Progress):
                self.report.activity = event.label
                self._progress(event)
            if time.monotonic() > deadline:
                return self._timed_out(timeout_s)
        return INTERRUPTED

    def _timed_out(self, timeout_s: float | None) -> Ending:
        self.signal(signal.SIGUSR1)
        time.sleep(STACK_DUMP_S)
        advice = f"{LOG} shows where it was. Raise timeout_s if it was only slow."
        return Ending(
            "timeout", f"Not finished after timeout_s={timeout_s:g} ({self.report.activity}). {advice}"
        )

    def end(self, ending: Ending | None) -> None:
        """Kill the worker's process group, and record `ending` in the report.

        Pass None if the worker died by itself: the ending is then worked out from its exit code.
        """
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
        finally:
            self._mask.mask_log()
        self.report.ending = ending or ending_from_exit_code(
            code, self.report.activity, oom_kills() > self._kills_before
        )

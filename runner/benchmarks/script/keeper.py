"""Start the script under a process that outlives a killed worker, to end the script and tidy up after it."""

import contextlib
import ctypes
import json
import os
import select
import signal
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import psutil

PR_SET_CHILD_SUBREAPER = 36
POLL_S = 0.02


class Keeper:
    """The worker's handle on that process. All of the script's processes stay its descendants."""

    def __init__(self, start: Callable[[], NoReturn], tidy: Callable[[], None], log: int) -> None:
        """`start` runs in the script's process, whose output goes to the descriptor `log`."""
        wanted, self._wanted = os.pipe()
        self.ending, ending = os.pipe()
        """A descriptor that can be read once the script has ended."""
        self._pid = os.fork()
        if self._pid == 0:
            try:
                _keep(start, tidy, log, wanted, ending)
            finally:
                os._exit(0)
        os.close(wanted)
        os.close(ending)
        self._groups: set[int] = set()

    def processes(self) -> list[psutil.Process]:
        return psutil.Process(self._pid).children(recursive=True)

    def find_groups(self) -> None:
        """torchrun gives each rank a process group of its own."""
        for each in self.processes():
            with contextlib.suppress(ProcessLookupError):
                self._groups |= {os.getpgid(each.pid)} - {self._pid}

    def signal(self, number: int) -> None:
        for group in self._groups:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, number)

    def exit_code(self) -> int:
        """Wait for the script to end."""
        return json.loads(os.read(self.ending, 64) or str(-signal.SIGKILL))

    def stop(self) -> None:
        os.close(self._wanted)
        os.waitpid(self._pid, 0)
        os.close(self.ending)


def _keep(
    start: Callable[[], NoReturn], tidy: Callable[[], None], log: int, wanted: int, ending: int
) -> None:
    os.setsid()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):  # A scheduler signals every process.
        signal.signal(number, lambda *_: None)
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    nothing = os.open(os.devnull, os.O_RDWR)
    for source, standard in ((nothing, 0), (log, 1), (log, 2)):
        os.dup2(source, standard)
    # Python's own objects still refer to the worker's descriptors, so their numbers must not be used again.
    inherited = {int(each.name) for each in Path("/proc/self/fd").iterdir()}
    for descriptor in inherited - {0, 1, 2, wanted, ending, nothing}:
        os.dup2(nothing, descriptor, inheritable=False)
    script = os.fork()
    if script == 0:
        _become_script(start, wanted, ending)
    try:
        while not select.select([wanted], [], [], POLL_S)[0]:
            with contextlib.suppress(ChildProcessError):
                pid, status = os.waitpid(-1, os.WNOHANG)
                if pid == script:
                    os.write(ending, str(os.waitstatus_to_exitcode(status)).encode())
    finally:
        _kill_descendants()
        tidy()


def _become_script(start: Callable[[], NoReturn], *keepers_own: int) -> NoReturn:
    try:
        os.setpgid(0, 0)
        for descriptor in keepers_own:
            os.close(descriptor)
        handlers: dict[int, Any] = dict.fromkeys((signal.SIGTERM, signal.SIGHUP), signal.SIG_DFL)
        for number, handler in (handlers | {signal.SIGINT: signal.default_int_handler}).items():
            signal.signal(number, handler)
        start()
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        os._exit(1)


def _kill_descendants() -> None:
    while descendants := psutil.Process().children(recursive=True):
        for each in descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        with contextlib.suppress(ChildProcessError):
            os.waitpid(-1, 0)
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass

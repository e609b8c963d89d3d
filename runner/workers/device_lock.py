"""Allow one run at a time on each device of a host, whoever starts it and from whichever folder.

The kernel releases these locks when their holder dies. They use flock directly, not a locking library,
because the lock files are shared between users and contain the name of their holder.
"""

import contextlib
import fcntl
import getpass
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from runner.errors import InputError

CPU = "cpu"
POLL_S = 0.1


class DeviceLock:
    """Holds the locks of a set of devices, until the next `acquire` or the end of the `with` block."""

    def __init__(self, interrupted: Callable[[], bool], say: Callable[[str], object]) -> None:
        self._interrupted, self._say = interrupted, say
        self._held = contextlib.ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._held.close()

    def acquire(self, devices: Iterable[str], name: str) -> None:
        """Release the locks held so far, then wait for those of `devices`. Return early if interrupted."""
        self._held.close()
        for device in sorted(devices):  # Every process locks in the same order, to avoid deadlock.
            lock = _open(f"{device}.lock", self._held)
            with contextlib.ExitStack() as stack:
                # A waiting process holds the gate file. So a sweep that releases the lock between its jobs
                # cannot take it back ahead of that process.
                self._wait_for([_open(f"{device}.gate", stack), lock], device)
            if self._interrupted():
                return
            os.ftruncate(lock, 0)
            os.pwrite(lock, f"{name}; process {os.getpid()} of {_user()}".encode(errors="replace"), 0)

    def _wait_for(self, files: list[int], device: str) -> None:
        announced = False
        for file in files:
            while not _try_lock(file) and not self._interrupted():
                if not announced:
                    holder = os.pread(files[-1], 300, 0).decode(errors="replace")
                    self._say(
                        f"Waiting for {'the CPU' if device == CPU else device}, "
                        f"where another run is timing ({holder})."
                    )
                    announced = True
                time.sleep(POLL_S)


def is_free(device: str) -> bool:
    """Return whether no run holds the device or waits for it, and its lock can be used."""
    with contextlib.suppress(InputError), contextlib.ExitStack() as stack:
        return all(_try_lock(_open(f"{device}.{kind}", stack)) for kind in ("gate", "lock"))
    return False


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return f"user {os.getuid()}"


def _try_lock(file: int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _open(name: str, stack: contextlib.ExitStack) -> int:
    # Not TMPDIR, which differs between users and between Slurm jobs.
    folder = Path(os.environ.get("RUNNER_LOCK_DIR", "/tmp/runner-locks"))
    try:
        with contextlib.suppress(FileExistsError):
            folder.mkdir(parents=True)
            folder.chmod(0o777)
        try:
            file = os.open(folder / name, os.O_RDWR | os.O_CREAT | os.O_EXCL)
            os.fchmod(file, 0o666)
        except FileExistsError:
            file = os.open(folder / name, os.O_RDWR | os.O_NOFOLLOW)
    except OSError as error:
        raise InputError(
            f"Cannot lock the device: {error}. Set RUNNER_LOCK_DIR to a folder that all runs here can write."
        ) from None
    stack.callback(os.close, file)
    return file

"""Temporary folders that are removed even if their process is killed."""

import contextlib
import fcntl
import functools
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

_REMOVE_AT_END_OF_INPUT = 'read -r _; rm -rf -- "$FOLDER"'
_until_exit = contextlib.ExitStack()


@contextlib.contextmanager
def folder(parent: Path | None = None, prefix: str = "runner-") -> Iterator[Path]:
    """Yield a new folder in `parent`, or else in the system's temporary folder.

    A shell removes it once this process has closed a pipe, which a kill does too. If that shell is killed as
    well, the next call removes it.
    """
    remove_abandoned(parent, prefix)
    unlocked = Path(tempfile.mkdtemp(prefix=f"{prefix}new-", dir=parent)).absolute()
    path = unlocked.with_name(_own(prefix) + unlocked.name.rpartition("-")[2])
    remover = subprocess.Popen(
        ["/bin/sh", "-c", _REMOVE_AT_END_OF_INPUT],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"FOLDER": str(path), "PATH": os.defpath},
        start_new_session=True,
    )
    try:
        with _locked(unlocked):
            yield unlocked.rename(path)
    finally:
        remover.communicate(b"\n")  # A forked child may hold the pipe open.


@functools.cache
def folder_until_exit() -> Path:
    return _until_exit.enter_context(folder())


def remove_abandoned(parent: Path | None = None, prefix: str = "runner-") -> None:
    for path in Path(parent or tempfile.gettempdir()).glob(f"{_own(prefix)}*"):
        with contextlib.suppress(OSError), _locked(path) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(path)


def _own(prefix: str) -> str:
    """A lock on a shared filesystem may not reach other hosts, so each leaves the others' folders alone."""
    return f"{prefix}{socket.gethostname()}-scratch-"


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[bool]:
    """Yield whether the folder could be locked. NFS locks none."""
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        is_locked = True
    except OSError:
        is_locked = False
    try:
        yield is_locked
    finally:
        os.close(descriptor)

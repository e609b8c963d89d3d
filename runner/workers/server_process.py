"""Start the fork server's process. This module imports little, so that a command can do that first of all."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing.connection import Connection, Pipe
from typing import NamedTuple

from runner.config.locations import PACKAGE, import_path
from runner.workers import device_lock, fork_server


class ServerProcess(NamedTuple):
    """A fork server that is importing torch, and then waits to be told what else to import."""

    process: "subprocess.Popen[bytes]"
    control: Connection
    environ: dict[str, str]
    search_path: list[str]

    def stop(self) -> None:
        self.control.close()
        self.process.kill()
        self.process.wait()


_spares: list[ServerProcess] = []


def start(environ: dict[str, str]) -> ServerProcess:
    """Return a new server, or the spare one if it has this environment."""
    if _spares and (_spares[0].environ, _spares[0].search_path) == (environ, import_path(environ)):
        return _spares.pop()
    stop_spare()
    control, child_end = Pipe()
    boot = (
        "import runpy, sys; sys.path.insert(0, sys.argv[2]); "
        f"runpy.run_module({fork_server.__name__!r}, run_name='__main__')"
    )
    with child_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", boot, str(child_end.fileno()), str(PACKAGE.parent)],
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[child_end.fileno()],
            start_new_session=True,  # So that Ctrl-C reaches only the parent, which records it.
        )
    control.send(search_path := import_path(environ))
    return ServerProcess(process, control, environ, search_path)


@contextlib.contextmanager
def spare() -> Iterator[None]:
    """Have a server import torch while the command is still being read, unless another run is timing."""
    if device_lock.is_free(device_lock.CPU):
        _spares.append(start(dict(os.environ)))
    try:
        yield
    finally:
        stop_spare()


def stop_spare() -> None:
    while _spares:
        _spares.pop().stop()

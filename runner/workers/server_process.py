"""Start the fork server's process. This module imports little, so that a command can do that first of all."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing.connection import Connection, Pipe
from typing import NamedTuple

from runner.config.locations import PACKAGE, PYTHON_VARIABLE, import_path
from runner.workers import device_lock, fork_server

BOOT = f"""
import importlib.util, runpy, sys
spec = importlib.util.spec_from_file_location("runner", sys.argv[2] + "/__init__.py")
sys.modules["runner"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["runner"])
runpy.run_module({fork_server.__name__!r}, run_name="__main__")
"""
"""It loads this very Runner, in whichever environment, and none of the packages that lie beside it."""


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
    with child_end:
        process = subprocess.Popen(
            [
                environ.get(PYTHON_VARIABLE, sys.executable),
                "-P",
                "-c",
                BOOT,
                str(child_end.fileno()),
                str(PACKAGE),
            ],
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[child_end.fileno()],
            start_new_session=True,  # So that Ctrl-C reaches only the parent, which records it.
        )
    search_path = import_path(environ)
    control.send(None if PYTHON_VARIABLE in environ else search_path)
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

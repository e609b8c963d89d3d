"""Start fresh workers, one at a time, from a fork server."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Self

from runner.isolation.handle import INTERRUPTED, POLL_S, SERVER_DIED, Handle, Report
from runner.messages import Check, Measure, Progress, Stand, Survey
from runner.spec.run import RunSpec


def preload(specs: Sequence[RunSpec]) -> list[str]:
    modules = [f"runner.benchmarks.{spec.benchmark.kind}" for spec in specs]
    builders = [spec.model.builder.rpartition(".")[0] for spec in specs]
    # A user's module may touch CUDA as it is imported, which a process that forks must not do.
    return list(dict.fromkeys(modules + [name for name in builders if name.startswith("runner.")]))


class Launcher:
    def __init__(self, preload: Sequence[str], interrupted: Callable[[], bool]) -> None:
        self._preload = list(preload)
        self._interrupted = interrupted
        self._server: subprocess.Popen[bytes] | None = None
        self._environ: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()

    def start(self, environ: dict[str, str]) -> None:
        """Begin importing in the background. Libraries read variables on import, so a change restarts it."""
        if self._server and self._server.poll() is None and environ == self._environ:
            return
        self._stop()
        self._control, theirs = Pipe()
        home = str(Path(__file__).parents[2])
        boot = (
            "import runpy, sys; sys.path.insert(0, sys.argv[2]); runpy.run_module('runner.isolation.server', "
            "run_name='__main__')"
        )
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-c", boot, str(theirs.fileno()), home],
                env=environ,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C reaches the session alone, which then records it.
            )
        # The worker finds what this process finds, after anything that the job's own PYTHONPATH adds.
        own = environ.get("PYTHONPATH", "")
        added = own.split(os.pathsep) if own != os.environ.get("PYTHONPATH", "") else []
        self._control.send(([*added, *sys.path, str(Path.cwd())], self._preload))
        self._environ, self._ready = environ, False

    def wait_until_ready(self) -> bool:
        try:
            while not self._ready and not self._interrupted():
                self._ready = self._control.poll(POLL_S) and self._control.recv() == "ready"
        except (EOFError, ConnectionError):
            self._stop()
        return self._ready and not self._interrupted()

    def spawn(
        self,
        order: Measure | Check | Stand | Survey,
        environ: dict[str, str],
        progress: Callable[[Progress], object],
    ) -> Handle | Report:
        """A running worker, which the caller must end; or the report of why there is none."""
        self.start(environ)
        if not self.wait_until_ready():
            return Report(ending=INTERRUPTED if self._interrupted() else SERVER_DIED)
        events, theirs = Pipe()
        try:
            with theirs, socket.socket(fileno=os.dup(self._control.fileno())) as channel:
                socket.send_fds(channel, [b"."], [theirs.fileno()])
            handle = Handle(self._control.recv(), events, self._control, self._interrupted, progress)
        except (EOFError, ConnectionError):
            self._stop()
            return Report(ending=SERVER_DIED)
        handle.send(order)
        return handle

    def run(
        self,
        order: Measure | Check | Survey,
        environ: dict[str, str],
        timeout_s: float | None,
        progress: Callable[[Progress], object],
    ) -> Report:
        worker = self.spawn(order, environ, progress)
        if isinstance(worker, Report):
            return worker
        try:
            worker.follow(timeout_s)
        finally:
            worker.end(INTERRUPTED)
        return worker.report

    def _stop(self) -> None:
        if self._server:
            self._control.close()
            self._server.kill()
            self._server.wait()
            self._server = None

"""Start fresh workers, one at a time, from a fork server."""

import contextlib
import os
import socket
from collections.abc import Callable, Sequence
from multiprocessing.connection import Pipe
from typing import Self

from runner import benchmarks
from runner.errors import InputError
from runner.refs.checkout import Checkouts
from runner.spec.run import RunSpec
from runner.workers import server_process
from runner.workers.handle import INTERRUPTED, POLL_S, SERVER_DIED, WorkerHandle, WorkerReport
from runner.workers.messages import CheckSpecs, Ending, ListGpus, Measure, Progress, WorkerTask, specs_of
from runner.workers.output_mask import OutputMask


def preload(specs: Sequence[RunSpec]) -> list[str]:
    """Return the modules that the fork server should import before it forks workers for these specs."""
    modules = [benchmarks.module_name(spec.benchmark.kind) for spec in specs]
    # With `ref`, a builder's library may be the very code to check out, as in a clone of timm.
    has_ref = any(spec.ref for spec in specs)
    builders = [] if has_ref else [spec.model.builder.rpartition(".")[0] for spec in specs]
    # Leave out users' modules: one may initialise CUDA on import, which a process that forks must not do.
    return list(dict.fromkeys(modules + [name for name in builders if name.startswith("runner.")]))


class Launcher:
    """Owns one fork server, and has it start a worker for each task."""

    def __init__(self, preload: Sequence[str], interrupted: Callable[[], bool]) -> None:
        self._preload = list(preload)
        self._interrupted = interrupted
        self._server: server_process.ServerProcess | None = None
        self._checkouts = Checkouts()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()
        self._checkouts.close()

    def start(self, environ: dict[str, str]) -> None:
        """Start the fork server, without waiting for its imports.

        Libraries read environment variables on import, so a different `environ` restarts the server.
        """
        if self._server and self._server.process.poll() is None and environ == self._server.environ:
            return
        self._stop()
        self._server = server_process.start(environ)
        self._control, self._ready = self._server.control, False
        with contextlib.suppress(ConnectionError):  # `wait_until_ready` finds out that it has died.
            self._control.send(self._preload)

    def wait_until_ready(self) -> bool:
        try:
            while not self._ready and not self._interrupted():
                self._ready = self._control.poll(POLL_S) and self._control.recv() == "ready"
        except (EOFError, ConnectionError):
            self._stop()
        return self._ready and not self._interrupted()

    def spawn(
        self,
        task: WorkerTask,
        environ: dict[str, str],
        progress: Callable[[Progress], object],
    ) -> WorkerHandle | WorkerReport:
        """Start a worker on a task. Return its handle, or a report of why it could not be started.

        The caller must `end` the handle.
        """
        self.start(environ)
        try:
            revision = next((spec.revision for spec in specs_of(task)), None)
            checkout = self._checkouts.of(revision) if revision else None
        except InputError as error:
            return WorkerReport(ending=Ending("failed", str(error), refused=True))
        if not self.wait_until_ready():
            return WorkerReport(ending=INTERRUPTED if self._interrupted() else SERVER_DIED)
        events, child_end = Pipe()
        try:
            self._control.send(mask := OutputMask(task, environ, checkout))
            with child_end, socket.socket(fileno=os.dup(self._control.fileno())) as channel:
                socket.send_fds(channel, [b"."], [child_end.fileno()])
            pid = self._control.recv()
            handle = WorkerHandle(pid, events, self._control, self._interrupted, progress, mask)
        except (EOFError, ConnectionError):
            self._stop()
            return WorkerReport(ending=SERVER_DIED)
        handle.send((task, checkout))
        return handle

    def run(
        self,
        task: Measure | CheckSpecs | ListGpus,
        environ: dict[str, str],
        timeout_s: float | None,
        progress: Callable[[Progress], object],
    ) -> WorkerReport:
        worker = self.spawn(task, environ, progress)
        if isinstance(worker, WorkerReport):
            return worker
        try:
            worker.wait_for_reply(timeout_s)
        finally:
            worker.end(INTERRUPTED)
        return worker.report

    def _stop(self) -> None:
        if self._server:
            self._server.stop()
            self._server = None

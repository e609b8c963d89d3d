"""One start of the script: its processes, its isolation, and the line to the hooks in it."""

import contextlib
import json
import os
import select
import shutil
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, Self

from runner import scratch
from runner.benchmarks.script import environment, failures, interpreter, isolation, written_files
from runner.benchmarks.script.keeper import Keeper
from runner.errors import InputError, ScriptFailed, Unsupported
from runner.script_hooks import protocol
from runner.script_hooks.protocol import Setup, StepReport, Window
from runner.spec.script import ScriptRunSpec

NOT_ISOLATED = "not isolated"
"""A file in the exchange folder, with the reason."""
CANNOT_ISOLATE = (
    "Runner cannot keep the script from changing your files here ({}). That needs Linux 5.13, user "
    "namespaces, and outputs/ or TMPDIR on a local disk. To let it write and use the network, pass "
    "benchmark.isolate=false."
)
SEVERAL_PROCESSES = (
    "Two of the command's processes take steps, and they are not ranks of torch.distributed. "
    "Give Runner the command that starts one of them."
)
EXIT_WAIT_S = 10.0
"""How long a script may take to exit, once its last process with steps has."""
POLL_S = 0.5


class CannotIsolate(InputError):
    """The kernel has refused a namespace or an overlay."""


@dataclass(frozen=True)
class ScriptJob:
    """A script to measure, and where its output and its progress go."""

    spec: ScriptRunSpec
    folder: Path
    log: Path
    progress: Callable[[str], object]


@dataclass(frozen=True)
class Launch:
    """How to start the script this time."""

    times_calls: bool = False
    keeps_results: bool = False
    keeps_files: bool = False
    reuses_imports: bool = False
    writes_to_temporary: bool = False
    """Whether the overlays go in the temporary folder, because the run's own cannot hold them."""


class ScriptProcess:
    """The script runs only while a window is asked for. In between, all its processes are suspended."""

    def __init__(self, job: ScriptJob, launch: Launch) -> None:
        self._job, self._launch, self._stack = job, launch, contextlib.ExitStack()
        if not shutil.which(job.spec.benchmark.words[0]):
            hint = "Start it with its interpreter, as in `-- python train.py`."
            raise InputError(f"There is no program {job.spec.benchmark.words[0]}. {hint}")
        with self._stack as stack:
            self.exchange = stack.enter_context(scratch.folder()).resolve()
            self._listener: Any = stack.enter_context(socket.socket(socket.AF_UNIX))
            with protocol.socket_address(self.exchange) as address:
                self._listener.bind(address)
            self._listener.listen()
            self.keeper = self._start()
            stack.callback(self.keeper.stop)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def _start(self) -> Keeper:
        job, launch, spec = self._job, self._launch, self._job.spec
        setup = Setup(
            spec.settings, spec.benchmark.step, os.getpid(), launch.times_calls, launch.keeps_results
        )
        (self.exchange / protocol.SETUP).write_text(json.dumps(vars(setup)), encoding="utf-8")
        self.environ = environment.variables(spec, self.exchange)
        walls, words = self._isolation() if spec.benchmark.isolate else None, spec.benchmark.words

        def start() -> NoReturn:
            with (self.exchange / NOT_ISOLATED).open("w", encoding="utf-8") as refusal:
                try:
                    if walls:
                        isolation.enter(walls)
                except OSError as error:
                    print(error.strerror, end="", file=refusal, flush=True)
                    os._exit(1)
            if launch.reuses_imports:
                interpreter.run(words, self.environ)
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            os.execvpe(words[0], words, self.environ)

        def tidy() -> None:
            if walls:
                written_files.collect(
                    walls.writes, job.folder / written_files.FOLDER if launch.keeps_files else None
                )

        with job.log.open("ab") as log:
            self._log_start, self.started = log.tell(), time.perf_counter()
            return Keeper(start, tidy, log.fileno())

    def _isolation(self) -> isolation.Isolation:
        benchmark = self._job.spec.benchmark
        benchmark.compiler_cache.mkdir(parents=True, exist_ok=True)
        parent = None if self._launch.writes_to_temporary else self._job.folder
        writes = Path(tempfile.mkdtemp(prefix=".script-writes-", dir=parent)).resolve()
        has_ranks = any(
            name in word for word in benchmark.words for name in ("torchrun", "torch.distributed")
        )
        shared = [self.exchange, benchmark.compiler_cache.resolve()]
        return isolation.Isolation(writes, shared, benchmark.network, has_ranks)

    def first_report(self) -> StepReport:
        """Wait for the first step. The report may instead name a kind of step that the script does have."""
        while not (ready := select.select([self._listener, self.keeper.ending], [], [], POLL_S)[0]):
            is_loaded = (self.exchange / protocol.LOADED).exists()
            self._job.progress("waiting for the script's first step" if is_loaded else "starting the script")
        if self._listener not in ready:
            self._require_clean_exit()
            is_loaded = (self.exchange / protocol.LOADED).exists()
            raise self.failure(failures.NO_STEPS if is_loaded else failures.NOT_LOADED)
        self._connection = self._stack.enter_context(self._listener.accept()[0])
        self._channel = self._stack.enter_context(self._connection.makefile("r"))
        return self._receive("starting the script")

    def run(self, window: Window, label: str) -> StepReport:
        with contextlib.suppress(OSError):  # `_receive` finds out why the script is gone.
            self._connection.sendall(f"{json.dumps(vars(window))}\n".encode())
        self.keeper.signal(signal.SIGCONT)
        return self._receive(label)

    def _receive(self, label: str) -> StepReport:
        watched = [self._channel, self._listener, self.keeper.ending]
        while not (ready := select.select(watched, [], [], POLL_S)[0]):
            self._job.progress(label)
        if self._listener in ready:
            raise ScriptFailed(SEVERAL_PROCESSES)
        line = ""
        with contextlib.suppress(ConnectionError):
            line = self._channel.readline() if self._channel in ready else ""
        if not line.endswith("\n"):
            self._require_clean_exit()
            raise self.failure(
                "The script's process with the steps ended without Python's own way of exiting."
            )
        report = StepReport(**json.loads(line))
        if report.is_last:
            self._require_clean_exit()
        else:
            self.keeper.signal(signal.SIGSTOP)
        if report.refusal:
            raise Unsupported(report.refusal)
        if report.is_first:
            self.keeper.find_groups()
            self.keeper.signal(signal.SIGSTOP)
        return report

    def _require_clean_exit(self) -> None:
        ready = select.select([self.keeper.ending, self._listener], [], [], EXIT_WAIT_S)[0]
        if self._listener in ready:
            raise ScriptFailed(SEVERAL_PROCESSES)
        if ready and (code := self.keeper.exit_code()):
            if reason := (self.exchange / NOT_ISOLATED).read_text(encoding="utf-8"):
                raise CannotIsolate(CANNOT_ISOLATE.format(reason))
            raise failures.of_exit(code, self._output(), self._job.spec)

    def failure(self, message: str) -> ScriptFailed:
        return failures.with_output(message, self._output())

    def _output(self) -> str:
        return failures.end_of_output(self._job.log, self._log_start)

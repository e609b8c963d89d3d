"""Sample the stacks of the script and of its loaders' workers, with py-spy."""

import contextlib
import itertools
import json
import operator
import shutil
import signal
import subprocess
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from runner.errors import shortened
from runner.script_hooks.frames import HOOKS, Frame

RATE_HZ = 97
"""A prime, so that the samples do not keep step with a script's own period."""
WRITING_S = 120
Thread = tuple[int, int]
"""A process's id, and that of a thread in it."""


class Stay(NamedTuple):
    """A time during which a thread's stack was the same. Its seconds count from the first profiled step."""

    stack: tuple[Frame, ...]
    start: float
    end: float


@dataclass
class Sampled:
    """What py-spy has seen, or why it saw nothing."""

    main: list[Stay] = field(default_factory=list)
    by_worker: dict[int, list[Stay]] = field(default_factory=dict)
    """Of the loaders' workers, by process id."""
    problem: str | None = None

    @property
    def loaders(self) -> list[Stay]:
        return [stay for stays in self.by_worker.values() for stay in stays]


@contextlib.contextmanager
def sampling(pid: int, folder: Path) -> Iterator[Sampled]:
    """The script must be held as this begins. What is yielded is filled in at the end."""
    found, trace = Sampled(), folder / "samples.json"
    if not (program := shutil.which("py-spy", path=sysconfig.get_path("scripts")) or shutil.which("py-spy")):
        found.problem = "py-spy is not installed"
        yield found
        return
    options = ["--subprocesses", "--idle", "--nonblocking", "--full-filenames", "--format=chrometrace"]
    command = [program, "record", f"--pid={pid}", f"--rate={RATE_HZ}", f"--output={trace}", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as spy:
        assert spy.stdout
        try:
            said = spy.stdout.readline()
            with contextlib.suppress(subprocess.TimeoutExpired):
                spy.wait(10 / RATE_HZ)  # Its first samples show where the held script begins.
            yield found
            spy.send_signal(signal.SIGINT)
            said += spy.communicate(timeout=WRITING_S)[0]
        finally:
            spy.kill()
    if trace.is_file() and trace.stat().st_size:
        _read(json.loads(trace.read_text(encoding="utf-8")), pid, found)
    if not found.main:
        found.problem = f"py-spy could not read the script's process ({shortened(said, 200)})"


def _read(events: list[dict[str, Any]], pid: int, found: Sampled) -> None:
    stays = _stays(events)
    main = next((key for key, own in stays.items() if key[0] == pid and any(map(_is_held, own))), None)
    if main is None:
        return
    began = next(stay.end for stay in stays[main] if _is_held(stay))
    loaders = [key for key, own in stays.items() if key != main and any(map(_is_loader, own))]
    root = next(stay.stack[0].file for stay in stays[main] if _is_held(stay))
    # The script runs on as its stack is read, so now and then a sample lacks the outer frames.
    stays[main] = [stay for stay in stays[main] if stay.stack[0].file == root]
    for key in (main, *loaders):
        shifted = (Stay(stay.stack, stay.start - began, stay.end - began) for stay in stays[key])
        own = found.main if key == main else found.by_worker.setdefault(key[0], [])
        own += (each for each in shifted if not _is_held(each))


def _stays(events: list[dict[str, Any]]) -> dict[Thread, list[Stay]]:
    """A stack lasts until its thread's next sample."""
    found: dict[Thread, list[Stay]] = defaultdict(list)
    for thread, now, stack in _samples(events):
        own = found[thread]
        if own:
            own[-1] = own[-1]._replace(end=now)
        if not own or own[-1].stack != stack:
            own.append(Stay(stack, now, now))
    return {thread: [each for each in own if each.stack] for thread, own in found.items()}


def _samples(events: list[dict[str, Any]]) -> Iterator[tuple[Thread, float, tuple[Frame, ...]]]:
    """py-spy writes how a stack differs from the last one with its thread id, in whichever process.

    A forked process has its parent's thread id, so the events of both change one stack.
    """
    stacks: dict[int, list[Frame]] = defaultdict(list)
    for (pid, tid, moment), changes in itertools.groupby(events, operator.itemgetter("pid", "tid", "ts")):
        for event in changes:
            if event["ph"] == "B":
                stacks[tid].append(Frame(event["args"]["filename"], event["name"], event["args"]["line"]))
            elif event["ph"] == "E":
                stacks[tid].pop()
        # A frame without a file names a process.
        yield (pid, tid), moment / 1e6, tuple(each for each in stacks[tid] if each.file)


def _is_held(stay: Stay) -> bool:
    """A forked worker has its parent's frames too, so only the innermost ones are looked at."""
    return any(each.file.startswith(HOOKS) and each.function.endswith("_hold") for each in stay.stack[-5:])


def _is_loader(stay: Stay) -> bool:
    return any(each.function == "_worker_loop" and "/utils/data/" in each.file for each in stay.stack)

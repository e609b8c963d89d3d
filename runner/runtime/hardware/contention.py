"""Measure how much CPU time this process lost to other work, from Linux's scheduler statistics."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from runner.result import RunWarning

REMEDY = "Stop that work, or run again when the machine is quiet."
CONTENDED_SHARE = 0.10
MIN_LOST_S = 0.03
"""The kernel counts other processes' time in ticks of 10 ms, so a smaller loss is not called contention."""


@dataclass(frozen=True)
class Contention:
    """The CPU time that the process's threads wanted in some period, and how much of it they did not get."""

    wanted_s: float
    waited_s: float
    """Spent ready to run while another process had the core."""
    stolen_s: float
    """Spent on a virtual CPU that the host was not running."""

    @property
    def wait_share(self) -> float:
        return self.waited_s / self.wanted_s

    @property
    def steal_share(self) -> float:
        return self.stolen_s / self.wanted_s

    @property
    def share(self) -> float:
        return self.wait_share + self.steal_share

    def share_of(self, wall_s: float) -> float:
        """Return the share of a short period that was lost. A step that mostly sleeps wants little CPU."""
        return (self.waited_s + self.stolen_s) / max(self.wanted_s, wall_s)

    @property
    def is_notable(self) -> bool:
        return self.share > CONTENDED_SHARE and self.waited_s + self.stolen_s > MIN_LOST_S

    def warning(self, during: str, consequence: str = "") -> RunWarning:
        message = (
            f"{during}: {self.share:.0%} of the CPU time that the worker wanted went to other work "
            f"({self.wait_share:.0%} to other processes, {self.steal_share:.0%} stolen by the host)."
        )
        return RunWarning("contended", message + consequence, REMEDY, during)


class _SchedulerCounts:
    """The threads' waits and the CPUs' times at the start of a period."""

    def __init__(self, waits: dict[str, float]) -> None:
        self._cpus = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        self._waits, self._busy_and_stolen = waits, _busy_and_stolen(self._cpus)

    def contention_since(self, waits: dict[str, float], own: float, children: float) -> Contention:
        """`own` is the CPU time of the threads in `waits`, and `children` that of the run's other work."""
        busy, stolen = (
            now - then for now, then in zip(_busy_and_stolen(self._cpus), self._busy_and_stolen, strict=True)
        )
        waited = sum(wait - self._waits.get(thread, 0.0) for thread, wait in waits.items())
        # The worker's own threads and loaders also wait for each other, which is part of what is measured.
        waited = max(min(waited, busy - own - children), 0.0)
        stolen *= own / max(busy, own, 1e-9)
        return Contention(max(own + waited + stolen, 1e-9), waited, stolen)


class ContentionMeter:
    """Starts counting when it is made. It reads no loss where the kernel keeps no such statistics."""

    def __init__(self) -> None:
        self._start = _SchedulerCounts(_thread_waits())
        self._children, self._own = _children_seconds(), time.process_time()

    def used_seconds(self) -> float:
        """Return the CPU time of this process and of its loader's processes."""
        return time.process_time() - self._own + _children_seconds() - self._children

    def read(self, other_ranks_s: float = 0.0) -> Contention:
        """`other_ranks_s` is the CPU time of the run's other ranks on this host, which is not other work."""
        own = time.process_time() - self._own
        children = _children_seconds() - self._children + other_ranks_s
        return self._start.contention_since(_thread_waits(), own, children)


class ProcessTreeMeter:
    """The same for other processes than this one, which `processes` lists."""

    def __init__(self, processes: Callable[[], list[psutil.Process]]) -> None:
        self._processes = processes
        waits, self._own = self._waits_and_seconds()
        self._start = _SchedulerCounts(waits)

    def _waits_and_seconds(self) -> tuple[dict[str, float], float]:
        waits, seconds = dict[str, float](), time.process_time()
        for each in self._processes():
            with contextlib.suppress(psutil.Error):
                waits |= _thread_waits(str(each.pid))
                seconds += sum(each.cpu_times()[:4])
        return waits, seconds

    def read(self) -> Contention:
        waits, seconds = self._waits_and_seconds()
        return self._start.contention_since(waits, max(seconds - self._own, 0.0), children=0.0)


def _thread_waits(process: str = "self") -> dict[str, float]:
    """Return the seconds that each thread has spent in a run queue."""
    waits = {}
    for file in Path("/proc", process, "task").glob("*/schedstat"):
        with contextlib.suppress(OSError):  # The thread has ended.
            waits[file.parent.name] = int(file.read_bytes().split()[1]) / 1e9
    return waits


def _busy_and_stolen(cpus: list[int]) -> tuple[float, float]:
    every = psutil.cpu_times(percpu=True)
    times = [every[cpu] for cpu in cpus if cpu < len(every)]
    return sum(each.user + each.nice + each.system for each in times), sum(each.steal for each in times)


def _children_seconds() -> float:
    """Return the CPU time of a DataLoader's processes, both running and ended."""
    running = 0.0
    for child in multiprocessing.active_children():
        with contextlib.suppress(psutil.Error):
            running += sum(psutil.Process(child.pid).cpu_times()[:2])
    ended = os.times()
    return running + ended.children_user + ended.children_system

"""Clocks that time work as a series of consecutive laps."""

import itertools
import time
from collections.abc import Callable
from typing import Any, Protocol


class Clock(Protocol):
    """A stopwatch with laps. Each lap begins where the last one ended, so no time goes uncounted."""

    def start(self) -> None:
        """Wait for the device to go idle, then begin the first lap."""

    def mark(self) -> None:
        """End a lap and begin the next."""

    def stop(self) -> list[float]:
        """Wait for the marked work, and return the seconds of each lap."""


class HostClock:
    """Measures wall time. With `synchronize`, a lap lasts until the device has finished, as latency needs."""

    def __init__(
        self, synchronize: Callable[[], object] | None = None, now: Callable[[], float] = time.perf_counter
    ) -> None:
        self._synchronize = synchronize
        self._now = now
        self._marks: list[float] = []

    def start(self) -> None:
        self._marks = []
        self.mark()

    def mark(self) -> None:
        if self._synchronize:
            self._synchronize()
        self._marks.append(self._now())

    def stop(self) -> list[float]:
        return [end - start for start, end in itertools.pairwise(self._marks)]


class EventClock:
    """Measures device time, with a ring buffer of CUDA events.

    The host waits only for an event `depth` marks old, so the device's queue never drains, and a
    budget is overrun by at most that many laps.
    """

    def __init__(self, new_event: Callable[[], Any], synchronize: Callable[[], object], depth: int) -> None:
        self._synchronize = synchronize
        self._ring = [new_event() for _ in range(depth + 1)]
        for event in self._ring:
            event.record()  # CUDA creates an event when it is first recorded.
        self._marks = 0
        self._laps: list[float] = []

    def start(self) -> None:
        self._marks = 0
        self._laps = []
        self._synchronize()
        self.mark()

    def mark(self) -> None:
        if self._marks >= len(self._ring):
            self._read_oldest()
        self._ring[self._marks % len(self._ring)].record()
        self._marks += 1

    def stop(self) -> list[float]:
        self._synchronize()
        while len(self._laps) < self._marks - 1:
            self._read_oldest()
        return self._laps

    def _read_oldest(self) -> None:
        lap, size = len(self._laps), len(self._ring)
        start, end = self._ring[lap % size], self._ring[(lap + 1) % size]
        end.synchronize()
        self._laps.append(start.elapsed_time(end) / 1000)

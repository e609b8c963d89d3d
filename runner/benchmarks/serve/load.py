"""Serve a schedule of requests in real time.

No thread generates them, so none can take a core from the model or be held up by it. The arrivals are drawn
beforehand, and an instance that is free takes those that are due, or waits for the next.
"""

import contextlib
import fcntl
import os
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from runner.benchmarks.serve.queueing import Batching

SPIN_S = 0.001
"""The end of a wait is spent spinning, because a sleep can overshoot by about this much."""
now = time.perf_counter  # On Linux, every process reads the same clock.


class Served(NamedTuple):
    """One batch that an instance has served."""

    first: int
    size: int
    length: int
    """What its samples were padded to. 1 if their lengths do not vary."""
    ready: float
    """When both the batch and the instance were."""
    start: float
    done: float

    @property
    def seconds(self) -> float:
        return self.done - self.ready


class Turnstile:
    """The position of the first request that no instance has taken. Several instances share it in a file."""

    def __init__(self, file: Path | None) -> None:
        self.position = 0
        self._file = os.open(file, os.O_RDWR | os.O_CREAT) if file else None

    def __enter__(self) -> None:
        if self._file is not None:
            fcntl.flock(self._file, fcntl.LOCK_EX)
            self.position = int.from_bytes(os.pread(self._file, 8, 0))

    def __exit__(self, *error: object) -> None:
        if self._file is not None:
            os.pwrite(self._file, self.position.to_bytes(8), 0)
            fcntl.flock(self._file, fcntl.LOCK_UN)

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)


def wait_until(moment: float) -> float:
    if (left := moment - now() - SPIN_S) > 0:
        time.sleep(left)
    while (current := now()) < moment:
        pass
    return current


def serve(
    arrivals: Sequence[float],
    batching: Batching,
    answer: Callable[[int, int], int],
    deadline: float,
    shared_file: Path | None,
) -> Iterator[Served]:
    """Yield this instance's batches. `answer` takes a position and a size, and returns the length."""
    free = now()
    with contextlib.closing(Turnstile(shared_file)) as turnstile:
        while free < deadline:
            with turnstile:  # Other instances that are free wait here for the batch after this one.
                if (first := turnstile.position) >= len(arrivals):
                    return
                start = wait_until(ready := max(free, batching.due(arrivals, first)))
                turnstile.position = end = batching.end(arrivals, first, start)
            length = answer(first, end - first)
            yield Served(first, end - first, length, ready, start, free := now())

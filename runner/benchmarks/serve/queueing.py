"""A simulated queue, through which measured service times are replayed. It follows `load.py`'s rules."""

import bisect
import heapq
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

RAMP_UP = 0.05
"""The share of a run's requests that is left out, because its queue starts empty."""
LOADS = (0.97, 0.9, 0.8, 0.65, 0.5, 0.35, 0.2, 0.1, 0.03, 0.003)
"""The shares of the saturated rate that are tried in turn. With `max_wait_ms`, a lower one can be worse."""
HALVINGS = 6


class Batching(NamedTuple):
    """How requests are handed to the instances."""

    instances: int
    max_batch: int
    max_wait_s: float

    def due(self, arrivals: Sequence[float], first: int) -> float:
        """Return when the batch that begins with this request is full, or has waited for long enough."""
        last = first + self.max_batch - 1
        latest = arrivals[first] + self.max_wait_s
        return min(arrivals[last], latest) if last < len(arrivals) else latest

    def end(self, arrivals: Sequence[float], first: int, now: float) -> int:
        """Return the position after the last request that the batch takes at this time."""
        return bisect.bisect_right(arrivals, now, first + 1, min(first + self.max_batch, len(arrivals)))


def poisson_arrivals(rate: float, requests: int, generator: np.random.Generator) -> np.ndarray:
    """Return the times of a Poisson process, given that it has exactly its rate over the whole run."""
    return np.sort(generator.uniform(0, requests / rate, requests))


@dataclass(frozen=True)
class Queue:
    """A way of batching, with the service times of each batch size in the order in which they were measured.

    That order keeps slow spells together, as they are in a real run.
    """

    batching: Batching
    service: Sequence[np.ndarray]
    """The seconds of batches of 1, of 2, and so on."""

    @property
    def saturated_rate(self) -> float:
        """The rate when the queue is never empty, so that every batch is full."""
        return self.batching.instances * self.batching.max_batch / float(self.service[-1].mean())

    def slowed(self, factor: float) -> "Queue":
        return Queue(self.batching, [factor * each for each in self.service])

    def latencies(self, rate: float, requests: int, generator: np.random.Generator) -> np.ndarray:
        """Return the seconds from each request's arrival to its answer, in one run, without its ramp-up."""
        arrivals, start = poisson_arrivals(rate, requests, generator), generator.random()
        service = [np.roll(each, -int(start * len(each))) for each in self.service]
        if self.batching[:2] == (1, 1):  # Lindley's recursion, which needs no loop.
            own = np.resize(service[0], requests)
            work = np.cumsum(own)
            answers = work + np.maximum.accumulate(arrivals - work + own)
        else:
            answers = self._answers(arrivals.tolist(), [itertools.cycle(each.tolist()) for each in service])
        return (answers - arrivals)[int(RAMP_UP * requests) :]

    def _answers(self, arrivals: list[float], service: list[Iterator[float]]) -> np.ndarray:
        due, end, free = self.batching.due, self.batching.end, [0.0] * self.batching.instances
        first, ends, sizes = 0, [], []
        while first < len(arrivals):
            start = max(free[0], due(arrivals, first))
            size = end(arrivals, first, start) - first
            heapq.heapreplace(free, done := start + next(service[size - 1]))
            ends.append(done)
            sizes.append(size)
            first += size
        return np.repeat(ends, sizes)

    def percentiles(self, rate: float, requests: int, ranks: Sequence[float], seed: int = 0) -> np.ndarray:
        return np.percentile(self.latencies(rate, requests, np.random.default_rng(seed)), ranks)

    def highest_rate(self, limit_s: float, requests: int, seed: int = 0) -> float:
        """Return the highest rate whose p99 is within the limit, or 0 if none is."""

        def is_within(load: float) -> bool:
            return bool(self.percentiles(load * self.saturated_rate, requests, [99], seed)[0] <= limit_s)

        for high, low in itertools.pairwise((1.0, *LOADS)):
            if is_within(low):
                for _ in range(HALVINGS if high < 1 else HALVINGS // 2):
                    middle = math.sqrt(low * high)
                    low, high = (middle, high) if is_within(middle) else (low, middle)
                return math.sqrt(low * high) * self.saturated_rate
        return 0.0

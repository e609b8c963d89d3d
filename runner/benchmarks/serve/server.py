"""One instance's part in a run. Every instance calls the same methods in the same order."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from runner.benchmarks.harness.context import Context
from runner.benchmarks.serve import load
from runner.benchmarks.serve.load import Served
from runner.benchmarks.serve.queueing import RAMP_UP, Batching, poisson_arrivals
from runner.benchmarks.serve.requests import Requests
from runner.runtime.engines.base import Step

MOST_REQUESTS = 1_000_000
"""In one stretch of load. At a very high rate, it ends sooner than planned."""
HEAD_START_S = 0.05
DRAINING_SHARE, DRAINING_BATCHES = 0.2, 10
"""After the last arrival, the instances get this share of the run and this many batches' time to finish."""


@dataclass(frozen=True)
class LoadRun:
    """What became of requests that arrived at one rate."""

    rate: float
    arrivals: np.ndarray
    batches: list[Served]

    def _of_each(self, field: str) -> np.ndarray:
        """Return each request's seconds from its arrival to that moment. Infinity if it was never served."""
        moments = np.repeat(
            [getattr(each, field) for each in self.batches], [each.size for each in self.batches]
        )
        moments = np.pad(moments, (0, len(self.arrivals) - len(moments)), constant_values=np.inf)
        return (moments - self.arrivals)[int(RAMP_UP * len(self.arrivals)) :]

    @property
    def latencies(self) -> np.ndarray:
        return self._of_each("done")

    @property
    def waits(self) -> np.ndarray:
        return self._of_each("start")


@dataclass
class Server:
    """Runs the model on batches of requests, back to back or as they arrive."""

    context: Context
    step: Step
    requests: Requests
    batching: Batching
    folder: Path
    """For the file that several instances share."""
    served: int = 0
    """The requests that this instance has answered."""
    _runs: int = 0

    def agreed(self, value: Callable[[], Any]) -> Any:
        """Have the first instance work something out for all."""
        group = self.context.group
        return group.gather(None if group.rank else value())[0]

    def _answer(self, chosen: Sequence[int]) -> int:
        self.step(self.requests.batch(chosen))
        self.context.device.synchronize()
        self.served += len(chosen)
        return max(map(self.requests.lengths.item, chosen))

    def back_to_back(self, sizes: Sequence[int], seconds: float) -> list[list[Served]]:
        """Serve batches of these sizes in turn, each at least once. Return the batches of each instance."""
        generator, found = np.random.default_rng(), list[Served]()
        drawn = itertools.cycle(self.requests.draw(generator, 100_003))
        self.context.group.barrier()
        deadline = (free := load.now()) + seconds
        for size in itertools.cycle(sizes):
            length = self._answer(list(itertools.islice(drawn, size)))
            found.append(Served(0, size, length, free, free, free := load.now()))
            if len(found) >= len(sizes) and (free >= deadline or len(found) >= MOST_REQUESTS):
                break
        return self.context.group.gather(found)

    def at_the_extremes(self) -> list[Served]:
        """Serve samples of every range of lengths, three times each, so that one stall does not mislead."""
        found, free = list[Served](), load.now()
        for sample in 3 * self.requests.extremes:
            found.append(Served(0, 1, self._answer([sample]), free, free, free := load.now()))
        return list(itertools.chain(*self.context.group.gather(found)))

    def under_load(self, rate: float, seconds: float, batch_s: float) -> LoadRun:
        """Serve Poisson arrivals. They differ from run to run, or repeats would all share one's luck."""
        generator = np.random.default_rng(self.agreed(lambda: np.random.SeedSequence().entropy))
        count = min(max(round(rate * seconds), 1), MOST_REQUESTS)
        offsets = poisson_arrivals(rate, count, generator)
        chosen = self.requests.draw(generator, count)
        self._runs += 1
        shared = self.folder / f"queue {self._runs}" if self.batching.instances > 1 else None
        draining_s = DRAINING_SHARE * count / rate + DRAINING_BATCHES * batch_s + self.batching.max_wait_s
        self.context.progress(f"serve: {rate:,.4g} requests/s", 0, None)
        self.context.group.barrier()
        # Making the list takes under 0.1 µs for each request.
        arrivals = self.agreed(lambda: load.now() + HEAD_START_S + count * 1e-7) + offsets
        own = load.serve(
            arrivals.tolist(),
            self.batching,
            lambda first, size: self._answer(chosen[first : first + size]),
            arrivals[-1] + draining_s,
            shared,
        )
        return LoadRun(rate, arrivals, sorted(itertools.chain(*self.context.group.gather(list(own)))))

    @property
    def calibration_sizes(self) -> list[int]:
        """The powers of two, and the largest batch, which decides the saturated rate."""
        largest = self.batching.max_batch
        return [largest, *(2**power for power in range(math.ceil(math.log2(largest))))]

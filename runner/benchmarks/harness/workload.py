"""What a benchmark that repeats one step hands to the harness.

The benchmark's own `run`, `ab` and `tune` all time the same `TimedStep`, so a metric means the same in each.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from runner.benchmarks.harness.phase import Phase
from runner.data.feed import Feed
from runner.data.lengths import Lengths
from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.result import Samples
from runner.runtime.clocks import Clock
from runner.runtime.engines.base import Step
from runner.runtime.measure import Case


class Workload(NamedTuple):
    """A phase's network and data, as a benchmark's `load` returns them."""

    network: Network
    feed: Feed
    batch_size: int
    """This rank's share of the batch."""

    @property
    def stored(self) -> bool:
        """Whether the data is loaded from storage, as opposed to synthetic."""
        return self.feed.records is not None


@dataclass(frozen=True, kw_only=True)
class TimedStep(ABC):
    """A warmed-up step and the way to time it, as a benchmark's `build_step` returns them."""

    workload: Workload
    step: Step
    clock: Clock
    post: Callable[[Any], object] | None = None
    """Post-processing of the step's output. It counts in the step's time, and is also recorded separately."""
    forward: Step | None = None
    """For inference: the network alone, so that its output can be checked."""

    def case(self, batches: Iterable[tuple[Batch, int]]) -> Case:
        return Case(self.step, batches, fetched=self.workload.stored, post=self.post)

    @abstractmethod
    def seconds(self, samples: Samples) -> float:
        """Return the phase's main metric in seconds. For a rate, that is the seconds per item."""

    def block_plan(self, known: Lengths) -> tuple[Iterator[list[int]], int]:
        """If lengths vary: return the records of each batch for blocks, and how many steps belong together.

        Blocks are short, and two sides take different numbers of steps. So each block is made of whole
        rounds of a few batches that stand for the set.
        """
        typical = known.typical_batches(self.workload.batch_size)
        return itertools.cycle(typical), len(typical)

    def other_seconds(self, phase: Phase, samples: Samples) -> dict[str, float]:
        """Return the same for the other metrics that these steps measure, by name."""
        return {}

    def requests(self, samples: Samples) -> tuple[float, ...]:
        """Return each step's seconds, if their percentiles are among the phase's metrics."""
        return ()

    def score(self, phase: Phase, images: int) -> None:  # noqa: B027
        """Record the accuracy on the first images, or a language model's quality, if the phase has one."""

    def reset(self) -> None:  # noqa: B027
        """Drop whatever the steps so far have accumulated."""

    def skipped_steps(self) -> int:
        """Return how many steps so far have left out a part of their work."""
        return 0

    def check(self) -> None:  # noqa: B027
        """Raise WrongFigure if the steps since the warm-up were not representative."""


@dataclass(frozen=True, kw_only=True)
class ThroughputStep(TimedStep):
    """A step whose main metric is a rate of samples."""

    def seconds(self, samples: Samples) -> float:
        return 1 / samples.rate

    def other_seconds(self, phase: Phase, samples: Samples) -> dict[str, float]:
        per_sample = {"images": int(phase.unit == "images"), "tokens": phase.tokens}
        return {f"{phase.name}/{unit}_per_s": 1 / samples.rate / n for unit, n in per_sample.items() if n}

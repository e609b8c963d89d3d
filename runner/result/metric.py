"""What a metric's declaration says. The declarations are in `kinds/`, or if shared in `metrics.py`."""

import enum
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Combine(enum.Enum):
    """How the values from several processes become one."""

    MEAN = enum.auto()
    HARMONIC_MEAN = enum.auto()
    """For rates. It averages the times, so a rate still agrees with the averaged seconds."""
    MAX = enum.auto()
    MIN = enum.auto()
    SUM = enum.auto()
    FIRST = enum.auto()
    """The first process's value. Among ranks: it already covers all of them, or it describes rank 0."""

    def of(self, values: Sequence[float]) -> float:
        if self is Combine.SUM:
            return sum(values)
        if self is Combine.FIRST or len(set(values)) == 1:
            return values[0]
        if self is Combine.MAX:
            return max(values)
        if self is Combine.MIN:
            return min(values)
        if self is Combine.HARMONIC_MEAN and min(values) > 0:
            return statistics.harmonic_mean(values)
        return statistics.fmean(values)


class Use(enum.Flag):
    """Where a metric appears, besides `result.json` and MLflow, which hold them all."""

    NONE = 0
    COMPARE = enum.auto()
    """`compare` and `ab` give it a verdict. The first such metric that a result has is their headline."""
    BLOCKS = enum.auto()
    """`ab` and `tune` measure it in short blocks of steps, in workers that stay warm."""
    HEADLINE = enum.auto()
    """It sums up a run, in a sweep's table and in the report."""
    ACCURACY = enum.auto()
    """It is shown beside the headline."""
    SWEEP_CSV = enum.auto()
    """It has a column in a sweep's `comparison.csv`, as headlines and accuracies do."""
    COLUMN = enum.auto()
    """It has a column in a sweep's table, beside its phase's headline."""
    BATCH_PLOT = enum.auto()
    """The report plots it against the batch size."""


class Percentile(NamedTuple):
    """Which percentile a metric is, and the name of the samples that it is taken from."""

    rank: int
    of: str


@dataclass(frozen=True)
class Metric:
    """Everything that aggregation, comparison and reports need to know about one metric."""

    name: str
    """As in `result.json`. A `*` stands for any text, such as a phase or an operator's case."""
    label: str
    unit: str
    better: Literal["higher", "lower"] | None = None
    """None for a figure that describes the run, such as its batch size."""
    repeats: Combine = Combine.MEAN
    """How the processes of `repeats=N` combine."""
    ranks: Combine = Combine.FIRST
    """How the ranks of one distributed run combine."""
    use: Use = Use.NONE
    seconds_per_unit: float | None = None
    """For a time, such as that of one batch: 0.001 if its unit is the millisecond. None for anything else."""
    interval_from_repeats: bool = False
    """Whether repeats give it a confidence interval even when no single process had one."""
    warn_if_unsteady: bool = False
    """Whether repeats that disagree on it raise the warning `unsteady`."""
    is_median: bool = False
    """Whether it is a median of steps, which stalls must not move."""
    percentile: Percentile | None = None
    of_backward_pass: bool = False
    """Whether a change in it is explained by the layers' backward times as well as their forward times."""
    differs_above: float | None = None
    """The relative change above which `compare` lists it under "What differs"."""
    mention_above: float | None = None
    """The relative change above which `ab` and `compare` mention it, even if they were not asked to."""
    is_speed: bool = False
    """Whether it is a time or a rate. Such a metric drifts with the machine, and is `faster` or `slower`."""
    allows_for_drift: bool = False
    """Whether its interval does so already, because a queue amplifies a change in the machine's speed."""
    negligible: float = 0.02
    """A smaller relative change gets the verdict `same`."""
    void_if: str | None = None
    """Another metric. If that is above 0 in any repeat, this one is left out."""
    of_process: Literal["always", "on a CPU"] | None = None
    """When it is the memory of the whole process, which varies from run to run."""
    of_steps: bool = True
    """False for a time of something other than the timed steps, such as loading. Paired timing leaves it."""
    follows: str | None = None
    """The time that it follows from, if that is not its phase's main one. Paired timing keeps their ratio."""
    in_own_units: tuple[str, ...] = ()
    """The same measurement in a model's own unit. A result that has one shows it in place of this."""

    @property
    def heading(self) -> str:
        """The label with the unit, as in "train images/s"."""
        return f"{self.label} {self.unit}".strip()

    def cost_of(self, seconds: float) -> float:
        """Return a block's time on the scale of `as_cost`. For a rate, `seconds` is the time of one item."""
        return seconds / (self.seconds_per_unit or 1)

    def as_cost(self, value: float) -> float:
        """Return the value as a quantity of which less is better. Applied twice, it returns the value."""
        if self.better is None:
            raise ValueError(f"{self.name} describes a run, so neither more nor less of it is better.")
        return value if self.better == "lower" else 1 / value

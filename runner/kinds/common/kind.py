"""What a kind's declaration says. Only its name is required."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from runner.kinds.common.tables import TextTable
from runner.kinds.common.work import TimedWork
from runner.result import Result, Row
from runner.result.metric import Metric, Use
from runner.spec.benchmark import BatchUse, BenchmarkSpec
from runner.spec.run import RunSpec

Settings = TypeVar("Settings", bound=BenchmarkSpec)


Unread = tuple[tuple[str, ...], str]
"""Config keys that a run does not read, each of which also stands for the keys below it, and why."""


class KeyFigure(NamedTuple):
    """One row of a result's summary, as text. A label that starts with spaces marks a sub-row."""

    label: str
    value: str
    interval: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Kind(Generic[Settings]):
    """Everything that the parent process knows about one kind of run."""

    name: str
    metrics: tuple[Metric, ...] = ()
    """Its own metrics. Those that any phase may have are in `result/metrics.py`."""

    # What it runs.
    settings: type[Settings] | None = None
    """The keys under `benchmark`. None for a kind that is no benchmark."""
    run_spec: type[RunSpec] = RunSpec
    parts: tuple[str, ...] = ()
    """The kinds that it runs in turn as its phases. Without them it has one phase, of its own name."""
    job_name: Callable[[RunSpec, Settings], str | None] | None = None
    """Names a job that is not about the model."""
    scores: bool = False
    """Whether its step can be scored for accuracy, on data with labels."""
    least_run_s: float = 0.0
    """Where whole runs alternate: the shortest `budget_s` that gives a figure worth having."""
    locks_cpu: bool = False
    """Whether it keeps the CPU busy even when it runs on a GPU."""

    # The keys that it reads.
    only_keys: tuple[str, ...] = ()
    """If it has no model of Runner's: the keys that it reads. Any other is refused, and is not saved."""
    single_requests: bool = False
    """Whether it runs at batch 1 unless `batch_size` is set."""
    fitted_batch: Callable[[Settings], BatchUse | None] | None = None
    """Which of the model's batches `batch_size=max` searches for, and a lack of memory is explained by."""
    reads_engine: bool = False
    """Whether it runs in other engines than PyTorch, and in int8."""
    reads_precision: bool = True
    reads_ranks: bool = False
    reads_roofline: bool = False
    unread: Callable[[RunSpec, Settings, set[str]], Iterable[Unread]] | None = None
    """Any other keys that it does not read, given the set of those that the user typed."""
    conflict: Callable[[RunSpec, Settings], str | None] | None = None
    """Says why it cannot run with these settings, and what to change."""
    untuned_keys: tuple[str, ...] = ()
    """Settings that `tune` does not try."""

    # Its results.
    work: Callable[[Metric, Result], TimedWork] | None = None
    """What a metric's value is the cost of. By default that is the network on its input."""
    priced: Mapping[str, str] = field(default_factory=dict)
    """The rates that `price_per_hour` applies to, with what each counts. The first that was measured does."""
    figures: Callable[[Result], Iterable[KeyFigure]] | None = None
    """The rows of its summary. By default they are its headline metrics."""
    tables: Mapping[str, Callable[[Result, list[Row]], TextTable] | None] = field(default_factory=dict)
    """How each table is shown, or None to leave it to its file. One that is not named is shown whole."""
    finding: Callable[[Result], str] | None = None
    """What one result shows, in sentences, if there is more to say than its headline metrics."""
    advice: Callable[[Result], list[str]] | None = None
    """What to change, in order. The terminal ends with it."""

    @property
    def phases(self) -> tuple[str, ...]:
        """The phases that it runs, in order. Their metrics begin with these names."""
        return self.parts or (self.name,)

    @property
    def takes_many_batches(self) -> bool:
        """Whether its figures are of the dataset, and not of one batch from it."""
        return bool(self.block_metric) or self.scores

    @property
    def block_metric(self) -> str | None:
        """The metric that `ab`, `tune` and a sweep time in blocks. Of several units, the last is common."""
        return next((metric.name for metric in reversed(self.metrics) if Use.BLOCKS in metric.use), None)

"""`benchmark=train`: whole training steps."""

from collections.abc import Iterator

from runner.kinds.common import throughput
from runner.kinds.common.kind import Kind, Unread
from runner.result.metric import Combine, Metric, Use
from runner.result.metrics import peak_memory, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.run import RunSpec

METRICS = (
    *throughput.metrics("train"),
    Metric("train/loss", "loss", "", ranks=Combine.MEAN),
    Metric("train/skipped_steps", "skipped updates", "", "lower"),
    peak_memory("train", use=Use.SWEEP_CSV, mention_above=0.1),
    time("train/communication_ms", "communication"),
    Metric("train/communication_share", "share of communication", "", "lower"),
)


class TrainSpec(BenchmarkSpec):
    """`benchmark=train`: time `iterations` training steps."""

    iterations: Count

    @property
    def trains(self) -> bool:
        return True


def _unread(run: RunSpec, settings: TrainSpec, typed: set[str]) -> Iterator[Unread]:
    yield ("model.protocol.test_batch_size",), "benchmark=train runs no test"


KIND = Kind(
    "train",
    METRICS,
    settings=TrainSpec,
    fitted_batch=lambda settings: "train",
    reads_ranks=True,
    priced=throughput.priced("train"),
    unread=_unread,
    figures=lambda result: throughput.figures("train", result),
)

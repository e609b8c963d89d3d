"""`benchmark=standard`: train, then test."""

from typing import Literal

from runner.kinds.common import throughput
from runner.kinds.common.kind import Kind
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec


class StandardSpec(BenchmarkSpec):
    """`benchmark=standard`: train for `iterations` steps, then test on `images` images."""

    iterations: Count
    images: Count | Literal["auto"]

    @property
    def trains(self) -> bool:
        return True

    @property
    def times_inference(self) -> bool:
        return True


KIND = Kind(
    "standard",
    settings=StandardSpec,
    parts=("train", "test"),
    reads_ranks=True,
    figures=lambda result: [*throughput.figures("train", result), *throughput.figures("test", result)],
)

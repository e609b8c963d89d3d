"""The `benchmark` config group."""

from typing import Annotated, Literal

from pydantic import Field

from runner.spec.base import Count, Spec
from runner.spec.loader import LoaderSpec
from runner.spec.shapes import OperatorsSpec


class TrainSpec(Spec):
    kind: Literal["train"]
    iterations: Count


class TestSpec(Spec):
    kind: Literal["test"]
    images: Count | Literal["auto"]


class StandardSpec(Spec):
    kind: Literal["standard"]
    iterations: Count
    images: Count | Literal["auto"]


class LatencySpec(Spec):
    kind: Literal["latency"]
    iterations: Count


class LayersSpec(Spec):
    kind: Literal["layers"]
    iterations: Count
    mode: Literal["eval", "train"]
    backward: bool
    top: Count
    force_backward: bool = False


BenchmarkSpec = Annotated[
    StandardSpec | TrainSpec | TestSpec | LatencySpec | LayersSpec | OperatorsSpec | LoaderSpec,
    Field(discriminator="kind"),
]

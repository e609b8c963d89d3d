"""The `benchmark` config group."""

from typing import Annotated, Literal

from pydantic import Field

from runner.spec.base import Count, Positive, Spec
from runner.spec.loader import LoaderSpec
from runner.spec.shapes import OperatorsSpec


class TrainSpec(Spec):
    """`benchmark=train`: time `iterations` training steps."""

    kind: Literal["train"]
    iterations: Count


class TestSpec(Spec):
    """`benchmark=test`: time one pass over `images` images of the validation set."""

    kind: Literal["test"]
    images: Count | Literal["auto"]


class StandardSpec(Spec):
    """`benchmark=standard`: train for `iterations` steps, then test on `images` images."""

    kind: Literal["standard"]
    iterations: Count
    images: Count | Literal["auto"]


class LatencySpec(Spec):
    """`benchmark=latency`: time `iterations` requests, one at a time."""

    kind: Literal["latency"]
    iterations: Count


class GenerateSpec(Spec):
    """`benchmark=generate`: time `iterations` requests to a language model, token by token."""

    kind: Literal["generate"]
    iterations: Count
    prompt_tokens: Count
    new_tokens: Count
    cache: Literal["auto", "dynamic", "static"]


class LayersSpec(Spec):
    """`benchmark=layers`: time every layer, over `iterations` passes."""

    kind: Literal["layers"]
    iterations: Count
    mode: Literal["eval", "train"]
    backward: bool
    top: Count
    force_backward: bool


class MemorySpec(Spec):
    """`benchmark=memory`: follow every tensor through one step, real or fake."""

    kind: Literal["memory"]
    backward: bool
    predict: bool
    limit_gb: Positive | Literal["auto"] | None
    top: Count


BenchmarkSpec = Annotated[
    StandardSpec
    | TrainSpec
    | TestSpec
    | LatencySpec
    | GenerateSpec
    | LayersSpec
    | MemorySpec
    | OperatorsSpec
    | LoaderSpec,
    Field(discriminator="kind"),
]


def phases(kind: str) -> tuple[str, ...]:
    """Return the phases that a kind of benchmark runs, in order. Their metrics begin with these names."""
    return ("train", "test") if kind == "standard" else (kind,)

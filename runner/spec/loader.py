"""`benchmark=loader`."""

from typing import Annotated, Literal

from pydantic import Field

from runner.spec.base import Count, Spec
from runner.spec.dataset import Workers

Side = Annotated[Count, Field(le=8192)]


class LoaderSpec(Spec):
    """The settings of the benchmark that times the input pipeline alone."""

    kind: Literal["loader"]
    items: Count
    input_size: tuple[Literal[1, 3], Side, Side] | Literal["model"]
    workers: Annotated[tuple[Workers, ...], Field(min_length=1)] | Literal["auto"]
    cold: bool
    visualize: bool

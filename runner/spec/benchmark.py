"""The `benchmark` config group. Each benchmark declares its own keys, in `kinds/`."""

from typing import Annotated, Literal

from pydantic import Field

from runner.spec.base import Count, Spec

Instances = Annotated[Count, Field(le=1024)]
BatchUse = Literal["train", "test", "single"]
"""Which of a model's batch sizes `batch_size=auto` stands for."""


class BenchmarkSpec(Spec):
    """What every benchmark's settings say: its kind, and what its steps do."""

    kind: str

    @property
    def trains(self) -> bool:
        """Whether any of its steps is a training step."""
        return False

    @property
    def times_inference(self) -> bool:
        """Whether it times the whole network without autograd, so that the weights can be frozen."""
        return False

    @property
    def least_steps(self) -> int:
        """The steps that each pair of processes must time, to reach work that comes only now and then."""
        return 0

    @property
    def generates(self) -> bool:
        """Whether a step is a language model's whole request, on a prompt that the benchmark makes."""
        return False

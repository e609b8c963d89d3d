"""What a benchmark may ask of an engine."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from runner.inputs.batches import AnyBatch
from runner.models.network import Network
from runner.result import Caution

if TYPE_CHECKING:
    from runner.runtime.engines.pytorch.generation import Generation
    from runner.runtime.engines.pytorch.steps import Training

Step = Callable[[AnyBatch], Any]
"""Processes one batch. On an asynchronous device it only queues the work."""


class Compilation(NamedTuple):
    """What an engine's compiler did during a series of steps."""

    happened: bool
    cache_hits: int
    warnings: list[Caution]
    """Warnings to report if those steps were the warm-up of a step that should have been compiled."""


class Engine(Protocol):
    """Prepares steps under a run's settings. It times nothing: the harness warms up and times the steps."""

    @property
    def compiles(self) -> bool:
        """Whether a step compiles on its first calls, so that its warm-up must not be cut short."""

    def inference(self, network: Network) -> Step:
        """Return a step that runs the network alone, and returns what its module would."""

    def training(self, network: Network, batch: AnyBatch, distributed: bool) -> "Training":
        """Return the training step with its state. An engine that cannot train raises `Unsupported`."""

    def generation(self, network: Network) -> "Generation":
        """Return a language model's step of one whole request."""

    def scope_suffix(self, inference: bool) -> str:
        """Return how the step runs, as text to append to a metric's scope: empty, or starting with "; "."""

    def watch_compiler(self, phase: str) -> Callable[[], Compilation]:
        """Return a function that tells what has been compiled since this call."""

"""What a benchmark may ask of an engine."""

import enum
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.result import RunWarning, Section
from runner.runtime.engines.generation import Generation
from runner.runtime.product_types import MacsByType

Step = Callable[[Batch], Any]
"""Processes one batch. On an asynchronous device it only queues the work."""


class OpenAxes(enum.IntEnum):
    """The axes of a file's inputs that may have any size."""

    NONE = 0
    BATCH = 1
    BATCH_AND_LENGTH = 2


class InferenceRequest(NamedTuple):
    """What an engine needs, beside the network, to export it and to quantize it."""

    batches: Sequence[Batch]
    """One batch of each shape that will be timed, or with `many_shapes` the largest and the smallest."""
    section: Section
    """Where the engine records its set-up times, and the settings that are in force."""
    calibration: Callable[[int], list[Any]]
    """Returns the inputs of the calibration batches, on the CPU, given a batch size."""
    progress: Callable[[str], object]
    open_axes: OpenAxes = OpenAxes.BATCH_AND_LENGTH
    """The most that an export may leave open."""
    many_shapes: bool = False
    """Whether the step will meet too many shapes to be specialised for each."""


class Inference(NamedTuple):
    """A step that runs the network alone, and returns what its module would.

    The output is valid only until the next step.
    """

    step: Step
    macs_by_type: Callable[[], MacsByType | None] = lambda: None
    """For an exported or quantized model: observes the first batch's step. None if it cannot."""
    needs_module: bool = True
    """False if the engine has its own copy of the weights, for every batch size."""
    own_gpu_memory_mb: float = 0.0
    """The GPU memory that the engine holds outside PyTorch's allocator."""
    open_axes: OpenAxes = OpenAxes.NONE
    load_file: Callable[[], Callable[[Any], Any]] | None = None
    """For a file that Runner exported: loads it as a user would, as a function from inputs to outputs."""


class NodeTime(NamedTuple):
    """The time of one node of an engine's optimized graph, in one pass, by the engine's own profiler."""

    node: str
    operator: str
    layers: tuple[str, ...]
    """The model's layers that the node computes, the main one first. Empty if the engine added the node."""
    output_shape: list[int] | None
    seconds: float
    kernel_seconds: float | None = None


class Compilation(NamedTuple):
    """What an engine's compiler did during a series of steps."""

    happened: bool
    cache_hits: int
    warnings: list[RunWarning]
    """Warnings to report if those steps were the warm-up of a step that should have been compiled."""
    gave_up: bool = False
    """Whether some code recompiled so often that it now runs eagerly."""
    is_in_pieces: bool = False
    captured: bool = False
    """Whether `cuda_graphs` captured a graph."""


class Engine(Protocol):
    """Prepares inference under a run's settings. It times nothing: the harness warms up and times a step."""

    @property
    def compiles(self) -> bool:
        """Whether a step compiles on its first calls, so that its warm-up must not be cut short."""

    def inference(self, network: Network, request: InferenceRequest) -> Inference:
        """Return the inference step, after any export and quantization."""

    def generation(self, network: Network, request: InferenceRequest) -> Generation:
        """Return what runs a language model's requests, after any conversion and quantization."""

    def scope_suffix(self, inference: bool) -> str:
        """Return how the step runs, as text to append to a metric's scope: empty, or starting with "; "."""

    def watch_compiler(self, phase: str) -> Callable[[], Compilation]:
        """Return a function that tells what has been compiled since this call."""

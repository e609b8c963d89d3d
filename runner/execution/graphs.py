"""Replay a step as a CUDA graph."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from runner.errors import Unsupported, first_line
from runner.execution.memory import is_out_of_memory
from runner.inputs import Batch, Truth, counted, object_counts

WARMUP_STEPS = 3


def _tensors(batch: Batch) -> tuple[Tensor, ...]:
    return (batch.images, *batch.target) if isinstance(batch.target, Truth) else (batch.images, batch.target)


def cloned(batch: Batch) -> Batch:
    images, *target = (
        tensor.detach().clone().requires_grad_(tensor.requires_grad) for tensor in _tensors(batch)
    )
    if isinstance(batch.target, Truth):
        return Batch(images, counted(target[0], target[1], object_counts(batch.target)), batch.indices)
    return Batch(images, target[0], batch.indices)


@dataclass
class _Capture:
    graph: torch.cuda.CUDAGraph
    inputs: Batch
    output: Any
    holds: Batch
    """The batch last copied into `inputs`. A resident batch is copied once, not at every step."""


class Graphed:
    """One graph for each input shape, captured on first use. An output lasts until the next call."""

    def __init__(self, step: Callable[[Batch], Any]) -> None:
        self._step = step
        self._captures: dict[torch.Size, _Capture] = {}

    def __call__(self, batch: Batch) -> Any:
        capture = self._captures.get(batch.images.shape)
        if capture is None:
            capture = self._captures[batch.images.shape] = self._capture(batch)
        if batch is not capture.holds:
            for static, new in zip(_tensors(capture.inputs), _tensors(batch), strict=True):
                static.copy_(new, non_blocking=True)
            capture.holds = batch
        capture.graph.replay()
        return capture.output

    def _capture(self, batch: Batch) -> _Capture:
        inputs, stream = cloned(batch), torch.cuda.Stream()
        # Autotuning and lazy initialisation must be over before capture, and on the capturing stream.
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(WARMUP_STEPS):
                self._step(inputs)
        torch.cuda.current_stream().wait_stream(stream)
        gc.collect()  # An old graph or pinned buffer, if collected during the capture, would break it.
        # The graph's memory counts, and not the warm-up's. A reset starts from what is still reserved.
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()
        graph = torch.cuda.CUDAGraph()
        try:
            with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
                output = self._step(inputs)
        except RuntimeError as error:
            # Ending a broken capture raises too, and says only that something failed before.
            cause = error.__context__ or error
            if is_out_of_memory(cause):
                raise cause from None
            reason = first_line(cause)
            raise Unsupported(
                f"The step runs, but a CUDA graph cannot hold it: {reason}. The usual cause is code that "
                "reads a value on the host or copies one from it. Pass cuda_graphs=false."
            ) from error
        return _Capture(graph, inputs, output, batch)

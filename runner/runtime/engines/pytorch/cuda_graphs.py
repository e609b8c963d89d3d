"""Replay a step as a CUDA graph."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from runner.errors import Unsupported, first_line
from runner.inputs.batches import Batch, all_tensors, cloned
from runner.runtime.devices.out_of_memory import is_out_of_memory

WARMUP_STEPS = 3


@dataclass
class _Capture:
    graph: torch.cuda.CUDAGraph
    inputs: Batch
    output: Any
    loaded_batch: Batch
    """The batch last copied into `inputs`. A resident batch is copied once, not at every step."""


class GraphedStep:
    """Replays a step from CUDA graphs, one for each input shape, captured on first use.

    An output is valid only until the next call.
    """

    captures = 0
    """How many graphs this process has captured."""

    def __init__(self, step: Callable[[Batch], Any], shares_memory: bool = False) -> None:
        """With `shares_memory`, the graphs use one pool, and the largest shape should come first."""
        self._step = step
        self._pool = torch.cuda.graph_pool_handle() if shares_memory else None
        self._stream = torch.cuda.Stream() if shares_memory else None  # A pool's blocks belong to a stream.
        self._captures: dict[tuple[torch.Size, ...], _Capture] = {}
        self._last: _Capture | None = None

    def __call__(self, batch: Batch) -> Any:
        capture = self._last
        if capture is None or batch is not capture.loaded_batch:
            capture = self._last = self._load(batch)
        capture.graph.replay()
        return capture.output

    def _load(self, batch: Batch) -> _Capture:
        """Return the graph for the batch's shapes, with the batch copied into its inputs."""
        tensors = all_tensors(batch)
        shapes = tuple(tensor.shape for tensor in tensors)
        if shapes not in self._captures:
            self._captures[shapes] = self._capture(batch)
        capture = self._captures[shapes]
        if batch is not capture.loaded_batch:
            for static, new in zip(all_tensors(capture.inputs), tensors, strict=True):
                static.copy_(new, non_blocking=True)
            capture.loaded_batch = batch
        return capture

    def _capture(self, batch: Batch) -> _Capture:
        inputs, stream = cloned(batch), self._stream or torch.cuda.Stream()
        GraphedStep.captures += 1
        # Autotuning and lazy initialisation must be over before capture, and on the capturing stream.
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(WARMUP_STEPS):
                self._step(inputs)
        torch.cuda.current_stream().wait_stream(stream)
        gc.collect()  # An old graph or pinned buffer, if collected during the capture, would break it.
        # The peak should count the graph's memory and not the warm-up's. Empty the cache first, because
        # a reset sets the peak to what is still reserved.
        torch.cuda.empty_cache()
        if not (self._pool and self._captures):
            torch.cuda.reset_peak_memory_stats()
        graph = torch.cuda.CUDAGraph()
        try:
            with torch.cuda.graph(graph, pool=self._pool, stream=stream, capture_error_mode="thread_local"):
                output = self._step(inputs)
        except RuntimeError as error:
            # Ending a failed capture raises a second, vaguer error. Report the original one.
            cause = error.__context__ or error
            if is_out_of_memory(cause):
                raise cause from None
            reason = first_line(cause)
            raise Unsupported(
                f"The step runs, but a CUDA graph cannot capture it: {reason}. The usual cause is code that "
                "reads a value on the host or copies one from it. Pass cuda_graphs=false."
            ) from error
        return _Capture(graph, inputs, output, batch)

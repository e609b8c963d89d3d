"""Mark moments, on a GPU without waiting for it."""

import time
from typing import Any

import torch

Stamp = tuple[float, Any]
"""The host's time, and on a GPU an event in its stream."""


def stamp(device: torch.device | None) -> Stamp:
    """`device` is the GPU, if there is one."""
    if device is None:
        return time.perf_counter(), None
    event = torch.cuda.Event(enable_timing=True)
    event.record(torch.cuda.current_stream(device))
    return time.perf_counter(), event


def seconds_between(first: Stamp, second: Stamp) -> float:
    """On a GPU, this waits until it has reached the second."""
    if first[1] is None or second[1] is None:
        return second[0] - first[0]
    second[1].synchronize()
    return first[1].elapsed_time(second[1]) / 1000


def is_capturing() -> bool:
    """Whether the work is being captured in a CUDA graph, and so is not running."""
    return torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()

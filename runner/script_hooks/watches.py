"""What can be watched in some untimed steps: the types of their arithmetic, and their use of the GPU."""

import contextlib
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import profiler

from runner.runtime.product_types import ProductCounter
from runner.runtime.torch_flags import compiler_off
from runner.script_hooks import frames, protocol

WAIT_WARNING = "called a synchronizing CUDA operation"


class _AnyModeProductCounter(ProductCounter):
    """Under `inference_mode`, operators such as conv2d arrive before they are broken down."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        if torch.is_inference_mode_enabled():
            with self:
                if (output := func.decompose(*args, **kwargs or {})) is not NotImplemented:
                    return output
        return super().__torch_dispatch__(func, types, args, kwargs)


@contextlib.contextmanager
def arithmetic_types(found: dict[str, Any], gpu: torch.device | None) -> Iterator[None]:
    has_tf32 = gpu is not None and torch.cuda.get_device_capability(gpu) >= (8, 0)
    may_be_compiled = "torch._dynamo" in sys.modules
    with compiler_off() if may_be_compiled else contextlib.nullcontext():
        with _AnyModeProductCounter(has_tf32) as counter:
            yield
        found["macs_by_type"] = counter.macs_by_type


@contextlib.contextmanager
def gpu_use(found: dict[str, Any], folder: Path) -> Iterator[None]:
    """Write a trace of the GPU's kernels, and count the waits for the GPU by the line that made them."""
    waits = Counter[Any]()
    activities = {profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.CUDA}
    with profiler.profile(activities=activities & profiler.supported_activities()) as profile:
        with _counting_waits(waits):
            yield
        torch.cuda.synchronize()
    profile.export_chrome_trace(str(folder / protocol.KERNELS))
    found["waits"] = list(waits.items())


@contextlib.contextmanager
def _counting_waits(waits: Counter[Any]) -> Iterator[None]:
    """PyTorch warns of every wait but an explicit one for the whole device."""
    show, synchronize, mode = warnings.showwarning, torch.cuda.synchronize, torch.cuda.get_sync_debug_mode()

    def count() -> None:
        if line := frames.own_frame(frames.stack()):
            waits[line] += 1

    def count_or_show(message: Any, *args: Any, **kwargs: Any) -> None:
        if WAIT_WARNING in str(message):
            count()
        else:
            show(message, *args, **kwargs)

    def count_and_synchronize(device: Any = None) -> None:
        count()
        synchronize(device)

    with warnings.catch_warnings():
        warnings.filterwarnings("always", f".*{WAIT_WARNING}")
        warnings.filterwarnings("ignore", "Synchronization debug mode is a prototype")
        warnings.showwarning, torch.cuda.synchronize = count_or_show, count_and_synchronize
        torch.cuda.set_sync_debug_mode("warn")
        try:
            yield
        finally:
            torch.cuda.set_sync_debug_mode(mode)
            torch.cuda.synchronize = synchronize

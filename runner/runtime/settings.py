"""Apply a run's settings to PyTorch, and read back the values that took effect."""

import contextlib
import importlib
import os
import random
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from runner.errors import Unsupported
from runner.result import RunWarning, Section
from runner.runtime.devices import Device
from runner.runtime.hardware.host import thread_share
from runner.runtime.torch_flags import allow_tf32, enable_cudnn
from runner.spec.run import RunSpec

HALF_TYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}
WEIGHT_TYPES = {"fp32": torch.float32, **HALF_TYPES}


def apply(spec: RunSpec, device: Device, local_ranks: int = 1) -> Section:
    """Apply the settings to this process. Return the effective values, and warnings about the settings."""
    for key, precision in spec.number_types.items():
        if reason := device.why_unsupported(precision):
            raise Unsupported(f"{key}={precision}: {reason}. Choose another {key}.")
    random.seed(spec.seed)
    np.random.seed(spec.seed)
    torch.manual_seed(spec.seed)
    allow_tf32(spec.precision == "tf32")
    cudnn: Any = torch.backends.cudnn
    enable_cudnn(spec.cudnn.enabled)
    cudnn.benchmark = spec.cudnn.benchmark
    cudnn.deterministic = spec.cudnn.deterministic
    # Do this before any parallel work, because a thread inherits its creator's denormal mode.
    device_settings = device.apply_settings(spec)
    torch.set_num_threads(thread_share(local_ranks) if spec.threads == "auto" else spec.threads)
    if spec.freeze_applies:
        importlib.import_module("torch._inductor.config").freezing = True  # type: ignore[attr-defined]

    section = Section(
        environment={
            "device": str(device.torch),
            "threads": torch.get_num_threads(),
            "precision": "fp32" if spec.precision == "tf32" and not device.has_tf32 else spec.precision,
            "channels_last": spec.channels_last,
            "compile": spec.compile,
            "cuda_graphs": uses_cuda_graphs(spec, device),
        }
    )
    section.add(device_settings)
    if spec.freeze:
        section.environment["freeze"] = spec.freeze_applies
        if not spec.freeze_applies:
            remedy = "It applies to inference with compile=true."
            section.warnings.append(RunWarning("no_effect", "No effect here: freeze=true.", remedy))
    if (threads := local_ranks * torch.get_num_threads()) > (cores := len(os.sched_getaffinity(0))):
        message = f"{threads} threads share {cores} CPUs."
        section.warnings.append(RunWarning("oversubscribed", message, "Pass threads=auto."))
    return section


def uses_cuda_graphs(spec: RunSpec, device: Device) -> bool:
    return spec.cuda_graphs and device.has_cuda_graphs


def autocast(spec: RunSpec, device: Device) -> Callable[[], contextlib.AbstractContextManager[Any]]:
    """Return a function that makes the context in which forward passes run."""
    if spec.precision not in HALF_TYPES:
        return contextlib.nullcontext
    kind, dtype = device.torch.type, HALF_TYPES[spec.precision]
    # A CUDA graph must not capture weights that were cast, and cached, before the capture began.
    cache = not uses_cuda_graphs(spec, device)
    return lambda: torch.autocast(kind, dtype, cache_enabled=cache)

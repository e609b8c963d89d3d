"""Put a run's settings in force, and read back what PyTorch says is in force."""

import contextlib
import importlib
import os
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from runner.errors import Unsupported
from runner.execution.device import Device
from runner.hardware.host import CGROUP as CGROUP
from runner.hardware.host import cpu_has, thread_share
from runner.hardware.host import usable_cores as usable_cores
from runner.result import Caution, Section
from runner.spec.run import RunSpec

HALF_TYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}
TF32_OFF = (
    "precision=fp32 turns TF32 off. Plain PyTorch leaves it on for convolutions on this GPU, and so can be "
    "much faster. precision=tf32 turns it on, for matrix products too."
)


def apply(spec: RunSpec, device: Device, local_ranks: int = 1) -> Section:
    if reason := unsupported(spec.precision, device):
        raise Unsupported(f"precision={spec.precision}: {reason}. Choose another precision.")
    if spec.compile and device.is_cuda and torch.cuda.get_device_capability(device.torch) < (7, 0):
        raise Unsupported("torch.compile needs a GPU of compute capability 7.0 or more. Pass compile=false.")
    random.seed(spec.seed)
    np.random.seed(spec.seed)
    torch.manual_seed(spec.seed)
    # Before any parallel work: threads take the denormal mode from their creator.
    flush = spec.flush_denormals and not device.is_cuda
    flushed = torch.set_flush_denormal(flush) and flush
    torch.set_num_threads(thread_share(local_ranks) if spec.threads == "auto" else spec.threads)
    allow_tf32(spec.precision == "tf32")
    cudnn: Any = torch.backends.cudnn
    cudnn.enabled = spec.cudnn.enabled
    cudnn.benchmark = spec.cudnn.benchmark
    cudnn.deterministic = spec.cudnn.deterministic

    if spec.frozen:
        importlib.import_module("torch._inductor.config").freezing = True  # type: ignore[attr-defined]

    in_force: dict[str, Any] = {
        "device": str(device.torch),
        "threads": torch.get_num_threads(),
        "precision": "fp32" if spec.precision == "tf32" and not has_tf32(device) else spec.precision,
        "channels_last": spec.channels_last,
        "compile": spec.compile,
        "cuda_graphs": spec.cuda_graphs and device.is_cuda,
        "flush_denormals": flushed,
    }
    if spec.freeze:
        in_force["freeze"] = spec.frozen
    if device.is_cuda:
        in_force["cudnn"] = {
            "enabled": cudnn.enabled and cudnn.is_available(),
            "benchmark": cudnn.benchmark,
            "deterministic": cudnn.deterministic,
            "version": cudnn.version(),
        }
        in_force["fp32_precision"] = fp32_precision()
    section = Section(environment=in_force, warnings=_cautions(spec, device, local_ranks))
    # Operators name their own precisions, and the loader computes nothing.
    if spec.precision == "fp32" and has_tf32(device) and spec.benchmark.kind not in ("operators", "loader"):
        in_force["tf32_unused"] = True
        section.notes.append(TF32_OFF)
    return section


def allow_tf32(allowed: bool) -> None:
    # Both, and through these flags: the newer global switch misses convolutions on torch 2.11.
    torch.backends.cuda.matmul.allow_tf32 = allowed
    torch.backends.cudnn.allow_tf32 = allowed


@contextlib.contextmanager
def tf32_allowed(allowed: bool) -> Iterator[None]:
    before = fp32_precision()["matmul"] == "tf32"
    allow_tf32(allowed)
    try:
        yield
    finally:
        allow_tf32(before)


@contextlib.contextmanager
def cudnn_off() -> Iterator[None]:
    """For untimed passes. A plan that cuDNN chose for one would be cached for a timed pass of its shape."""
    cudnn: Any = torch.backends.cudnn
    enabled, cudnn.enabled = cudnn.enabled, False
    try:
        yield
    finally:
        cudnn.enabled = enabled


def fp32_precision() -> dict[str, str]:
    backends: Any = torch.backends
    found = {"matmul": backends.cuda.matmul.fp32_precision, "conv": backends.cudnn.conv.fp32_precision}
    return {name: "tf32" if value == "tf32" else "ieee" for name, value in found.items()}


def has_tf32(device: Device) -> bool:
    return (
        device.is_cuda
        and torch.cuda.get_device_capability(device.torch) >= (8, 0)
        and os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"
    )


def unsupported(precision: str, device: Device) -> str | None:
    """Why the device cannot run a precision at all, if it cannot."""
    if precision == "bf16" and device.is_cuda and not torch.cuda.is_bf16_supported(including_emulation=False):
        return "this GPU has no bfloat16 arithmetic"
    return None


def autocast(spec: RunSpec, device: Device) -> Callable[[], contextlib.AbstractContextManager[Any]]:
    """A maker of the context that forward passes run in."""
    if spec.precision not in HALF_TYPES:
        return contextlib.nullcontext
    kind, dtype = device.torch.type, HALF_TYPES[spec.precision]
    # A CUDA graph must not capture weights that were cast before it.
    cache = not (spec.cuda_graphs and device.is_cuda)
    return lambda: torch.autocast(kind, dtype, cache_enabled=cache)


def autocast_scope(spec: RunSpec, inference: bool = False) -> str:
    if inference and spec.frozen:
        return "; autocast, with frozen weights" if spec.precision in HALF_TYPES else ""
    return "; autocast, with fp32 weights cast at every call" if spec.precision in HALF_TYPES else ""


def _cautions(spec: RunSpec, device: Device, local_ranks: int) -> list[Caution]:
    idle = []
    if spec.precision == "tf32" and not has_tf32(device):
        idle.append("precision=tf32 (this ran in fp32)")
    if not device.is_cuda:
        asked = {
            "cudnn.enabled=false": not spec.cudnn.enabled,
            "cudnn.benchmark=false": not spec.cudnn.benchmark,
            "cudnn.deterministic=true": spec.cudnn.deterministic,
            "cuda_graphs=true": spec.cuda_graphs,
        }
        idle += [setting for setting, on in asked.items() if on]
    found = []
    if idle:
        remedy = "Compare these settings on a GPU that has them."
        found.append(Caution("no_effect", f"No effect on {device.torch}: {', '.join(idle)}.", remedy))
    if spec.flush_denormals and device.is_cuda:
        message = f"No effect on {device.torch}: flush_denormals=true."
        found.append(Caution("no_effect", message, "It applies only to a CPU."))
    if spec.freeze and not spec.frozen:
        found.append(
            Caution("no_effect", "No effect here: freeze=true.", "It applies to inference with compile=true.")
        )
    if spec.precision in HALF_TYPES and not device.is_cuda and not cpu_has(spec.precision):
        message = f"This CPU has no {spec.precision} arithmetic, so it is emulated and slow."
        found.append(Caution("emulated_precision", message, "Use precision=fp32 on this CPU."))
    if (threads := local_ranks * torch.get_num_threads()) > (cores := len(os.sched_getaffinity(0))):
        message = f"{threads} threads share {cores} CPUs."
        found.append(Caution("oversubscribed", message, "Pass threads=auto."))
    return found

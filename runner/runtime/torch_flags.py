"""PyTorch's process-wide switches for TF32, cuDNN and fused attention."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch

HAS_CUDNN_ATTENTION = torch.backends.cuda.cudnn_sdp_enabled()
"""cuDNN's attention has a switch of its own. This is its default."""


def allow_tf32(allowed: bool) -> None:
    # Set both flags. The newer global switch misses convolutions on torch 2.11.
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


def fp32_precision() -> dict[str, str]:
    """Read back whether matrix products and convolutions on fp32 tensors use `tf32` or `ieee`."""
    backends: Any = torch.backends
    found = {"matmul": backends.cuda.matmul.fp32_precision, "conv": backends.cudnn.conv.fp32_precision}
    return {name: "tf32" if value == "tf32" else "ieee" for name, value in found.items()}


def enable_cudnn(enabled: bool) -> None:
    cudnn: Any = torch.backends.cudnn
    cudnn.enabled = enabled
    torch.backends.cuda.enable_cudnn_sdp(enabled and HAS_CUDNN_ATTENTION)


@contextlib.contextmanager
def cudnn_off() -> Iterator[None]:
    """Turn cuDNN off for an untimed pass, so that no plan chosen there is cached for a timed pass."""
    cudnn: Any = torch.backends.cudnn
    enabled, cudnn.enabled = cudnn.enabled, False
    try:
        yield
    finally:
        cudnn.enabled = enabled


@contextlib.contextmanager
def fused_attention_off() -> Iterator[None]:
    """Turn off the fused inference path of attention, whose single operator hides its matrix products."""
    enabled = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)
    try:
        yield
    finally:
        torch.backends.mha.set_fastpath_enabled(enabled)


def compiler_off() -> contextlib.AbstractContextManager[Any]:
    """Run a model that compiles itself eagerly, so that an untimed pass's shapes never reach the compiler."""
    return torch.compiler.set_stance("force_eager")

"""Read and restore PyTorch's process-wide switches, which a run's settings decide and a model can change."""

import sys
from typing import Any

import torch

from runner.runtime.torch_flags import allow_tf32, fp32_precision

Switches = dict[str, Any]
_CUDNN = ("enabled", "benchmark", "deterministic")


def read() -> Switches:
    backends: Any = torch.backends
    on_cpu = {name: getattr(backends.mkldnn, name).fp32_precision for name in ("matmul", "conv")}
    return {
        "threads": torch.get_num_threads(),
        "flush_denormals": sys.float_info.min / 2 == 0,  # torch has no getter for the CPU's mode.
        "autograd": torch.is_grad_enabled(),
        **{f"cudnn.{name}": getattr(backends.cudnn, name) for name in _CUDNN},
        "cudnn.attention": backends.cuda.cudnn_sdp_enabled(),
        **{f"GPU {name} precision": value for name, value in fp32_precision().items()},
        **{f"CPU {name} precision": "ieee" if value == "none" else value for name, value in on_cpu.items()},
    }


def changed(wanted: Switches) -> Switches:
    """Return the present value of each switch that is not as wanted."""
    return {name: value for name, value in read().items() if value != wanted[name]}


def restore(wanted: Switches) -> None:
    backends: Any = torch.backends
    torch.set_flush_denormal(wanted["flush_denormals"])
    torch.set_num_threads(wanted["threads"])
    torch.set_grad_enabled(wanted["autograd"])
    for name in _CUDNN:
        setattr(backends.cudnn, name, wanted[f"cudnn.{name}"])
    backends.cuda.enable_cudnn_sdp(wanted["cudnn.attention"])
    # torch has two interfaces to these, and raises an error if they disagree. Set both.
    backends.fp32_precision = backends.cudnn.fp32_precision = "none"
    torch.set_float32_matmul_precision("highest")
    allow_tf32(wanted["GPU matmul precision"] == "tf32")
    for name in ("matmul", "conv"):
        getattr(backends.mkldnn, name).fp32_precision = wanted[f"CPU {name} precision"]


def as_text(switches: Switches) -> str:
    return ", ".join(f"{name}={str(value).lower()}" for name, value in switches.items())


def as_environment(found: Switches, on_gpu: bool) -> dict[str, Any]:
    """Return the entries of a result's `environment` that these changed switches make wrong, corrected."""
    entries: Switches = {name: found[name] for name in ("threads", "flush_denormals") if name in found}
    if on_gpu and any(name.startswith("GPU") for name in found):
        entries |= {"fp32_precision": fp32_precision(), "tf32_unused": False}
    if on_gpu and any(name.startswith("cudnn") for name in found):
        cudnn: Any = torch.backends.cudnn
        entries["cudnn"] = {name: getattr(cudnn, name) for name in _CUDNN} | {"version": cudnn.version()}
    return entries | {"changed_by_model": as_text(found)}

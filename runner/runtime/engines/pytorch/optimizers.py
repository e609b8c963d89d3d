"""Create the optimizer that `model.optimizer` describes."""

import inspect
from typing import Any

import torch
from torch import nn

from runner.errors import InputError, Unsupported, first_line, suggest
from runner.runtime.devices import Device
from runner.runtime.settings import uses_cuda_graphs
from runner.spec import user_code
from runner.spec.model import Optimizer
from runner.spec.run import RunSpec

BUILT_IN = {
    name.casefold(): found
    for name, found in vars(torch.optim).items()
    if inspect.isclass(found) and issubclass(found, torch.optim.Optimizer) and name != "Optimizer"
}
FUSED_ON_ANY_DEVICE = (torch.optim.SGD, torch.optim.Adam, torch.optim.AdamW)


def find(name: str) -> Any:
    """Return the optimizer's class or factory."""
    found: Any
    if "." in name or ":" in name:
        found = user_code.resolve("model.optimizer.name", name)
    elif (found := BUILT_IN.get(name.casefold())) is None:
        raise InputError(
            f"model.optimizer.name={name} is not in torch.optim.{suggest(name.casefold(), BUILT_IN)} "
            "Name any other optimizer as package.module.Class."
        )
    if found is torch.optim.LBFGS:
        raise Unsupported("LBFGS runs the model many times in each step, so it has no throughput to report.")
    return found


def create(module: nn.Module, spec: RunSpec, device: Device) -> tuple[torch.optim.Optimizer, dict[str, Any]]:
    """Return the optimizer, and the settings that it was given."""
    wanted = spec.model.optimizer
    factory = find(wanted.name)
    takes = inspect.signature(factory).parameters
    offered: dict[str, Any] = {"momentum": wanted.momentum, "weight_decay": wanted.weight_decay}
    # With loss scaling, an unfused optimizer makes the host wait for the GPU at every step.
    needs_fused = spec.precision == "fp16" and factory in FUSED_ON_ANY_DEVICE
    if spec.sharding and factory is torch.optim.SGD:  # PyTorch has no fused SGD for sharded tensors.
        if spec.fused_optimizer is True:
            raise Unsupported("sharding=fsdp has no fused SGD. Pass fused_optimizer=auto, or use adamw.")
        needs_fused = False
    if needs_fused if spec.fused_optimizer == "auto" else spec.fused_optimizer:
        if "fused" not in takes:
            raise Unsupported(f"{wanted.name} has no fused form. Pass fused_optimizer=auto.")
        offered["fused"] = True
    elif device.is_gpu and getattr(spec.benchmark, "predict", False):
        offered["foreach"] = (
            True  # It is the default on a GPU, but PyTorch does not choose it for fake tensors.
        )
    if uses_cuda_graphs(spec, device):
        offered["capturable"] = True
    settings = (
        {"lr": wanted.lr} | {key: value for key, value in offered.items() if key in takes} | wanted.args
    )
    try:
        optimizer = factory(_groups(module, wanted, settings["lr"]), **settings)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"model.optimizer.name={wanted.name}: {first_line(error)}. Check model.optimizer.args."
        ) from error
    if factory is torch.optim.SGD and settings.get("fused") and settings["momentum"]:
        # Fused SGD leaves its momentum uninitialised when the first step is skipped for overflow.
        for parameter in (each for group in optimizer.param_groups for each in group["params"]):
            optimizer.state[parameter]["momentum_buffer"] = torch.zeros_like(parameter)
    return optimizer, settings


def _groups(module: nn.Module, wanted: Optimizer, lr: float) -> list[dict[str, Any]]:
    weights: list[nn.Parameter] = []
    biases: list[nn.Parameter] = []
    for name, parameter in module.named_parameters():
        if parameter.requires_grad:
            (biases if wanted.caffe_biases and name.endswith("bias") else weights).append(parameter)
    groups: list[dict[str, Any]] = [
        {"params": weights},
        {"params": biases, "lr": 2 * lr, "weight_decay": 0.0},
    ]
    return [group for group in groups if group["params"]]

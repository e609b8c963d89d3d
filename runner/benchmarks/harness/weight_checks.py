"""Look in a network's weights for what changes its speed: their type, and denormal numbers."""

from collections import Counter
from typing import Any

import torch
from torch import Tensor, nn

from runner.formats import counted
from runner.models import packed_weights
from runner.result import RunWarning, Section
from runner.runtime.devices import Device
from runner.runtime.product_types import TYPE_NAMES
from runner.runtime.settings import HALF_TYPES
from runner.spec.run import RunSpec

NOTABLE_TYPE_SHARE = 0.05
"""A type with a smaller share of the weights, such as that of fp32 norms in a bf16 model, is not named."""
DENORMAL_SHARE = 0.001
"""A tensor with a larger share of denormal numbers gets a warning."""
RUNNING_STATISTICS = ("running_mean", "running_var")
SAMPLED = 2**14
"""About this many values of each tensor are looked at."""


def check(module: nn.Module, spec: RunSpec, device: Device) -> Section:
    section = check_types(module, spec)
    if not device.is_gpu and not spec.flush_denormals:
        # Trained networks often have denormal running statistics, which are used once for each channel.
        buffers = (each for each in module.named_buffers() if not each[0].endswith(RUNNING_STATISTICS))
        tensors = (*module.named_parameters(), *buffers)
        if names := [name for name, tensor in tensors if _denormal_share(tensor) > DENORMAL_SHARE]:
            more = f" and {counted(len(names) - 1, 'more tensor')}" if len(names) > 1 else ""
            message = f"There are denormal numbers in {names[0]}{more}. They can make a CPU 100 times slower."
            section.warnings.append(RunWarning("denormals", message, "Pass flush_denormals=true."))
    return section


def check_types(module: nn.Module, spec: RunSpec) -> Section:
    counts = Counter[str]()
    for tensor in (*module.parameters(), *packed_weights.find(module)):
        if tensor.is_floating_point() or TYPE_NAMES.get(tensor.dtype) == "int8":
            counts[_type_name(tensor)] += tensor.numel()
    types = "+".join(
        name for name, count in counts.most_common() if count > NOTABLE_TYPE_SHARE * counts.total()
    )
    if types in ("", "fp32"):
        return Section()
    section = Section(model={"weight_type": types})
    is_converted_by_autocast = {*types.split("+")} <= {"fp32", *HALF_TYPES}
    if spec.precision not in HALF_TYPES or not is_converted_by_autocast:
        section.environment |= {"precision": types, "tf32_unused": False}
        if spec.weights_dtype != "fp32":
            return section
        message = f"The model's weights are {types}, and precision={spec.precision} does not convert them."
        can_convert = spec.model.kind == "custom" and (is_converted_by_autocast or "fp64" in types)
        alternative = ", or have the factory return module.float()" if can_convert else ""
        remedy = f"Quote the figures with the precision in the heading{alternative}."
        section.warnings.append(RunWarning("weight_type", message, remedy))
    return section


def _type_name(weight: Any) -> str:
    """Name the type that a weight is stored in. torchao's quantized weights give fp32 as their `dtype`."""
    if hasattr(weight, "__tensor_flatten__"):
        stored = max((getattr(weight, name) for name in weight.__tensor_flatten__()[0]), key=Tensor.numel)
        return _type_name(stored) if stored.numel() == weight.numel() else "packed"
    if weight.dtype == torch.uint8:  # Libraries pack values of 4 bits into it.
        return "packed"
    return TYPE_NAMES.get(weight.dtype, str(weight.dtype).removeprefix("torch."))


def _denormal_share(tensor: Tensor) -> float:
    # fp16 is computed in fp32, where its smallest numbers are normal.
    plain = type(tensor) in (Tensor, nn.Parameter) and tensor.layout == torch.strided
    if not plain or tensor.dtype not in (torch.float32, torch.float64, torch.bfloat16) or not tensor.numel():
        return 0.0
    sizes = tensor.detach().flatten()[:: tensor.numel() // SAMPLED | 1].abs()
    return ((sizes > 0) & (sizes < torch.finfo(tensor.dtype).tiny)).float().mean().item()

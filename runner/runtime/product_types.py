"""Observe the type in which PyTorch computes each convolution and matrix product."""

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from runner.inputs.trees import tensors
from runner.runtime.cost import CostCounter, is_named_like_a_product
from runner.runtime.torch_flags import cudnn_off, fp32_precision

MacsByType = Counter[str]
"""The multiply-adds that ran in each type, by its name, such as `bf16`."""

TYPE_NAMES = {
    **dict.fromkeys((torch.float64, torch.complex128), "fp64"),
    **dict.fromkeys((torch.float32, torch.complex64), "fp32"),
    torch.float16: "fp16",
    torch.bfloat16: "bf16",
    **dict.fromkeys((torch.float8_e4m3fn, torch.float8_e5m2), "fp8"),
    **dict.fromkeys((torch.int8, torch.uint8, torch.qint8, torch.quint8), "int8"),
}
_INT8_LINEAR = re.compile(r"onednn\.qlinear_pointwise|quantized\.linear(_relu)?(_dynamic)?")
_ONEDNN_CONVOLUTION = re.compile(r"onednn\.qconv([123]d)?_pointwise")
_PACKED_CONVOLUTION = re.compile(r"quantized\.conv[123]d(_relu)?")


class ProductCounter(CostCounter):
    """Also adds up the multiply-adds by type. Autocast has cast the operands by the time they get here.

    Only convolutions run without cuDNN, so that they leave no plan for a timed pass. Recurrent layers keep
    it, because it decides their type.
    """

    def __init__(self, has_tf32: bool = False) -> None:
        super().__init__()
        self._has_tf32 = has_tf32
        self.macs_by_type: MacsByType | None = Counter()
        """None once a product has run whose size or type cannot be seen."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        before, name = self.total, str(func.overloadpacket)
        with cudnn_off() if "conv" in name else contextlib.nullcontext():
            output = super().__torch_dispatch__(func, types, args, kwargs)
        if self.macs_by_type is None:
            return output
        cost = self.total - before
        if cost.macs and (kind := self._type_of(name, list(tensors(args)))):
            self.macs_by_type[kind] += cost.macs
        elif cost.uncounted and (macs := _int8_macs(name, args, output)):
            self.macs_by_type["int8"] += macs
        elif cost.uncounted and (macs := _packed_float_macs(func, args, output)):
            self.macs_by_type[TYPE_NAMES[output.dtype]] += macs
        elif cost.macs or (cost.uncounted and is_named_like_a_product(func.overloadpacket.__name__)):
            self.macs_by_type = None
        return output

    def _type_of(self, operator: str, operands: list[Tensor]) -> str | None:
        if any(hasattr(each, "__tensor_flatten__") for each in operands):  # It runs operators of its own.
            return None
        first, family = operands[0], "conv" if "conv" in operator else "matmul"
        if first.dtype != torch.float32 or "scaled_dot_product" in operator:
            return TYPE_NAMES.get(first.dtype, str(first.dtype).removeprefix("torch."))
        return (
            "tf32" if self._has_tf32 and not first.is_cpu and fp32_precision()[family] == "tf32" else "fp32"
        )


def _int8_macs(operator: str, args: Sequence[Any], output: Any) -> int:
    """Count a product of PyTorch's quantized kernels. Return 0 for any other operator."""
    if _INT8_LINEAR.fullmatch(operator):
        return output.numel() * args[0].shape[-1]
    if _ONEDNN_CONVOLUTION.fullmatch(operator):
        return output.numel() * args[3].numel() // output.shape[1]
    if _PACKED_CONVOLUTION.fullmatch(operator):
        return output.numel() * args[1].weight().numel() // output.shape[1]
    return 0


def _packed_float_macs(operator: Any, args: Sequence[Any], output: Any) -> int:
    """Count a product of packed weights that is in floating point. Return 0 for any other operator."""
    name = str(operator.overloadpacket)
    if name in ("mkl._mkl_linear", "mkldnn._linear_pointwise") or name.startswith("aten._weight_int4pack_mm"):
        return output.numel() * args[0].shape[-1]
    if name in ("mkldnn._convolution_pointwise", "mkldnn._convolution_pointwise_"):
        weight = args[2 if str(operator).endswith(".binary") else 1]
        return output.numel() * weight.numel() // output.shape[1]
    if name == "mkldnn._convolution_transpose_pointwise":
        return args[0].numel() * args[1].numel() // args[0].shape[1]
    return 0

"""Count the FLOPs and memory traffic of ATen operators, from their shapes.

Convolutions, matrix products and attention are exact, at two FLOPs per multiply-add. Other operators use a
conventional count per element. torch's FlopCounterMode is not used: it overcounts the backward pass of
grouped convolutions, and gives zero for everything but products.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from runner.inputs.trees import tensors
from runner.runtime import operator_families as families

_SPARSE = (torch.sparse_coo, torch.sparse_csr, torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc)
_PRODUCT = re.compile(
    r"(^|_)q?((add)?b?mm|gemm|matmul|linear|conv([123]d)?|convolution|attention|attn|lstm|gru|rnn)(_|$)"
)
_BESIDE_A_PRODUCT = re.compile(r"^_thnn_|flatten_weight")
"""A recurrent layer's gates and bookkeeping on a GPU. Its products are other operators, which are counted."""


class Cost(NamedTuple):
    """The work of one or more operators: FLOPs, multiply-adds, bytes read and written, and calls."""

    flops: int = 0
    macs: int = 0
    bytes: int = 0
    operators: int = 0
    uncounted: int = 0
    """The calls whose FLOPs are not known, and so are missing from `flops`."""

    def plus(self, other: "Cost") -> "Cost":
        return Cost(*(a + b for a, b in zip(self, other, strict=True)))

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(*(a - b for a, b in zip(self, other, strict=True)))


def _convolution(image: Tensor, weight: Tensor, output: Tensor, transposed: bool) -> int:
    return (image if transposed else output).numel() * math.prod(weight.shape[1:])


def _attention(query: Tensor, key: Tensor, value: Tensor) -> int:
    return math.prod(query.shape[:-1]) * key.shape[-2] * (query.shape[-1] + value.shape[-1])


def _recurrent(sequence: Tensor, weights: Sequence[Tensor]) -> int:
    return math.prod(sequence.shape[:-1]) * sum(weight.numel() for weight in weights if weight.dim() == 2)


def _trilinear(args: Sequence[Any], output: Tensor) -> int:
    """Count `nn.Bilinear` and its gradients: the first two tensors are multiplied, and then the third."""
    shapes = [list(tensor.shape) for tensor in args[:3]]
    for shape, axes in zip(shapes, args[3:6], strict=True):
        for axis in sorted(axes):
            shape.insert(axis, 1)
    first = torch.broadcast_shapes(shapes[0], shapes[1])
    # Axes that the third tensor lacks are summed before it is multiplied in.
    kept = [1 if axis in args[6] and axis in args[5] else size for axis, size in enumerate(first)]
    return math.prod(first) + math.prod(torch.broadcast_shapes(kept, shapes[2]))


def _grouped_product(args: Sequence[Any], output: Tensor) -> int:
    """Count a mixture of experts' product. Of two matrices, the groups divide the axis that is summed."""
    first, second = args[:2]
    return (
        first.numel() * second.shape[-1]
        if first.ndim == second.ndim == 2
        else output.numel() * first.shape[-1]
    )


MACS: dict[str, Callable[[Sequence[Any], Any], int]] = {
    **dict.fromkeys(("convolution", "_convolution"), lambda a, out: _convolution(a[0], a[1], out, a[6])),
    "mkldnn_convolution": lambda a, out: _convolution(a[0], a[1], out, False),
    "convolution_backward": lambda a, out: _convolution(a[1], a[2], a[0], a[7]) * sum(a[10][:2]),
    **dict.fromkeys(
        ("mm", "bmm", "mv", "dot", "vdot", "linear", "_int_mm", "_scaled_mm"),
        lambda a, out: out.numel() * a[0].shape[-1],
    ),
    **dict.fromkeys(
        ("addmm", "baddbmm", "addmv", "_addmm_activation"), lambda a, out: out.numel() * a[1].shape[-1]
    ),
    **dict.fromkeys(("_grouped_mm", "_scaled_grouped_mm"), _grouped_product),
    "addbmm": lambda a, out: a[1].numel() * out.shape[-1],
    "addr": lambda a, out: out.numel(),
    "_trilinear": _trilinear,
    "mkldnn_rnn_layer": lambda a, out: _recurrent(a[0], a[1:3]),
    "mkldnn_rnn_layer_backward": lambda a, out: 2 * _recurrent(a[0], a[1:3]),
    "_cudnn_rnn": lambda a, out: _recurrent(a[0], a[1]),
    "_cudnn_rnn_backward": lambda a, out: 2 * _recurrent(a[0], a[1]),
}


def operator_cost(operator: Any, args: Sequence[Any], output: Any) -> Cost | None:
    """Return the cost of one operator call, or None if its FLOP count is not known."""
    name = operator.overloadpacket.__name__.removesuffix("_")
    family = families.family(name)
    inputs, outputs = list(tensors(args)), list(tensors(output))
    if operator.is_view or torch.Tag.inplace_view in operator.tags or family in families.NO_TRAFFIC:
        return Cost(operators=1)
    if not inputs and not outputs:
        return Cost()
    # Another library's operator may share a name with one of ATen's, and a sparse tensor skips work.
    if operator.namespace != "aten" or any(each.layout in _SPARSE or each.is_nested for each in inputs):
        return None
    written = sum(map(_size, outputs))
    if family in families.WRITTEN_ONLY:
        return Cost(bytes=written, operators=1)
    if name in families.GATHERS:
        return Cost(bytes=2 * written, operators=1)
    moved = written + sum(map(_size, inputs[1:] if name == "copy" else inputs))
    is_complex = any(tensor.is_complex() for tensor in inputs)
    if name.startswith("_scaled_dot_product"):
        macs = 2 * _attention(*args[1:4]) if "backward" in name else _attention(*args[:3])
        return Cost(2 * macs, macs, moved, 1)
    if name in MACS:
        macs = MACS[name](args, output) * (4 if is_complex else 1)
        return Cost(2 * macs, macs, moved, 1)
    if family in families.NO_ARITHMETIC:
        return Cost(0, 0, moved, 1)
    flops = None if is_complex else _elementwise(operator, name, args, inputs, outputs)
    return None if flops is None else Cost(flops, 0, moved, 1)


def _elementwise(
    operator: Any, name: str, args: Sequence[Any], inputs: list[Tensor], outputs: list[Tensor]
) -> int | None:
    elements = max((tensor.numel() for tensor in inputs + outputs), default=0)
    family, backward = families.family(name), "backward" in name
    if family in families.WINDOWED_POOLS and not backward:
        window = args[1] if len(args[1]) > 1 else list(args[1]) * (3 if "3d" in name else 2)
        return outputs[0].numel() * math.prod(window)
    if family in families.NORMS and backward:
        return elements * families.NORM_BACKWARD
    if family == "batch_norm" and not any(argument is True for argument in args):
        return elements * 2  # With stored statistics, it is one multiplication and one addition.
    if family.startswith("upsample") and family in families.PER_ELEMENT:
        elements = (inputs if backward else outputs)[0].numel()  # Not the larger image, if it shrinks.
    if family in families.PER_ELEMENT:
        return elements * families.PER_ELEMENT[family]
    return elements if torch.Tag.pointwise in operator.tags else None


def _size(tensor: Tensor) -> int:
    """Return the tensor's size in bytes, counting a broadcast element once."""
    if tensor.layout != torch.strided or tensor.is_nested:
        return 0
    extents = (extent for extent, stride in zip(tensor.shape, tensor.stride(), strict=True) if stride)
    return math.prod(extents) * tensor.element_size()


def is_named_like_a_product(operator: str) -> bool:
    return bool(_PRODUCT.search(operator)) and not _BESIDE_A_PRODUCT.search(operator)


class CostCounter(TorchDispatchMode):
    """Adds up the cost of every operator that runs while it is entered."""

    def __init__(self) -> None:
        super().__init__()
        self.total = Cost()
        self.unknown: set[str] = set()

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        output = func(*args, **(kwargs or {}))
        cost = operator_cost(func, args, output)
        if cost is None:
            self.unknown.add(func.overloadpacket.__name__)
            cost = Cost(bytes=sum(map(_size, tensors([args, output]))), operators=1, uncounted=1)
        self.total = self.total.plus(cost)
        return output

    def unknown_products(self) -> list[str]:
        """Return the uncounted operators that are named like products. They may be most of the work."""
        return sorted(filter(is_named_like_a_product, self.unknown))

    def caveats(self) -> list[str]:
        return (
            [f"FLOPs leave out these operators: {', '.join(sorted(self.unknown))}."] if self.unknown else []
        )

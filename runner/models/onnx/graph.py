"""What an ONNX graph holds: its tensor types, its parameters, and whether it is quantized."""

import math
from collections import Counter
from collections.abc import Iterator

import torch
from onnx import ModelProto, NodeProto, TensorProto

from runner.spec.onnx_file import constants, nodes

TORCH_TYPES: dict[int, torch.dtype] = {
    TensorProto.FLOAT: torch.float32,
    TensorProto.DOUBLE: torch.float64,
    TensorProto.FLOAT16: torch.float16,
    TensorProto.INT64: torch.int64,
    TensorProto.INT32: torch.int32,
    TensorProto.INT16: torch.int16,
    TensorProto.INT8: torch.int8,
    TensorProto.UINT8: torch.uint8,
    TensorProto.BOOL: torch.bool,
}
"""The types that a file's inputs and outputs may have."""
TYPE_NAMES: dict[int, str] = {
    TensorProto.FLOAT: "fp32",
    TensorProto.DOUBLE: "fp64",
    TensorProto.FLOAT16: "fp16",
    TensorProto.BFLOAT16: "bf16",
    **{number: "fp8" for name, number in TensorProto.DataType.items() if name.startswith("FLOAT8")},
    TensorProto.FLOAT4E2M1: "fp4",
    **{
        number: name.removeprefix("U").lower()
        for name, number in TensorProto.DataType.items()
        if name.removeprefix("U") in ("INT2", "INT4", "INT8", "INT16")
    },
    TensorProto.INT32: "int32",  # The biases of quantized layers.
}
"""The types that weights may have."""
SCALE_SUFFIXES = ("_scale", "_zero_point")
"""How ONNX Runtime's quantizers name the tensors that they add."""
SCALE_POSITIONS = {
    **dict.fromkeys(("QuantizeLinear", "DequantizeLinear"), (1, 2)),
    **dict.fromkeys(("QLinearConv", "QLinearMatMul"), (1, 2, 4, 5, 6, 7)),
    **dict.fromkeys(("ConvInteger", "MatMulInteger", "GatherBlockQuantized"), (2, 3)),
    "MatMulNBits": (2, 3, 4),
    "MatMulBnb4": (2,),
}
"""For each quantized operator, the inputs that are scales and zero points."""


def weights_by_type(model: ModelProto) -> Counter[str]:
    """Count the weights. Scalars, shapes and the scales of quantized tensors are not weights."""
    scales = {
        name
        for node in nodes(model.graph)
        for position, name in enumerate(node.input)
        if position in SCALE_POSITIONS.get(node.op_type, ())
    }
    packing = {node.input[node.op_type != "GatherBlockQuantized"]: node for node in _packing_nodes(model)}
    counts = Counter[str]()
    for name, tensor in constants(model):
        if not tensor.dims or name in scales or (scales and name.endswith(SCALE_SUFFIXES)):
            continue
        if name in packing and tensor.data_type == TensorProto.UINT8:
            counts.update(_unpacked(packing[name], math.prod(tensor.dims)))
        elif tensor.data_type in TYPE_NAMES:
            counts[TYPE_NAMES[tensor.data_type]] += math.prod(tensor.dims)
    return counts


def _packing_nodes(model: ModelProto) -> Iterator[NodeProto]:
    """Yield the nodes that keep several weights in a byte."""
    return (
        n for n in nodes(model.graph) if n.op_type in ("MatMulNBits", "MatMulBnb4", "GatherBlockQuantized")
    )


def _unpacked(node: NodeProto, stored_bytes: int) -> dict[str, int]:
    given = {each.name: each.i for each in node.attribute}
    bits = given.get("bits", 4)
    name = "fp4" if node.op_type == "MatMulBnb4" else f"int{bits}"
    return {name: given["K"] * given["N"] if "K" in given else stored_bytes * 8 // bits}


def is_quantized(model: ModelProto) -> bool:
    return any(
        node.op_type.startswith("QLinear")
        or node.op_type in SCALE_POSITIONS
        or node.op_type.endswith("uantizeLinear")
        for node in nodes(model.graph)
    )

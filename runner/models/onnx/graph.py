"""What an ONNX graph holds: its tensor types, its parameters, and whether it is quantized."""

import math
from collections import Counter

import torch
from onnx import ModelProto, TensorProto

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
WEIGHT_TYPE_NAMES: dict[int, str] = {
    TensorProto.FLOAT: "fp32",
    TensorProto.DOUBLE: "fp64",
    TensorProto.FLOAT16: "fp16",
    TensorProto.BFLOAT16: "bf16",
    TensorProto.INT8: "int8",
    TensorProto.UINT8: "int8",
    TensorProto.INT32: "int32",  # The biases of quantized layers.
}
SCALE_SUFFIXES = ("_scale", "_zero_point")
"""How ONNX Runtime's quantizers name the tensors that they add."""


def weights_by_type(model: ModelProto) -> Counter[str]:
    """Count the weights. Scalars, shapes and the scales of quantized tensors are not weights."""
    scales = {name for n in nodes(model.graph) if n.op_type.endswith("uantizeLinear") for name in n.input[1:]}
    counts = Counter[str]()
    for tensor in constants(model):
        is_scale = tensor.name in scales or (bool(scales) and tensor.name.endswith(SCALE_SUFFIXES))
        if tensor.dims and tensor.data_type in WEIGHT_TYPE_NAMES and not is_scale:
            counts[WEIGHT_TYPE_NAMES[tensor.data_type]] += math.prod(tensor.dims)
    return counts


def is_quantized(model: ModelProto) -> bool:
    return any(
        node.op_type.startswith("QLinear") or node.op_type.endswith(("uantizeLinear", "Integer", "NBits"))
        for node in nodes(model.graph)
    )

"""Read an ONNX file's graph, without its external weights: its files, tensor types and parameters."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import GraphProto, ModelProto, NodeProto, TensorProto

from runner.errors import InputError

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


def read(path: Path) -> ModelProto:
    try:
        model = onnx.load(path, "protobuf", load_external_data=False)
    except DecodeError:
        model = ModelProto()
    if not model.graph.output:
        raise InputError(f"{path} is not a whole ONNX file. Export it again, with torch.onnx.export.")
    return model


def nodes(graph: GraphProto) -> Iterator[NodeProto]:
    """Yield every node, including those in the branches of an If and the body of a Loop."""
    return (node for each in _with_subgraphs(graph) for node in each.node)


def _with_subgraphs(graph: GraphProto) -> Iterator[GraphProto]:
    yield graph
    for attribute in (each for node in graph.node for each in node.attribute if each.HasField("g")):
        yield from _with_subgraphs(attribute.g)


def _constants(model: ModelProto) -> list[TensorProto]:
    stored = [tensor for graph in _with_subgraphs(model.graph) for tensor in graph.initializer]
    return stored + [each.t for node in nodes(model.graph) for each in node.attribute if each.HasField("t")]


def files(path: Path, model: ModelProto) -> tuple[Path, ...]:
    """Return the file itself, and then those that hold its external weights."""
    entries = (entry for tensor in _constants(model) for entry in tensor.external_data)
    external = sorted({path.parent / entry.value for entry in entries if entry.key == "location"})
    for file in external:
        if not file.is_file():
            raise InputError(f"{path} keeps its weights in {file}, which is missing. Put it there.")
    return path, *external


def weights_by_type(model: ModelProto) -> Counter[str]:
    """Count the weights. Scalars, shapes and the scales of quantized tensors are not weights."""
    scales = {name for n in nodes(model.graph) if n.op_type.endswith("uantizeLinear") for name in n.input[1:]}
    counts = Counter[str]()
    for tensor in _constants(model):
        is_scale = tensor.name in scales or (bool(scales) and tensor.name.endswith(SCALE_SUFFIXES))
        if tensor.dims and tensor.data_type in WEIGHT_TYPE_NAMES and not is_scale:
            counts[WEIGHT_TYPE_NAMES[tensor.data_type]] += math.prod(tensor.dims)
    return counts


def is_quantized(model: ModelProto) -> bool:
    return any(
        node.op_type.startswith("QLinear") or node.op_type.endswith(("uantizeLinear", "Integer", "NBits"))
        for node in nodes(model.graph)
    )

"""Read the matrix products of a language model's graph, as ONNX Runtime GenAI's builder wrote it."""

import math
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import onnx

from runner.models.onnx.graph import TYPE_NAMES
from runner.runtime.engines.conversion.language_model import WeightsByType
from runner.runtime.engines.onnxruntime.product_types import INT8_ACCURACY_LEVEL
from runner.runtime.product_types import MacsByType

ATTENTION = ("GroupQueryAttention", "MultiHeadAttention")


class Products(NamedTuple):
    """The products with weights, for one token, and the attention layers."""

    weights: WeightsByType
    macs: MacsByType
    weight_bytes: int
    attention_heads: int
    """Of all layers together."""
    windows: list[float]
    """The most tokens that each attention layer reads."""
    float_type: str
    """The type of the activations."""
    is_complete: bool
    """False if the graph has experts, or attention or recurrent layers of another kind."""
    state_outputs: list[str]
    """The names of the KV cache's tensors."""


def read(path: Path, on_gpu: bool) -> Products:
    graph = onnx.load(path, load_external_data=False).graph
    stored = {each.name: each for each in graph.initializer}
    state = [each for each in graph.output if each.name.startswith("present")]
    float_type = TYPE_NAMES[state[0].type.tensor_type.elem_type]
    weights, macs, size, heads, is_complete = Counter[str](), Counter[str](), 0, 0, True
    windows = list[float]()
    for node in graph.node:
        settings: dict[str, Any] = {each.name: each.i for each in node.attribute}
        own = [stored[name] for name in node.input if name in stored]
        if node.op_type in ATTENTION:
            heads += settings["num_heads"]
            windows.append(window if (window := settings.get("local_window_size", 0)) > 0 else math.inf)
        elif node.op_type == "MatMulNBits":
            weights[f"int{settings['bits']}"] += (count := settings["K"] * settings["N"])
            is_int8 = not on_gpu and settings.get("accuracy_level") == INT8_ACCURACY_LEVEL
            macs["int8" if is_int8 else float_type] += count
            size += sum(map(_bytes, own))
        elif node.op_type == "MatMul" and own:
            weights[TYPE_NAMES[own[0].data_type]] += (count := math.prod(own[0].dims))
            macs[float_type] += count
            size += _bytes(own[0])
        elif any(word in node.op_type for word in ("MoE", "Attention", "MatMul", "Delta")):
            is_complete = False
            for each in own if "MoE" in node.op_type else []:
                if each.data_type == onnx.TensorProto.UINT8 and "expert_weight_bits" in settings:
                    bits = settings["expert_weight_bits"]
                    weights[f"int{bits}"] += 8 * _bytes(each) // bits
    return Products(
        weights, macs, size, heads, windows, float_type, is_complete, [each.name for each in state]
    )


def _bytes(tensor: Any) -> int:
    return math.prod(tensor.dims) * onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize

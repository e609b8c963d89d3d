"""Find the type in which ONNX Runtime computes each convolution and matrix product of a file."""

from collections import Counter
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from onnx import ModelProto

from runner.models.onnx import arithmetic
from runner.models.onnx.graph import TYPE_NAMES
from runner.runtime.engines.conversion.file_engine import NamedTensors
from runner.runtime.engines.onnxruntime import providers
from runner.runtime.product_types import MacsByType
from runner.spec import onnx_file

PROFILE_TYPES = {"float": "fp32", "double": "fp64", "float16": "fp16", "int8": "int8", "uint8": "int8"}
INT8_ACCURACY_LEVEL = 4
"""With this attribute, MatMulNBits quantizes its input, and multiplies in int8."""


def on_cpu(optimized: Path, inputs: NamedTensors) -> MacsByType | None:
    """`optimized` is the graph as ONNX Runtime has fused it, with the casts that a CPU needs."""
    nodes = onnx_file.nodes(onnx_file.read(optimized).graph)
    levels = [each.i for node in nodes for each in node.attribute if each.name == "accuracy_level"]
    if len({level == INT8_ACCURACY_LEVEL for level in levels}) > 1:
        return None
    found: MacsByType = Counter()
    for product in _products(optimized, inputs):
        if product.macs is None:
            return None
        quantizes_its_input = product.operator.startswith("DynamicQuantize") or (
            product.operator == "MatMulNBits" and INT8_ACCURACY_LEVEL in levels
        )
        kind = "int8" if quantizes_its_input else PROFILE_TYPES.get(product.input_type, product.input_type)
        found[kind] += product.macs
    return found


def with_cuda(file: Path, uses_tf32: bool, inputs: NamedTensors) -> MacsByType | None:
    """The CUDA provider computes in the types of the file's tensors. A pass on the CPU gives their sizes."""
    types = _input_types(onnx_file.read(file))
    found: MacsByType = Counter()
    for product in _products(file, inputs):
        kind = types.get(product.node) or _the_only_one(set(types.values()))
        if product.macs is None or kind is None:
            return None
        found["tf32" if kind == "fp32" and uses_tf32 else kind] += product.macs
    return found


def _the_only_one(types: set[str | None]) -> str | None:
    return next(iter(types)) if len(types) == 1 else None


def _input_types(model: ModelProto) -> dict[str, str | None]:
    """Return the type of the first input of each node that may be a product, by the node's name."""
    graph = onnx.shape_inference.infer_shapes(model).graph
    known = {each.name: each.type.tensor_type.elem_type for each in (*graph.value_info, *graph.input)}
    known |= {each.name: each.data_type for each in graph.initializer}
    words = ("Gemm", "MatMul", *arithmetic.UNCOUNTED)
    products = (node for node in onnx_file.nodes(graph) if any(word in node.op_type for word in words))
    return {
        node.name or f"unnamed {index}": TYPE_NAMES.get(known.get(node.input[0], 0))
        for index, node in enumerate(products)
    }


def _products(path: Path, inputs: NamedTensors) -> list[arithmetic.Product]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.enable_cpu_mem_arena = torch.get_num_threads(), False

    def run() -> Any:
        session = onnxruntime.InferenceSession(path, options, [providers.CPU])
        session.run(None, {each.name: inputs[each.name].cpu().numpy() for each in session.get_inputs()})
        return session

    return arithmetic.profiled(options, run)

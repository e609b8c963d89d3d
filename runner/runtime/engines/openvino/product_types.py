"""Read the type of each convolution and matrix product from the graph that OpenVINO has compiled."""

import math
from collections import Counter
from typing import Any, NamedTuple

from runner.runtime.hardware.host import cpu_flags
from runner.runtime.product_types import MacsByType

TYPE_NAMES = {
    "f32": "fp32",
    "f16": "fp16",
    "bf16": "bf16",
    "u8": "int8",
    "i8": "int8",
    "u4": "int4",
    "i4": "int4",
}
FUSED_PRODUCTS = ("LLMMLP", "QKVProjection")
"""With AMX, a decoder's products are fused into these, which have several weights each."""
HIDES_PRODUCTS = ("TensorIterator", "Loop", "If", "DeformableConvolution", "ScaledDotProductAttention")


def source_products(model: Any) -> dict[str, int]:
    """Return the multiply-adds of the matrix products in a model that is not compiled yet, by name."""
    products = (each for each in model.get_ops() if each.get_type_name() == "MatMul")
    return {each.get_friendly_name(): _macs("MatMul", each) for each in products if _is_static(each)}


def macs_by_type(compiled: Any, in_source: dict[str, int]) -> MacsByType | None:
    found: MacsByType = Counter()
    for node in compiled.get_runtime_model().get_ops():
        layer, fused = (node.get_rt_info()[key].astype(str) for key in ("layerType", "originalLayersNames"))
        if not node.inputs():  # A constant, which may be a product that was computed once.
            continue
        if layer in ("Convolution", "Deconvolution", "FullyConnected", "MatMul", "RNNSeq", "RNNCell"):
            if not _is_static(node) or _may_quantize_its_input(layer, node):
                return None
            macs = _macs(layer, node)
        else:  # Attention, for one, is fused into a node of another kind.
            macs = sum(in_source.get(name, 0) for name in fused.split(","))
        if macs:
            found[TYPE_NAMES.get(kind := _input_type(node, 0), kind)] += macs
        elif layer in HIDES_PRODUCTS:
            return None
    return found


class DecoderProducts(NamedTuple):
    """The products with weights in a language model, whose graph has no sizes for its activations."""

    weights: Counter[str]
    weight_bytes: int
    macs: MacsByType | None
    """For one token. None unless the attention is in the same one type, so that the shares are known."""


def of_decoder(compiled: Any) -> DecoderProducts:
    weights, bits, types = Counter[str](), 0, set[str | None]()
    for node in compiled.get_runtime_model().get_ops():
        layer = node.get_rt_info()["layerType"].astype(str)
        if layer in ("FullyConnected", "MatMul", "ScaledDotProductAttention", *FUSED_PRODUCTS):
            is_hidden = layer in FUSED_PRODUCTS or _may_quantize_its_input(layer, node)
            types.add(None if is_hidden else TYPE_NAMES.get(_input_type(node, 0)))
        if layer not in ("FullyConnected", *FUSED_PRODUCTS):
            continue
        constants = [each for each in node.inputs()[1:] if each.get_partial_shape().is_static]
        matrices = [each for each in constants if sum(size > 1 for size in each.get_shape()) > 1]
        matrices = matrices[:1] if layer == "FullyConnected" else matrices  # Its others are scales.
        for each in constants:
            kind, count = each.get_element_type(), math.prod(each.get_shape())
            if each in matrices:  # The kernel keeps its own copy of wider weights, in its input's type.
                kind = min(kind, node.get_input_element_type(0), key=lambda one: one.bitwidth)
                weights[TYPE_NAMES.get(kind.to_string(), kind.to_string())] += count
            bits += count * kind.bitwidth
    only = types.pop() if len(types) == 1 else None
    return DecoderProducts(weights, bits // 8, Counter({only: weights.total()}) if only else None)


def _may_quantize_its_input(layer: str, node: Any) -> bool:
    """With VNNI, a product with compressed weights may do so inside its kernel, which no graph shows."""
    is_compressed = layer == "FullyConnected" and _input_type(node, 1)[0] in "ui"
    has_vnni = not cpu_flags().isdisjoint(("avx512_vnni", "avx_vnni"))
    return is_compressed and has_vnni and _input_type(node, 0)[0] not in "ui"


def _input_type(node: Any, index: int) -> str:
    return node.get_input_element_type(index).to_string()


def _is_static(node: Any) -> bool:
    return all(each.get_partial_shape().is_static for each in (*node.inputs()[:2], node.output(0)))


def _macs(layer: str, node: Any) -> int:
    first, second = (list(each.get_partial_shape().to_shape()) for each in node.inputs()[:2])
    output = list(node.get_output_partial_shape(0).to_shape())
    if 0 in output:
        return 0
    if layer in ("Convolution", "Deconvolution"):
        positions = output if layer == "Convolution" else first
        return math.prod(positions) * math.prod(second) // positions[1]
    if layer.startswith("RNN"):  # Its last inputs are the two weights and the bias.
        weights = (each.get_partial_shape().to_shape() for each in node.inputs()[-3:-1])
        return math.prod(first[:-1]) * sum(map(math.prod, weights))
    # Either factor may be transposed, and the summed axis is the one that the output lacks.
    return (
        math.prod(output) * math.prod(first[-2:]) // (output[-2] if min(len(first), len(output)) > 1 else 1)
    )

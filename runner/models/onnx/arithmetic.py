"""Count an ONNX model's multiply-adds, from the shapes that ONNX Runtime's profile gives for each node."""

import math
from collections.abc import Iterable
from typing import Any

from runner.models.network import Arithmetic

WEIGHT_POSITIONS = {"Conv": 1, "FusedConv": 1, "ConvInteger": 1, "QLinearConv": 3, "ConvTranspose": 1}
"""For each kind of convolution, which of its inputs is the weight."""
UNCOUNTED = ("Attention", "Einsum", "LSTM", "GRU", "RNN", "Conv")
"""Any other operator with one of these in its name has products that are left out."""


def count(events: Iterable[dict[str, Any]]) -> tuple[Arithmetic, list[str]]:
    """Return the arithmetic of the profiled nodes, and the operators whose products it leaves out."""
    convolutions = products = 0
    uncounted = set()
    for node in (event["args"] for event in events if event["name"].endswith("_kernel_time")):
        operator = node["op_name"]
        inputs, outputs = (shapes(node[f"{side}_type_shape"]) for side in ("input", "output"))
        if operator in WEIGHT_POSITIONS:
            positions = (inputs if operator == "ConvTranspose" else outputs)[0]
            convolutions += math.prod(positions) * math.prod(inputs[WEIGHT_POSITIONS[operator]][1:])
        elif "Gemm" in operator:  # Its first input is a matrix, which may be transposed.
            products += math.prod(inputs[0]) * outputs[0][-1]
        elif "MatMul" in operator:
            products += math.prod(outputs[0]) * inputs[0][-1]
        elif any(word in operator for word in UNCOUNTED):
            uncounted.add(operator)
    return Arithmetic(convolutions, products), sorted(uncounted)


def shapes(typed: list[dict[str, list[int]]]) -> list[list[int]]:
    """Return the shapes from a profile's list, such as `[{"float": [1, 3]}]`."""
    return [shape for each in typed for shape in each.values()]

"""Count an ONNX model's multiply-adds, from the shapes that ONNX Runtime's profile gives for each node."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from runner import scratch

WEIGHT_POSITIONS = {"Conv": 1, "FusedConv": 1, "ConvInteger": 1, "QLinearConv": 3, "ConvTranspose": 1}
"""For each kind of convolution, which of its inputs is the weight."""
RECURRENT = ("LSTM", "GRU", "RNN", "DynamicQuantizeLSTM")
UNCOUNTED = ("Attention", "Einsum", "Conv", "MoE", *RECURRENT)
"""Any other operator with one of these in its name has products that are left out."""


class Product(NamedTuple):
    """One run of a node that is a convolution or has matrix products."""

    node: str
    operator: str
    macs: int | None
    """None if they cannot be counted."""
    input_type: str
    """That of its first input, as the profile names it, such as `float`."""


def profiled(options: Any, run: Callable[[], Any]) -> list[Product]:
    """Return the products of one pass. `run` opens a session with `options`, runs it once and returns it."""
    options.add_session_config_entry("session.disable_prepacking", "1")  # It hides the weights' shapes.
    with scratch.folder() as folder:
        options.enable_profiling, options.profile_file_prefix = True, f"{folder}/profile"
        events = json.loads(Path(run().end_profiling()).read_bytes())
    found = []
    for event in (each for each in events if each["name"].endswith("_kernel_time")):
        node = event["args"]
        if (macs := _macs(node)) != 0:
            name, (first_type,) = event["name"].removesuffix("_kernel_time"), node["input_type_shape"][0]
            found.append(Product(name, node["op_name"], macs, first_type))
    return found


def _macs(node: dict[str, Any]) -> int | None:
    operator = node["op_name"]
    inputs, outputs = (shapes(node[f"{side}_type_shape"]) for side in ("input", "output"))
    if operator in WEIGHT_POSITIONS:
        positions = (inputs if operator == "ConvTranspose" else outputs)[0]
        return math.prod(positions) * math.prod(inputs[WEIGHT_POSITIONS[operator]][1:])
    if "Gemm" in operator:  # Its first input is a matrix, which may be transposed.
        return math.prod(inputs[0]) * outputs[0][-1]
    if "MatMul" in operator:
        return math.prod(outputs[0]) * inputs[0][-1]
    # Its one integer input would be the lengths, whose values decide the work.
    if operator in RECURRENT and not any("int32" in each for each in node["input_type_shape"]):
        return math.prod(inputs[0][:-1]) * sum(map(math.prod, inputs[1:3]))
    return None if any(word in operator for word in UNCOUNTED) else 0


def shapes(typed: list[dict[str, list[int]]]) -> list[list[int]]:
    """Return the shapes from a profile's list, such as `[{"float": [1, 3]}]`."""
    return [shape for each in typed for shape in each.values()]

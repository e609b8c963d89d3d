"""What an ONNX graph does with each of its inputs, which shows what they mean."""

import re
from collections import defaultdict
from typing import NamedTuple

from onnx import ModelProto, NodeProto

from runner.spec import onnx_file

RECURRENT = ("LSTM", "GRU", "RNN")
DECIDING_POSITIONS = {
    **dict.fromkeys(RECURRENT, (4,)),
    **dict.fromkeys(("If", "ConstantOfShape"), (0,)),
    **dict.fromkeys(("TopK", "Expand", "Tile", "Reshape", "Pad", "Split", "Upsample", "Compress"), (1,)),
    "Loop": (0, 1),
    "Range": (0, 1, 2),
    "Resize": (1, 2, 3),
    "Slice": (1, 2, 4),
    "NonMaxSuppression": (2, 3, 4),
    "GroupQueryAttention": (5, 6),
}
"""For each operator, the inputs whose values decide how much work is done."""
ENDS_THE_TRAIL = re.compile("^(Shape|Size|LSTM|GRU|RNN)$|Conv|MatMul|Gemm")
"""What comes out of these is the model's own, or no longer depends on the input's values."""
KEEPS_IDS = ("Cast", "Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose")


class InputUse(NamedTuple):
    """What the graph does with one input's values."""

    decides: str | None
    table_rows: int | None


def of(model: ModelProto, name: str) -> InputUse:
    stored = dict(onnx_file.constants(model))
    readers: dict[str, list[tuple[NodeProto, int]]] = defaultdict(list)
    for node in onnx_file.nodes(model.graph):
        for position, each in enumerate(node.input):
            readers[each].append((node, position))
    decides, rows, trail, seen = None, [], [(name, True)], {name}
    for tensor, is_same_values in trail:  # It grows as it is followed.
        for node, position in readers[tensor]:
            if position in DECIDING_POSITIONS.get(node.op_type, ()):
                decides = decides or node.op_type
            elif node.op_type.startswith("Gather") and position == 1 and node.input[0] in stored:
                rows += stored[node.input[0]].dims[:1] if is_same_values else []
            elif not ENDS_THE_TRAIL.search(node.op_type):
                new = [each for each in node.output if each and each not in seen]
                trail += [(each, is_same_values and node.op_type in KEEPS_IDS) for each in new]
                seen.update(new)
    return InputUse(decides, min(rows, default=None))


def batch_axes(model: ModelProto, shapes: dict[str, tuple[int | str, ...]]) -> dict[str, int]:
    """Return each input's batch axis: by what a recurrent node takes it for, or by its name, or the first."""
    by_node = {
        node.input[position]: 1
        for node in model.graph.node
        if node.op_type in RECURRENT and not any(each.name == "layout" and each.i for each in node.attribute)
        for position in (0, 5, 6)  # The sequences, and the initial states.
        if position < len(node.input)
    }
    return {name: by_node.get(name) or _named_batch(shape) for name, shape in shapes.items()}


def _named_batch(shape: tuple[int | str, ...]) -> int:
    named = (axis for axis, size in enumerate(shape) if isinstance(size, str) and "batch" in size.lower())
    return next(named, 0)

"""Inputs that are sequences: which of their axes are lengths, and the masks that go with them."""

from collections.abc import Collection, Sequence
from typing import Any

import torch

from runner.inputs.signature import TOKEN_INPUTS, has_text, is_ids
from runner.inputs.trees import named_tensors

MASK = "attention_mask"
SEGMENTS = "token_type_ids"
MASKED_INPUTS = ("input_ids", "input_values")
"""The inputs that an attention mask goes with: text, and a waveform."""
Axes = dict[str, dict[int, str]]
"""By an input's name: the name of each of its axes that is left open."""


def completed(inputs: Any, names: Collection[str]) -> Any:
    """Return the inputs with any of the optional `names` that they lack, as for samples with no padding."""
    main = next((name for name in MASKED_INPUTS if type(inputs) is dict and name in inputs), None)
    if not (main and (missing := [name for name in names if name not in inputs])):
        return inputs
    return inputs | {
        name: torch.full_like(inputs[main], int(name == MASK), dtype=torch.int64) for name in missing
    }


def length_axes(batches: Sequence[Any]) -> Axes:
    """Return the lengths of these inputs: those of text and sound, and any axis on which they differ."""
    first, *others = (dict(named_tensors(each)) for each in batches)
    matrices = {name: each for name, each in first.items() if each.ndim == 2}
    is_lone_text = len(first) == 1 and has_text(batches[0])
    widths = {
        each.shape[1]
        for name, each in matrices.items()
        if name in MASKED_INPUTS or is_lone_text or (name.endswith(TOKEN_INPUTS) and is_ids(each))
    }
    labels: dict[tuple[object, ...], str] = {}
    found: Axes = {}
    for name, tensor in first.items():
        goes_with_text = not tensor.is_floating_point() or name in MASKED_INPUTS or "mask" in name
        for axis in range(1, tensor.ndim):
            sizes = tuple(each[name].shape[axis] for each in (first, *others))
            if len(set(sizes)) > 1 or (name in matrices and goes_with_text and sizes[0] in widths):
                own = "decoder_length" if name.startswith("decoder_") else f"{name}_length"
                label = labels.setdefault((name.startswith("decoder_"), *sizes), own if labels else "length")
                found.setdefault(name, {})[axis] = label
    return found

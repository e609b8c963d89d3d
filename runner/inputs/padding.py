"""Pad sequences of different lengths to the longest."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from runner.inputs.signature import IGNORED_LABEL, TOKEN_INPUTS, is_integer
from runner.inputs.trees import filled, named_tensors, tensors


def value_for(name: str, tensor: Tensor, is_target: bool, pad_id: int) -> int:
    if not is_integer(tensor):
        return 0
    if is_target:
        return IGNORED_LABEL
    return (
        pad_id
        if name in ("input", "input0")
        or (name.endswith(TOKEN_INPUTS) and "type" not in name and "position" not in name)
        else 0
    )


def concatenated(parts: Sequence[Tensor], value: int) -> Tensor:
    """Join tensors along their first axis, and pad each of the others at its end."""
    if all(each.shape[1:] == parts[0].shape[1:] for each in parts):
        return torch.cat(list(parts))
    sizes = [max(axis) for axis in zip(*(each.shape[1:] for each in parts), strict=True)]
    whole, row = parts[0].new_full((sum(map(len, parts)), *sizes), value), 0
    for each in parts:
        whole[(slice(row, row + len(each)), *map(slice, each.shape[1:]))] = each
        row += len(each)
    return whole


def joined(inputs: Sequence[Any], pad_id: int) -> Any:
    """Return the inputs of several batches as those of one."""
    columns = zip(*map(tensors, inputs), strict=True)
    whole = (
        concatenated(parts, value_for(name, tensor, False, pad_id))
        for (name, tensor), parts in zip(named_tensors(inputs[0]), columns, strict=True)
    )
    return filled(inputs[0], whole)

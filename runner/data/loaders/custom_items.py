"""Split a batch of items from the user's `Dataset` into a model's inputs and its target."""

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import torch
from torch.utils.data import default_collate

from runner.errors import InputError, first_line
from runner.inputs import padding
from runner.inputs.signature import TOKEN_INPUTS, Example
from runner.inputs.trees import filled, named_tensors, tensors

MOST_SEQUENCE_AXES = 3
"""With the batch axis. Anything larger is an image, whose padding would be Runner's guess."""
TARGET_KEYS = ("labels", "label", "target", "targets", "y")


def collate(items: Sequence[Any], input_names: Sequence[str], pad_id: int = 0) -> Example:
    """Stack the items and split them. `input_names` are those of `model.inputs`, if it is set."""
    try:
        batch = default_collate([_with_tensors(each, is_item=True) for each in items])
    except TypeError as error:
        raise InputError(
            f"dataset=custom: {first_line(error)}. Return tensors, arrays or numbers, as ToTensor does."
        ) from error
    except (RuntimeError, KeyError, ValueError) as error:
        if len(items) > 1 and (found := _padded([collate([each], input_names) for each in items], pad_id)):
            return found
        raise InputError(
            f"dataset=custom: its items differ in shape: {first_line(error)}. Pad or crop them to one shape."
        ) from error
    inputs, target = _split(batch, input_names)
    if not _has_tensor(inputs):
        raise InputError(
            "dataset=custom: an item has no input. Return (input, target), or a dict of tensors."
        )
    return Example(_as_arguments(inputs, input_names), target if _has_tensor(target) else None)


def _padded(alone: list[Example], pad_id: int) -> Example | None:
    """Return None unless the items are sequences: of one or two axes, of which only one varies."""
    trees = []
    for is_target, part in enumerate(zip(*alone, strict=True)):
        named, joined = [dict(named_tensors(each)) for each in part], []
        if any(each.keys() != named[0].keys() for each in named):
            return None
        for name, first in named[0].items():
            shapes = {each[name].shape for each in named}
            varying = sum(len(set(sizes)) > 1 for sizes in zip(*shapes, strict=False))
            if len(set(map(len, shapes))) > 1 or varying > (first.ndim <= MOST_SEQUENCE_AXES):
                return None
            value = padding.value_for(name, first, bool(is_target), pad_id)
            joined.append(padding.concatenated([each[name] for each in named], value))
        trees.append(filled(part[0], joined))
    return Example(*trees)


def _with_tensors(value: Any, is_item: bool = False) -> Any:
    """Make a tensor of each list of numbers, which collating would otherwise turn into a list of columns."""
    if isinstance(value, Mapping):
        return {name: _with_tensors(part) for name, part in value.items()}
    if type(value) is list and not is_item and _is_numbers(value):
        return torch.tensor(value)
    return list(map(_with_tensors, value)) if type(value) in (list, tuple) else value


def _is_numbers(value: Any) -> bool:
    return _is_numbers(value[0]) if type(value) is list and value else isinstance(value, Number)


def _split(batch: Any, names: Sequence[str]) -> tuple[Any, Any]:
    if isinstance(batch, Mapping):
        key = next((key for key in TARGET_KEYS if key in batch and key not in names), None)
        return {name: value for name, value in batch.items() if name != key}, batch.get(key)
    if not isinstance(batch, tuple | list):
        return batch, None
    parts = [part for part in batch if _has_tensor(part)]  # A file name, for one, is not an input.
    if len(parts) > 1 and (len(parts) != len(names) or isinstance(parts[0], Mapping | list | tuple)):
        *parts, target = parts
    else:
        target = None
    return parts[0] if len(parts) == 1 else parts, target


def _as_arguments(inputs: Any, names: Sequence[str]) -> Any:
    """Return the inputs as `trees.call` takes them."""
    if isinstance(inputs, Mapping):
        named = {name: value for name, value in inputs.items() if _has_tensor(value)}
        if missing := [name for name in names if name not in named]:
            raise InputError(
                f"model.inputs has {', '.join(missing)}, but the dataset's items have {', '.join(named)}."
            )
        if names:
            return {name: named[name] for name in names}
        return next(iter(named.values())) if len(named) == 1 and TOKEN_INPUTS[0] not in named else named
    parts = tuple(inputs) if isinstance(inputs, tuple | list) else (inputs,)
    if not names:
        return parts if len(parts) > 1 else parts[0]
    if len(parts) != len(names):
        raise InputError(f"model.inputs has {len(names)} inputs, but the dataset's items have {len(parts)}.")
    return dict(zip(names, parts, strict=True))


def _has_tensor(tree: Any) -> bool:
    return next(tensors(tree), None) is not None

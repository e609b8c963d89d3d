"""Trees of tensors: a tensor, or tuples, lists, mappings and dataclasses that hold tensors at any depth."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from types import ModuleType
from typing import Any

from torch import Tensor, nn


def tensors(tree: Any) -> Iterator[Tensor]:
    """Yield every tensor in the tree, in order."""
    if isinstance(tree, Tensor):
        yield tree
    elif isinstance(tree, Mapping):
        yield from tensors(list(tree.values()))
    elif isinstance(tree, tuple | list):
        for part in tree:
            yield from tensors(part)
    elif is_dataclass(tree):
        yield from tensors([getattr(tree, field.name) for field in fields(tree)])


def reachable_tensors(held: Any, seen: set[int] | None = None) -> Iterator[Tensor]:
    """Yield the tensors in a tree, and also those among the attributes of any object in it but a module."""
    seen = set() if seen is None else seen
    if isinstance(held, Tensor):
        yield held
    elif id(held) not in seen and not isinstance(held, nn.Module | ModuleType | type):
        seen.add(id(held))
        parts = held if isinstance(held, Mapping | tuple | list) else getattr(held, "__dict__", ())
        for part in parts.values() if isinstance(parts, Mapping) else parts:
            yield from reachable_tensors(part, seen)


def map_tensors(function: Callable[[Tensor], Tensor], tree: Any) -> Any:
    """Return a tree of the same form, with `function` applied to each tensor. Mappings become dicts."""
    if isinstance(tree, Tensor):
        return function(tree)
    if isinstance(tree, Mapping):
        return {key: map_tensors(function, part) for key, part in tree.items()}
    if isinstance(tree, tuple | list):
        parts = [map_tensors(function, part) for part in tree]
        mapped = getattr(tree, "_make", type(tree))(parts)  # A named tuple is built by `_make`.
        if hasattr(tree, "__dict__"):  # Such as a Truth's counts.
            vars(mapped).update(vars(tree))
        return mapped
    if is_dataclass(tree):
        mapped = copy.copy(tree)
        for field in fields(tree):
            object.__setattr__(mapped, field.name, map_tensors(function, getattr(tree, field.name)))
        return mapped
    return tree


def filled(form: Any, values: Iterable[Tensor]) -> Any:
    """Return a tree of this form, with these tensors in place of its own."""
    remaining = iter(values)
    return map_tensors(lambda _: next(remaining), form)


def call(function: Callable[..., Any], inputs: Any) -> Any:
    """Call a model on its inputs. A dict or a plain tuple is unpacked; anything else is one argument."""
    kind = type(inputs)
    return function(**inputs) if kind is dict else function(*inputs) if kind is tuple else function(inputs)


def named_tensors(tree: Any, name: str = "") -> Iterator[tuple[str, Tensor]]:
    """Yield every tensor with its path of keys and positions, such as `extra.0`."""
    if isinstance(tree, Tensor):
        yield name or "input", tree
    elif isinstance(tree, Mapping | tuple | list):
        for key, part in tree.items() if isinstance(tree, Mapping) else enumerate(tree):
            yield from named_tensors(
                part, f"{name}.{key}" if name else key if isinstance(key, str) else f"input{key}"
            )
    elif is_dataclass(tree):
        yield from named_tensors({field.name: getattr(tree, field.name) for field in fields(tree)}, name)


def sample_shapes(batch: Any) -> dict[str, list[int]]:
    """Return the shape of each of a batch's tensors without the batch axis, by its path."""
    return {name: list(tensor.shape[1:]) for name, tensor in named_tensors(batch)}

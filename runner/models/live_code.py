"""Carry to a worker the changes that a caller has made to imported code, such as a patched `forward`.

A class that can be imported is saved by its name alone, so the worker would otherwise run what its file says.
"""

import contextlib
import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
from torch import nn

from runner.errors import InputError

_ABSENT = object()


class Attribute(NamedTuple):
    """A function or a constant of a class or of a Python module, as the caller has it."""

    owner: type | str
    """A class, or a Python module's name."""
    name: str
    digest: str | None
    pickled: bytes | None


def in_use(module: nn.Module, is_own: Callable[[str], bool]) -> list[Attribute]:
    """Return what the module's classes define and use. `is_own` says if a Python module is the user's own."""
    classes = {each for layer in module.modules() for each in type(layer).__mro__} - {nn.Module, object}
    pending: list[tuple[type | str, str, Any]] = [
        (each, name, value)
        for each in classes
        for name, value in vars(each).items()
        if not name.startswith("__")
    ]
    found: dict[tuple[type | str, str], Attribute] = {}
    while pending:
        owner, name, value = pending.pop()
        home = owner if isinstance(owner, str) else owner.__module__
        is_function = isinstance(value, FunctionType)
        if (owner, name) in found or not (is_function or (_is_constant(value) and is_own(home))):
            continue
        found[owner, name] = Attribute(owner, name, _digest(value), _pickled(value))
        if is_function and (isinstance(owner, type) or is_own(home)):
            pending += _globals_used(inspect.unwrap(value))
    return sorted(
        (each for each in found.values() if _is_imported(each.owner)), key=lambda each: repr(each[:2])
    )


def _is_imported(owner: type | str) -> bool:
    """Any other class is saved whole, or is made anew by its instances."""
    return isinstance(owner, str) or getattr(sys.modules.get(owner.__module__), owner.__name__, None) is owner


def apply(attributes: list[Attribute]) -> None:
    for owner, name, digest, pickled in attributes:
        holder = sys.modules.get(owner) if isinstance(owner, str) else owner
        if holder is None or _digest(vars(holder).get(name, _ABSENT)) == digest:
            continue  # A Python module that was saved by value is not imported.
        with contextlib.suppress(ImportError, AttributeError):
            if pickled and _digest(value := pickle.loads(pickled)) == digest:
                setattr(holder, name, value)
                continue
        raise InputError(
            f"{holder.__name__}.{name} is not what its file defines, and cannot be copied to a worker. "
            "Import it again, or make the change in a function that builds the model, and pass model=custom."
        )


def _globals_used(function: Any) -> Iterator[tuple[str, str, Any]]:
    """Yield the globals that a function names, and what it names in those that are Python modules."""
    if not isinstance(function, FunctionType):
        return
    names = {name for code in _codes(function.__code__) for name in code.co_names}
    scope = function.__globals__
    for name in names & scope.keys():
        if isinstance(value := scope[name], ModuleType):
            yield from ((value.__name__, each, vars(value)[each]) for each in names & vars(value).keys())
        elif (home := scope.get("__name__", "__main__")) != "__main__":
            yield home, name, value


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _is_constant(value: Any, depth: int = 4) -> bool:
    if type(value) in (tuple, list, dict) and depth:
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return all(_is_constant(each, depth - 1) for each in parts)
    return value is None or type(value) in (bool, int, float, str)


def _digest(value: Any) -> str | None:
    if isinstance(value, FunctionType):
        functions = (each for each in (value, inspect.unwrap(value)) if isinstance(each, FunctionType))
        codes = [code for each in functions for code in _codes(each.__code__)]
        value = [(each.co_code, each.co_names, list(filter(_is_constant, each.co_consts))) for each in codes]
    elif not _is_constant(value):
        return None
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def _pickled(value: Any) -> bytes | None:
    try:
        return cloudpickle.dumps(value)
    except (pickle.PickleError, TypeError, RuntimeError, AttributeError):
        return None

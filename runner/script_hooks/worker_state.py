"""Notice that a script has changed what its loader's workers hold a copy of.

Workers that start anew in each epoch see such a change, and persistent ones do not.
"""

import collections
import contextlib
import dis
import functools
import itertools
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import torch
from torch import Tensor

from runner.script_hooks import frames

MOST_VALUES, MOST_ITEMS = 2000, 32
"""How many values are read in all, the nearest first, and how many items of one list or dict."""
State = dict[str, str]
"""A summary of each value, by the expression that reaches it."""


def of_loader(loader: Any) -> State:
    state: State = {}
    seen: dict[int, Any] = {}  # It holds the values, so that no id is used again.
    waiting = collections.deque((name, getattr(loader, name)) for name in ("dataset", "collate_fn"))
    while waiting and len(state) < MOST_VALUES:
        path, value = waiting.popleft()
        # A value that cannot be read, such as a sparse tensor, must not end the script.
        with contextlib.suppress(Exception):
            state[path] = _summary(value)
            if id(value) not in seen:
                seen[id(value)] = value
                parts = list(_parts(path, value))
                state[path] += str(sorted(name for name, _ in parts))  # A part may come or go.
                waiting.extend(parts)
    return state


def first_change(before: State, after: State) -> str | None:
    return next((path for path in before if path in after and before[path] != after[path]), None)


def _summary(value: Any) -> str:
    """An object that is replaced by an equal one has not changed."""
    numpy = sys.modules.get("numpy")
    if value is None or isinstance(value, int | float | str | range | os.PathLike | torch.dtype):
        return str(value)
    if isinstance(value, bytes) or (isinstance(value, set | frozenset) and len(value) <= MOST_VALUES):
        return str(hash(value if isinstance(value, bytes) else frozenset(value)))
    if isinstance(value, Tensor):  # Workers see a write to shared memory.
        writes = 0 if value.is_inference() or value.is_shared() else value._version
        return f"{id(value)} {writes}"
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        return f"{value.shape} {hash(value.flat[:MOST_VALUES].tobytes())}"
    if isinstance(value, list | tuple | dict | set | frozenset):
        return f"{len(value)} items"
    if isinstance(value, FunctionType):
        return str(id(value.__code__))
    return type(value).__qualname__


def _parts(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | tuple):
        yield from ((f"{path}[{index}]", each) for index, each in enumerate(value[:MOST_ITEMS]))
    elif isinstance(value, dict):
        yield from ((f"{path}[{key!r}]", each) for key, each in itertools.islice(value.items(), MOST_ITEMS))
    elif isinstance(value, FunctionType):
        yield from _variables_read_by(value)
    elif isinstance(value, MethodType):
        yield from ((f"{path}.__self__", value.__self__), (f"{path}.__func__", value.__func__))
    elif isinstance(value, functools.partial):
        yield from ((f"{path}.{name}", getattr(value, name)) for name in ("func", "args", "keywords"))
    else:
        yield from ((f"{path}.{name}", each) for name, each in _attributes(value).items())


def _attributes(value: Any) -> dict[str, Any]:
    """Return an object's own attributes, and those that it has from the user's classes."""
    if isinstance(value, ModuleType) and not _is_own(value):
        return {}
    if type(value).__module__.partition(".")[0] in ("multiprocessing", "logging"):  # Shared, or only a log.
        return {}
    classes = (value if isinstance(value, type) else type(value)).__mro__
    found: dict[str, Any] = {}
    for each in reversed(classes):
        found |= vars(each) if _is_own(sys.modules.get(each.__module__)) else {}
    if type(value).__dictoffset__ and not isinstance(value, type):
        found |= vars(value)
    return {name: each for name, each in found.items() if callable(each) or not name.startswith("__")}


def _is_own(module: ModuleType | None) -> bool:
    return frames.is_own(getattr(module, "__file__", None) or "<built-in>")


def _variables_read_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    if not frames.is_own(function.__code__.co_filename):
        return
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # It has no value yet.
            continue
    if not {"environ", "getenv"}.isdisjoint(function.__code__.co_names):
        yield "os.environ", frozenset(os.environ.items())
    known = function.__globals__
    yield from ((name, known[name]) for name in _global_names(function.__code__) if name in known)


@functools.cache
def _global_names(code: CodeType) -> tuple[str, ...]:
    own = [each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"]
    nested = [name for each in code.co_consts if isinstance(each, CodeType) for name in _global_names(each)]
    return tuple(dict.fromkeys(own + nested))

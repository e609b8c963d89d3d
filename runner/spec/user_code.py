"""Find and call the user's own functions and classes, which a config names by their dotted paths."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from typing import Any

from runner.errors import InputError


def resolve(key: str, name: str) -> Callable[..., Any]:
    """Import what the config's `key` names."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"{key}={name}: {error}. Name a function or class as package.module.name, "
            "importable from the working directory or PYTHONPATH."
        ) from error
    if not callable(found):
        raise InputError(f"{key}={name} must be a function or class, not a {type(found).__name__}.")
    return found


def call(group: str, name: str, factory: Callable[..., Any], args: Mapping[str, Any]) -> Any:
    """Call the factory of a config group, `model` or `dataset`, with that group's `args`."""
    try:
        inspect.signature(factory).bind(**args)
    except TypeError as error:
        raise InputError(f"{name}: {error}. Pass arguments as +{group}.args.NAME=VALUE.") from error
    return factory(**args)

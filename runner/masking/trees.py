"""Find and mask the secrets in a tree of mappings and lists, such as a config."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from runner.masking.names import is_secret
from runner.masking.text import (
    MASK,
    is_reference,
    masked_override,
    masked_value,
    secrets_in,
    without_variables,
)

Place = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

_OVERRIDES = ("overrides", "override_dirname")
_VARIABLE = re.compile(r"\$\{oc\.env:\s*(\w+)\s*(,[^{}]*)?\}")


def masked_tree(tree: Any) -> Any:
    """Mask each value that has a secret's name, and the secrets within the others."""
    return _rebuilt(tree, _masked_leaf)


def with_text_changed(tree: Any, change: Callable[[str], str]) -> Any:
    return _rebuilt(tree, lambda place, value, _: change(value) if isinstance(value, str) else value)


def hidden_values(tree: Any) -> dict[Place, Any]:
    """Return the values that `masked_tree` changes."""
    return {
        place: value for place, value, named in leaves(tree) if _masked_leaf(place, value, named) != value
    }


def secrets_of(tree: Any) -> Iterator[tuple[Place, str]]:
    """Yield each secret, or the mask that has replaced it."""
    for place, value, named in leaves(tree):
        if named and not is_reference(str(value)):
            yield place, str(value)
        if isinstance(value, str):
            yield from ((place, each) for each in secrets_in(value))


def references(resolved: Any, written: Any) -> dict[Place, str]:
    """Return the interpolations in `written` that gave `resolved` a secret, to be saved in its place."""
    hidden, found = hidden_values(resolved), {}
    for place, text, _ in leaves(written):
        if not (isinstance(text, str) and "${" in text) or (value := value_at(resolved, place)) is None:
            continue
        is_argument = "args" in place or "env_set" in place
        names = [name.upper() for name, _ in _VARIABLE.findall(text)] + re.findall(r"\$\{([\w.]+)\}", text)
        if any(each[: len(place)] == place for each in hidden) or (
            is_argument and any(is_secret(name, value) for name in names)
        ):
            found[place] = _without_defaults(text)
    return found


def with_values(tree: Any, values: Mapping[Place, Any], place: Place = ()) -> Any:
    """Return the tree with these values in place of those that it has."""
    if place in values:
        return values[place]
    if values and isinstance(tree, dict):
        return {key: with_values(each, values, (*place, key)) for key, each in tree.items()}
    if values and isinstance(tree, list):
        return [with_values(each, values, (*place, at)) for at, each in enumerate(tree)]
    return tree


def _masked_leaf(place: Place, value: Any, is_named_secret: bool) -> Any:
    if isinstance(value, str) and "${" in value:
        value = _without_defaults(value, unless_harmless=not is_named_secret)
    if is_named_secret:
        return value if is_reference(str(value)) else MASK
    if not isinstance(value, str):
        return value
    if any(key in _OVERRIDES for key in place):
        return masked_override(value)
    return masked_value(without_variables(value) if "args" in place or "env_set" in place else value)


def _without_defaults(text: str, unless_harmless: bool = False) -> str:
    """Drop the default of `${oc.env:NAME,default}`, which would be a secret too."""

    def bare(found: re.Match[str]) -> str:
        is_kept = unless_harmless and not is_secret(found[1].upper(), (found[2] or "").strip(", '\""))
        return found[0] if is_kept else f"${{oc.env:{found[1]}}}"

    return _VARIABLE.sub(bare, text)


def value_at(tree: Any, place: Place) -> Any:
    try:
        for key in place:
            tree = tree[key]
    except (KeyError, IndexError, TypeError):
        return None
    return tree


def leaves(tree: Any) -> list[tuple[Place, Any, bool]]:
    """Return each value's place, the value, and whether it stands under a secret's name."""
    found: list[tuple[Place, Any, bool]] = []
    _rebuilt(tree, lambda *leaf: found.append(leaf))
    return found


def _rebuilt(
    tree: Any, leaf: Callable[[Place, Any, bool], Any], place: Place = (), named: bool = False
) -> Any:
    """Replace each value with what `leaf` returns, given the three things that `leaves` lists."""
    if isinstance(tree, dict):
        are_variables = place[-1:] == ("env_set",)
        names = {key: f"env_set.{key}".upper() if are_variables else str(key) for key in tree}
        return {
            key: _rebuilt(each, leaf, (*place, key), named or is_secret(names[key], each))
            for key, each in tree.items()
        }
    if isinstance(tree, list | tuple):
        return [
            _rebuilt(each, leaf, (*place, at), named or _follows_option(tree, at))
            for at, each in enumerate(tree)
        ]
    return leaf(place, tree, named and tree is not None and not isinstance(tree, bool))


def _follows_option(words: Sequence[Any], at: int) -> bool:
    """As in ["--password", "..."]."""
    option = words[at - 1] if at else None
    is_value = isinstance(option, str) and option.startswith("--") and not str(words[at]).startswith("-")
    return is_value and "=" not in str(option) and is_secret(str(option), words[at])

"""Refuse YAML and overrides that are nested so deeply, or repeat so much, that reading them would not end."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import yaml

from runner.errors import InputError

MAX_DEPTH = 32
MAX_VALUES = 200_000


@dataclass
class _Collection:
    """A mapping or a list, with its aliases written out."""

    anchor: str | None
    values: int = 1
    depth: int = 1


def check_override(override: str) -> None:
    key, _, value = override.partition("=")
    steps = (1 if char in "[{(" else -1 for char in value if char in "[{()}]")
    if key.count(".") + max(itertools.accumulate(steps), default=0) > MAX_DEPTH:
        raise InputError(f"The override {key[:60]} is nested past the limit of {MAX_DEPTH} levels.")


def check_file(path: Path) -> None:
    """It reads events, because building the values is what would overflow the stack."""
    open_ones, anchored = [_Collection(None)], dict[str | None, _Collection]()
    with path.open("rb") as file:
        for event in yaml.parse(file, yaml.CSafeLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                open_ones.append(_Collection(event.anchor))
                anchored[event.anchor] = _Collection(None, depth=MAX_DEPTH + 1)  # It must not contain itself.
                ended = _Collection(None, 0, 0)
            elif isinstance(event, yaml.CollectionEndEvent):
                ended = open_ones.pop()
                anchored[ended.anchor] = ended
            elif isinstance(event, yaml.AliasEvent) and event.anchor in anchored:
                ended = anchored[event.anchor]
            else:
                ended = _Collection(None, depth=0)
            outer = open_ones[-1]
            outer.values, outer.depth = outer.values + ended.values, max(outer.depth, ended.depth + 1)
            if len(open_ones) - 1 + ended.depth > MAX_DEPTH:
                raise InputError(f"{path} is nested past the limit of {MAX_DEPTH} levels.")
            if outer.values > MAX_VALUES:
                raise InputError(f"{path} is past the limit of {MAX_VALUES:,} values, with its aliases.")

"""Refuse YAML and overrides that are nested so deeply, or repeat so much, that reading them would not end."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from runner.errors import InputError

MAX_DEPTH = 32
MAX_VALUES = 200_000
MAX_INTERPOLATIONS = 10_000


@dataclass
class _Collection:
    """A mapping or a list, with its aliases written out."""

    anchor: str | None
    values: int = 1
    depth: int = 1


def check_override(override: str) -> None:
    key, _, value = override.partition("=")
    unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", value)
    steps = (1 if char in "[{(" else -1 for char in unquoted if char in "[{()}]")
    if key.count(".") + max(itertools.accumulate(steps), default=0) > MAX_DEPTH:
        raise InputError(f"The override {key[:60]} is nested past the limit of {MAX_DEPTH} levels.")
    for arguments in re.findall(r"(?:shuffle|sort)\(\s*(?:sweep=)?range\(([^()]*)\)", unquoted):
        if _range_length(arguments) > MAX_VALUES:  # Hydra lists these as it reads them.
            raise InputError(f"The range of {key[:60]} is past the limit of {MAX_VALUES:,} values.")


def _range_length(arguments: str) -> float:
    try:
        ends = [float(each.rpartition("=")[2]) for each in arguments.split(",")]
        start, stop, step = [0.0, *ends, 1.0] if len(ends) == 1 else [*ends, 1.0][:3]
        return (stop - start) / step
    except (ValueError, ZeroDivisionError):  # Hydra names the fault.
        return 0


def check_interpolations(config: dict[str, Any]) -> None:
    """Refuse keys that refer to each other many times over. A reference is followed by its last name."""
    referred: dict[str, list[str]] = defaultdict(list)
    pending = list(config.items())
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.items() if isinstance(value, dict) else ((key, each) for each in value)
        elif isinstance(value, str):
            referred[key] += re.findall(r"\$\{(?:[\w.]*\.)?(\w+)\}", value)
    counts: dict[str, int] = {}

    def count(name: str) -> int:
        if name not in counts:
            counts[name] = 1  # OmegaConf names a circle.
            counts[name] += sum(map(count, referred.get(name, ())))
        return counts[name]

    if max(map(count, referred), default=0) > MAX_INTERPOLATIONS:
        raise InputError(
            f"A key is past the limit of {MAX_INTERPOLATIONS:,} interpolations, with those in them."
        )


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

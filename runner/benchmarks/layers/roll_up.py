"""Combine a table's rows by layer type, or by module at each depth."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from runner.benchmarks.layers.survey import LayerCall
from runner.result import Row

MAX_DEPTH = 6
CombineRows = Callable[[list[Row]], Row]
"""Returns a group's columns, given its rows."""


def by_type(rows: dict[LayerCall, Row], combine: CombineRows) -> list[Row]:
    return by_name(((layer.type, row) for layer, row in rows.items()), combine)


def by_depth(rows: dict[LayerCall, Row], combine: CombineRows) -> list[Row]:
    """Return the rows combined by module, once for each depth of the module tree."""
    deepest = min(max((len(layer.path) for layer in rows), default=0), MAX_DEPTH)
    return [
        {"depth": depth} | row
        for depth in range(1, deepest + 1)
        for row in by_name([(".".join(layer.path[:depth]), row) for layer, row in rows.items()], combine)
    ]


def by_name(named_rows: Iterable[tuple[str, Row]], combine: CombineRows) -> list[Row]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for name, row in named_rows:
        groups[name].append(row)
    return [{"name": name, "calls": len(members)} | combine(members) for name, members in groups.items()]

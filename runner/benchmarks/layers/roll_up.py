"""Combine a table's rows by layer type, or by module at each depth."""

from collections import defaultdict
from collections.abc import Callable

from runner.benchmarks.layers.survey import LayerCall
from runner.result import Row

MAX_DEPTH = 6
CombineRows = Callable[[list[Row]], Row]
"""Returns a group's columns, given its rows."""


def by_type(rows: dict[LayerCall, Row], combine: CombineRows) -> list[Row]:
    return _grouped(rows, lambda layer: layer.type, combine)


def by_depth(rows: dict[LayerCall, Row], combine: CombineRows) -> list[Row]:
    """Return the rows combined by module, once for each depth of the module tree."""
    deepest = min(max((len(layer.path) for layer in rows), default=0), MAX_DEPTH)
    return [
        {"depth": depth} | row
        for depth in range(1, deepest + 1)
        for row in _grouped(rows, lambda layer: ".".join(layer.path[:depth]), combine)  # noqa: B023
    ]


def _grouped(
    rows: dict[LayerCall, Row], name_of: Callable[[LayerCall], str], combine: CombineRows
) -> list[Row]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for layer, row in rows.items():
        groups[name_of(layer)].append(row)
    return [{"name": name, "calls": len(members)} | combine(members) for name, members in groups.items()]

"""One probed pass in the Trace Event format, which Perfetto and chrome://tracing open."""

import itertools
from collections.abc import Iterator
from typing import Any

from runner.benchmarks.layers.probe import Span
from runner.benchmarks.layers.rows import DIRECTIONS, ProbedPass
from runner.benchmarks.layers.survey import LayerCall
from runner.result import Row

ARGUMENTS = ("type", "output_shape", "parameters", "call")


def trace(name: str, probed: ProbedPass, rows: dict[LayerCall, Row]) -> dict[str, Any]:
    events: list[dict[str, Any]] = [{"ph": "M", "pid": 1, "name": "process_name", "args": {"name": name}}]
    layers = {layer.key: layer for layer in rows}
    offset = 0.0
    for direction, spans in zip(DIRECTIONS, probed, strict=True):
        if not spans:
            continue
        events.append(_slice(direction, direction, offset, spans))
        known = [(layers[span.key], span) for span in spans if span.key in layers]
        for label, members, layer in _nested(known, 1):
            details = {key: rows[layer][key] for key in ARGUMENTS} if layer else {}
            events.append(_slice(label, direction, offset, members) | {"args": details})
        offset += spans[-1].end
    return {"traceEvents": events, "displayTimeUnit": "ms"}


def _nested(
    known: list[tuple[LayerCall, Span]], depth: int
) -> Iterator[tuple[str, list[Span], LayerCall | None]]:
    """Yield a slice for each run of consecutive calls within one module, then the slices nested in it."""
    for module, group in itertools.groupby(known, lambda pair: pair[0].path[:-1][depth - 1 : depth]):
        members = list(group)
        if module:
            yield ".".join(members[0][0].path[:depth]), [span for _, span in members], None
            yield from _nested(members, depth + 1)
        else:
            yield from ((layer.name, [span], layer) for layer, span in members)


def _slice(name: str, direction: str, offset: float, spans: list[Span]) -> dict[str, Any]:
    # Whole microseconds, so that rounding never makes a slice stick out of its parent.
    start, end = round(1e6 * (offset + spans[0].start)), round(1e6 * (offset + spans[-1].end))
    return {"ph": "X", "pid": 1, "tid": 1, "name": name, "cat": direction, "ts": start, "dur": end - start}

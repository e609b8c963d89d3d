"""Build the tables of `benchmark=memory` from a tracked step."""

import bisect
from collections.abc import Callable

import numpy as np

from runner.benchmarks.layers import roll_up
from runner.benchmarks.layers.survey import LayerCall
from runner.benchmarks.memory.tracked_step import StepMemory
from runner.result import Row, layer_label
from runner.result.memory import largest_first, size_mb
from runner.result.metrics import MEMORY_KINDS

NEEDS = ("forward_mb", "backward_mb")
TIMELINE_ROWS = 400


def by_layer(step: StepMemory, backward: bool) -> dict[LayerCall, Row]:
    """Return the rows of the step's last pass, whose part of the batch is the largest."""
    last, totals = step.passes[-1], step.totals
    rows: dict[LayerCall, Row] = {
        layer: {"name": layer.name, "call": layer.call, "type": layer.type}
        | {"output_shape": next(iter(layer.output_shapes), None), "parameters": layer.parameters}
        | dict.fromkeys(("saved_mb", *NEEDS) if backward else NEEDS[:1], 0.0)
        for layer in last.layers
    }
    for layer, direction, start, end in last.spans:
        needed = float(totals[start : end + 1].max() - totals[start]) / 1e6
        rows[layer][f"{direction}_mb"] = max(rows[layer][f"{direction}_mb"], needed)
    forward = [span for span in last.spans if span.direction == "forward"]
    starts = [span.start for span in forward]
    for each in step.allocations if backward else ():
        # What no autograd node has saved, but is still there, is kept by the row that made it.
        tick = each.saved if each.saved is not None else each.made
        if each.kind == "activations" and each.is_live_at(last.end_of_forward) and tick >= starts[0]:
            rows[forward[bisect.bisect_right(starts, tick) - 1].layer]["saved_mb"] += each.bytes / 1e6
    shown = (layer for layer, row in rows.items() if not layer.key.gap or size_mb(row))
    return {layer: {"index": index} | rows[layer] for index, layer in enumerate(shown)}


def by_type(rows: dict[LayerCall, Row]) -> list[Row]:
    return largest_first(roll_up.by_type(rows, _combined))


def by_depth(rows: dict[LayerCall, Row]) -> list[Row]:
    return roll_up.by_depth(rows, _combined)


def _combined(members: list[Row]) -> Row:
    """What is saved adds up. What the rows need while they run does not, so a group has the largest."""
    rules: dict[str, Callable[..., float]] = {"parameters": sum, "saved_mb": sum, **dict.fromkeys(NEEDS, max)}
    return {key: of(row[key] for row in members) for key, of in rules.items() if key in members[0]}


def timeline(step: StepMemory) -> list[Row]:
    """Return the memory through the step. Of each stretch of events it has the highest, and so the peak."""
    totals = step.totals
    events = np.flatnonzero(np.diff(totals, prepend=-1))
    stretches = np.array_split(np.arange(len(events)), min(TIMELINE_ROWS, len(events)))
    chosen = [int(each[totals[events[each]].argmax()]) for each in stretches]
    return [
        {"event": event, **place(step, int(events[event]))}
        | {
            f"{kind}_mb": int(size) / 1e6
            for kind, size in zip(MEMORY_KINDS, step.timeline[events[event]], strict=True)
        }
        for event in chosen
    ]


def place(step: StepMemory, tick: int) -> Row:
    """Return the part of the step, and the layer, that was running at a tick."""
    spans = [span for each in step.passes for span in each.spans]
    if tick > spans[-1].end and spans[-1].direction == "backward":
        return {"part": "optimizer", "layer": None}
    if not (at := bisect.bisect_right(spans, tick, key=lambda span: span.start)):
        return {"part": "start", "layer": None}
    layer = spans[at - 1].layer
    return {"part": spans[at - 1].direction, "layer": layer_label({"name": layer.name, "call": layer.call})}

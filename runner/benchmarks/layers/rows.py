"""Build the layer table from probed passes, and its totals by type and by depth."""

from collections import defaultdict

import numpy as np

from runner.benchmarks.layers import roll_up
from runner.benchmarks.layers.kernels import KernelSeconds
from runner.benchmarks.layers.probe import Span, SpanKey
from runner.benchmarks.layers.survey import LayerCall, Survey
from runner.result import Row
from runner.runtime.cost import Cost
from runner.runtime.roofline import Ceilings

DIRECTIONS = ("forward", "backward")
GAP_SHARE = 0.01
GAP_SECONDS = 1e-4
"""Code between two calls gets a row if it does tensor work, or its median time exceeds both limits.

`GAP_SHARE` is a share of the forward pass.
"""
STALL_FACTOR = 3
"""A row's time in one pass is a stall if it is more than this many times the row's median."""
STALL_EFFECT = 0.2
"""Stalls are left out if they add this share to a row's mean, and more than a gap needs to get a row."""

ProbedPass = tuple[list[Span], list[Span]]
"""One pass's forward and backward spans, in seconds."""


def _series(passes: list[list[Span]]) -> dict[SpanKey, np.ndarray]:
    seconds: dict[SpanKey, np.ndarray] = defaultdict(lambda: np.zeros(len(passes)))
    for index, spans in enumerate(passes):
        for key, start, end in spans:
            seconds[key][index] += end - start
    return seconds


def table(
    survey: Survey, passes: list[ProbedPass], roof: Ceilings, kernels: KernelSeconds | None
) -> dict[LayerCall, Row]:
    times = [_series([probed[index] for probed in passes]) for index in range(2)]
    notable = max(GAP_SECONDS, GAP_SHARE * float(np.median([forward[-1].end for forward, _ in passes])))
    has_backward = any(backward for _, backward in passes)

    def shown(key: SpanKey) -> bool:
        works = (
            survey.forward.get(key, Cost()).bytes or key in survey.backward or (kernels and kernels[0][key])
        )
        return not key.gap or bool(works) or np.median(times[0][key]) > notable

    rows: dict[LayerCall, Row] = {}
    for layer in (layer for layer in survey.layers if shown(layer.key)):
        row = rows[layer] = _describe(len(rows), layer)
        for index, direction in enumerate(DIRECTIONS[: 1 + has_backward]):
            milliseconds = 1000 * times[index][layer.key]
            steady = without_stalls(milliseconds, 1000 * notable)
            row[f"{direction}_ms"] = working = float(steady.mean())
            row[f"{direction}_with_stalls_ms"] = float(milliseconds.mean())
            row["stalls"] += len(milliseconds) - len(steady)
            row[f"{direction}_median_ms"] = float(np.median(milliseconds))
            row[f"{direction}_std_ms"] = float(milliseconds.std(ddof=1)) if len(passes) > 1 else None
            if kernels:
                row[f"{direction}_kernel_ms"] = working = 1000 * kernels[index][layer.key]
                row[f"{direction}_wait_ms"] = max(row[f"{direction}_ms"] - working, 0.0)
            cost = (survey.forward, survey.backward)[index].get(layer.key, Cost())
            row |= roof.columns(direction, cost, working / 1000)
        row.setdefault("backward_ms", None)
    total = sum(map(total_ms, rows.values()))
    for row in rows.values():
        row["share"] = total_ms(row) / total if total else 0.0
    return rows


def without_stalls(milliseconds: np.ndarray, notable_ms: float) -> np.ndarray:
    """Return a row's times without its stalls, or all of them if the stalls hardly move the mean."""
    median = np.median(milliseconds)
    if median <= 0:  # The call is missing from most passes.
        return milliseconds
    steady = milliseconds[milliseconds <= STALL_FACTOR * median]
    added = milliseconds.mean() - steady.mean()
    return steady if added > max(STALL_EFFECT * steady.mean(), notable_ms) else milliseconds


def _describe(index: int, layer: LayerCall) -> Row:
    shapes = layer.output_shapes
    return {
        "index": index,
        "name": layer.name,
        "call": layer.call,
        "type": layer.type,
        "output_shape": shapes[0] if shapes else None,
        "outputs": len(shapes),
        "parameters": layer.parameters,
        "frozen": layer.frozen,
        "share": 0.0,
        "stalls": 0,
    }


def total_ms(row: Row) -> float:
    """Return a row's forward plus backward time.

    Kernel time is used where it is known, because the GPU's wait for the host is not the layer's cost.
    """
    return sum(row.get(f"{way}_kernel_ms", row[f"{way}_ms"]) or 0.0 for way in DIRECTIONS)


def by_type(rows: dict[LayerCall, Row]) -> list[Row]:
    return sorted(roll_up.by_type(rows, _sums), key=lambda row: -row["share"])


def by_depth(rows: dict[LayerCall, Row]) -> list[Row]:
    return roll_up.by_depth(rows, _sums)


def _sums(members: list[Row]) -> Row:
    summed = ["parameters", "forward_ms", "backward_ms", "share", "forward_flops", "backward_flops"]
    summed += [column for column in ("forward_kernel_ms", "backward_kernel_ms") if column in members[0]]
    return {c: None if members[0].get(c) is None else sum(row[c] for row in members) for c in summed}

"""From probed passes to the layer table and its roll-ups."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from runner.profiling.cost import Cost
from runner.profiling.kernels import KernelSeconds
from runner.profiling.probe import Key, Span
from runner.profiling.roofline import Ceilings
from runner.profiling.survey import Layer, Survey
from runner.result import Row

DIRECTIONS = ("forward", "backward")
GAP_SHARE = 0.01
GAP_SECONDS = 1e-4
"""Code between two calls gets a row if it does tensor work, or usually takes more than both of these."""
MAX_DEPTH = 6

Probed = tuple[list[Span], list[Span]]
"""One pass's forward and backward spans, in seconds."""


def _series(passes: list[list[Span]]) -> dict[Key, np.ndarray]:
    seconds: dict[Key, np.ndarray] = defaultdict(lambda: np.zeros(len(passes)))
    for index, spans in enumerate(passes):
        for key, start, end in spans:
            seconds[key][index] += end - start
    return seconds


def table(
    survey: Survey, passes: list[Probed], roof: Ceilings, kernels: KernelSeconds | None
) -> dict[Layer, Row]:
    times = [_series([probed[index] for probed in passes]) for index in range(2)]
    notable = max(GAP_SECONDS, GAP_SHARE * float(np.median([forward[-1].end for forward, _ in passes])))
    has_backward = any(backward for _, backward in passes)

    def shown(key: Key) -> bool:
        works = (
            survey.forward.get(key, Cost()).bytes or key in survey.backward or (kernels and kernels[0][key])
        )
        return not key.gap or bool(works) or np.median(times[0][key]) > notable

    rows: dict[Layer, Row] = {}
    for layer in (layer for layer in survey.layers if shown(layer.key)):
        row = rows[layer] = _identity(len(rows), layer)
        for index, direction in enumerate(DIRECTIONS[: 1 + has_backward]):
            milliseconds = 1000 * times[index][layer.key]
            row[f"{direction}_ms"] = working = float(milliseconds.mean())
            row[f"{direction}_median_ms"] = float(np.median(milliseconds))
            row[f"{direction}_std_ms"] = float(milliseconds.std(ddof=1)) if len(passes) > 1 else None
            if kernels:
                row[f"{direction}_kernel_ms"] = working = 1000 * kernels[index][layer.key]
                row[f"{direction}_wait_ms"] = max(row[f"{direction}_ms"] - working, 0.0)
            cost = (survey.forward, survey.backward)[index].get(layer.key, Cost())
            row |= roof.place(direction, cost, working / 1000)
        row.setdefault("backward_ms", None)
    total = sum(map(_both, rows.values()))
    for row in rows.values():
        row["share"] = _both(row) / total if total else 0.0
    return rows


def _identity(index: int, layer: Layer) -> Row:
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
    }


def _both(row: Row) -> float:
    """Kernel time where it is known: a GPU's wait for the host is not the layer's cost."""
    return sum(row.get(f"{way}_kernel_ms", row[f"{way}_ms"]) or 0.0 for way in DIRECTIONS)


def by_type(rows: dict[Layer, Row]) -> list[Row]:
    return sorted(_grouped(rows, lambda layer: layer.type), key=lambda row: -row["share"])


def by_depth(rows: dict[Layer, Row]) -> list[Row]:
    """For each depth, the whole pass cut into the modules of that depth."""
    deepest = min(max((len(layer.path) for layer in rows), default=0), MAX_DEPTH)
    return [
        {"depth": depth} | row
        for depth in range(1, deepest + 1)
        for row in _grouped(rows, lambda layer: ".".join(layer.path[:depth]))  # noqa: B023
    ]


def _grouped(rows: dict[Layer, Row], name_of: Callable[[Layer], str]) -> Iterable[Row]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for layer, row in rows.items():
        groups[name_of(layer)].append(row)
    summed = ["parameters", "forward_ms", "backward_ms", "share", "forward_flops", "backward_flops"]
    for column in ("forward_kernel_ms", "backward_kernel_ms"):
        if any(column in row for row in rows.values()):
            summed.append(column)
    for name, members in groups.items():
        sums = {c: None if members[0].get(c) is None else sum(row[c] for row in members) for c in summed}
        yield {"name": name, "calls": len(members)} | sums

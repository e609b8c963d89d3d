"""Read the time of each node from ONNX Runtime's profile, whose times are in microseconds."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from runner.models.onnx.arithmetic import shapes
from runner.runtime.engines.base import NodeTime
from runner.runtime.engines.conversion.layer_names import LayerNames

NODE_SUFFIX = "_kernel_time"


def by_run(events: list[dict[str, Any]], names: LayerNames) -> Iterator[list[NodeTime]]:
    starts = sorted(event["ts"] for event in events if event["name"] == "model_run")
    runs: list[list[dict[str, Any]]] = [[] for _ in starts]
    for event in events:
        if event["cat"] in ("Node", "Kernel") and event["ts"] >= starts[0]:
            runs[bisect.bisect_right(starts, event["ts"]) - 1].append(event)
    return (_nodes(run, names) for run in runs)


def _nodes(events: list[dict[str, Any]], names: LayerNames) -> list[NodeTime]:
    kernels: dict[str, float] = defaultdict(float)  # Only a build with CUDA profiling reports any.
    for event in events:
        if event["cat"] == "Kernel" and "parent_name" in event["args"]:
            kernels[event["args"]["parent_name"]] += event["dur"] / 1e6
    found, has_kernels = [], bool(kernels)
    for event in (each for each in events if each["cat"] == "Node" and each["name"].endswith(NODE_SUFFIX)):
        node, operator = event["name"].removesuffix(NODE_SUFFIX), event["args"]["op_name"]
        shape = next(iter(shapes(event["args"].get("output_type_shape", []))), None)
        on_gpu = kernels.pop(event["name"], 0.0) if has_kernels else None
        found.append(
            NodeTime(node, operator, names.of_node(node, operator), shape, event["dur"] / 1e6, on_gpu)
        )
    return found

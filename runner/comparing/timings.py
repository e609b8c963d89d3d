"""The times in a result that can be compared, each with the work and the scope behind it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from runner import stats, summary
from runner.comparing import caffe_log
from runner.comparing.verdicts import Estimate, as_time
from runner.result import Result, Row

METRICS = (
    "train/images_per_s",
    "test/images_per_s",
    "latency/median_ms",
    "layers/forward_ms",
    "layers/backward_ms",
    "layers/optimized_ms",
    "operators/forward_ms",
    "operators/backward_ms",
    "loader/images_per_s",
    "latency/with_nms_median_ms",
    "latency/end_to_end_median_ms",
    "test/network_fps",
)
"""The headline is the first that a result has."""


@dataclass(frozen=True)
class Timing:
    value: float
    estimate: Estimate
    """Of the logarithm of the time."""
    terms: dict[str, Any]
    """What must be equal on both sides. None stands for not known."""


def timings(result: Result) -> dict[str, Timing]:
    freedom = len(result.processes) - 1 if len(result.processes) > 1 else stats.BLOCKS - 1
    found = {
        name: _timing(name, result.metrics, freedom, terms(name, result))
        for name in METRICS
        if result.metrics.get(name, 0) > 0
    }
    for label, row in operator_rows(result):
        work = {key: row.get(key) for key in ("operator", "input_shape", "settings", "cache")}
        for column in ("median_ms", "backward_median_ms"):
            if row.get("status") == "ok" and row.get(column):
                found[f"operators/{label}/{column}"] = _timing(column, row, freedom, work)
    return found


def operator_rows(result: Result) -> Iterator[tuple[str, Row]]:
    """Labelled by what varies within the suite, so that an fp32 suite lines up with an fp16 one."""
    rows = result.tables.get("operators", [])
    varying = [key for key in ("precision", "layout") if len({row[key] for row in rows}) > 1]
    if len({(row["name"], row["batch_size"], row["precision"]) for row in rows}) == len(rows):
        varying = [key for key in varying if key != "layout"]
    for row in rows:
        yield "_".join([f"{row['name']}/b{row['batch_size']}", *(row[key] for key in varying)]), row


def _timing(name: str, values: dict[str, Any], freedom: int, work: dict[str, Any]) -> Timing:
    low, high = values.get(f"{name}_low"), values.get(f"{name}_high")
    half_width = abs(math.log(high / low)) / 2 if low and high else 0.0
    return Timing(
        values[name], Estimate.within(math.log(as_time(name, values[name])), half_width, freedom), work
    )


def terms(name: str, result: Result) -> dict[str, Any]:
    phase, benchmark = name.partition("/")[0], result.config.get("benchmark", {})
    if phase == "operators":
        cases = sorted(
            (label, str(row["input_shape"]), row["settings"]) for label, row in operator_rows(result)
        )
        return {"set of cases": cases, "cache": benchmark.get("cache")}
    stored = result.config.get("dataset", {}).get("kind") != "synthetic"
    if phase == "loader":
        size = benchmark.get("input_size")
        return {
            "input size": result.model.get("input_size") if size == "model" else size,
            "input": _input(stored),
        }
    work = {
        "model": result.model.get("name"),
        "number of parameters": result.model.get("parameters"),
        "input size": result.model.get("input_size"),
    }
    if name in ("train/images_per_s", "test/images_per_s"):  # For each image, so at any batch size.
        return work | {"input": _input(stored)}
    if name.endswith("_ms"):
        work["batch size"] = result.metrics.get(f"{phase}/batch_size")
    if phase == "layers":
        work |= {"mode": benchmark.get("mode"), "autograd": benchmark.get("backward")}
    if name in ("layers/backward_ms", "layers/optimized_ms") and benchmark:
        work["setting of force_backward"] = benchmark.get("force_backward", False)
    if name == "layers/backward_ms":
        work["backward pass"] = (
            "without input gradients" if caffe_log.BACKWARD_NOTE in result.notes else "whole"
        )
    return work


def _input(stored: bool) -> str:
    return "stored images, with loading" if stored else "synthetic, with no loading"


def mismatch(a: dict[str, Any], b: dict[str, Any]) -> str:
    """Why the two are not times of the same thing, or nothing."""
    for term, first in a.items():
        second = b.get(term)
        if first is not None and second is not None and first != second:
            values = f": {first} against {second}" if len(f"{first}{second}") < 100 else ""
            return f"the {term} differs{values}"
    return ""


def batch_remark(metric: str, a: Result, b: Result) -> str:
    """Which sides ran at less than their reference batch."""
    remarks = {name: summary.reduced_batch(side.metrics, metric) for name, side in {"A": a, "B": b}.items()}
    return "; ".join(f"{name} at {remark}" for name, remark in remarks.items() if remark)

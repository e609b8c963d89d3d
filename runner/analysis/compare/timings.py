"""Extract the comparable times from a result, each with a description of the work that was timed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from runner.analysis.compare.verdicts import Estimate
from runner.result import Result, Row, metrics, stats, summary
from runner.result.metric import Combine, Use

SMALLEST = 1e-9
"""A count or a share of 0 is taken as this, so that it has a logarithm."""
LENGTHS = {
    "sequence_length": "sequence length",
    "audio_seconds": "length of sound",
    "prompt_tokens": "number of prompt tokens",
    "new_tokens": "number of new tokens",
}
"""The entries of a result's `model` that say how much work a sample or a token is, with their names."""


@dataclass(frozen=True)
class Timing:
    """One comparable metric of a result, with its uncertainty and the work that it measures."""

    value: float
    estimate: Estimate
    """The logarithm of the time, with its standard error, apart from any drift."""
    work: dict[str, Any]
    """What must be equal on both sides for their times to be comparable. A value of None is unknown."""
    is_unbounded: bool = False
    """Whether it is of the slowest requests, and there were too few to bound it."""


def timings(result: Result, names: Sequence[str] = ()) -> dict[str, Timing]:
    """Return the metrics with these `names`, or else the times that are compared by default."""
    found = {
        name: _timing(name, name, result.metrics, result, describe_work(name, result))
        for name in names or metrics.shown(metrics.names(Use.COMPARE), result.metrics)
        if name in result.metrics and (names or result.metrics[name] > 0)
    }
    for label, row in [] if names else operator_rows(result):
        work = {key: row.get(key) for key in ("operator", "input_shape", "settings", "cache")}
        for column in ("median_ms", "backward_median_ms"):
            if row.get("status") == "ok" and row.get(column):
                name = f"operators/{label}/{column}"
                found[name] = _timing(name, column, row, result, work)
    return found


def operator_rows(result: Result) -> Iterator[tuple[str, Row]]:
    """Yield each operator's row with a label.

    A label names the precision or layout only if that varies within the suite, so that the rows of an fp32
    suite match those of an fp16 one.
    """
    rows = result.tables.get("operators", [])
    varying = [key for key in ("precision", "layout") if len({row[key] for row in rows}) > 1]
    if len({(row["name"], row["batch_size"], row["precision"]) for row in rows}) == len(rows):
        varying = [key for key in varying if key != "layout"]
    for row in rows:
        yield "_".join([f"{row['name']}/b{row['batch_size']}", *(row[key] for key in varying)]), row


def _timing(metric: str, key: str, values: dict[str, Any], result: Result, work: dict[str, Any]) -> Timing:
    """Read the metric, with its confidence interval, from under `key` in a result's metrics or in a row."""
    declared, low, high = metrics.declared(metric), values.get(f"{key}_low"), values.get(f"{key}_high")
    half_width = abs(math.log(high / low)) / 2 if low and high else 0.0
    if declared.is_speed:  # Whoever compares two runs adds the drift between them.
        half_width = math.sqrt(max(half_width**2 - result.drift_allowance**2, 0.0))
    freedom = len(result.processes) - 1 if len(result.processes) > 1 else stats.BLOCKS - 1
    estimate = Estimate.from_half_width(
        math.log(declared.as_cost(max(values[key], SMALLEST))), half_width, freedom
    )
    is_tail = declared.percentile or (declared.is_speed and declared.repeats is Combine.MAX)
    return Timing(values[key], estimate, work, is_unbounded=bool(is_tail and not high))


def describe_work(name: str, result: Result) -> dict[str, Any]:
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
        "input size": result.model.get("inputs", result.model.get("input_size")),
        **{what: result.model[key] for key, what in LENGTHS.items() if key in result.model},
    }
    metric = metrics.declared(name)
    if metric.seconds_per_unit:  # The time of a whole batch.
        work["batch size"] = result.metrics.get(f"{phase}/batch_size")
    elif Use.BLOCKS in metric.use:  # A phase's throughput, which includes loading, at any batch size.
        work["input"] = _input(stored)
    if phase == "memory":
        work["step"] = "training" if benchmark.get("backward") else "inference"
    if phase == "layers":
        work |= {
            "mode": benchmark.get("mode"),
            "autograd": benchmark.get("backward") and "engine" not in result.environment,
        }
    if name in ("layers/backward_ms", "layers/optimized_ms") and benchmark:
        work["setting of force_backward"] = benchmark.get("force_backward", False)
    if name == "layers/backward_ms":
        work["backward pass"] = result.environment.get("backward_pass", "whole")
    return work


def grouped_by_scope(name: str, results: Iterable[Result]) -> list[list[Result]]:
    """Return each group of two or more results that measured this metric in the same scope."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[repr(scope_of(describe_work(name, result)))].append(result)
    return [group for group in groups.values() if len(group) > 1]


def scope_of(work: dict[str, Any]) -> dict[str, Any]:
    """Return the part of `describe_work` that says what a time includes, whatever the model."""
    return {
        key: work[key]
        for key in ("input", "step", "mode", "autograd", "cache", *LENGTHS.values())
        if key in work
    }


def _input(stored: bool) -> str:
    return "stored images, with loading" if stored else "synthetic, with no loading"


def mismatch(a: dict[str, Any], b: dict[str, Any]) -> str:
    """Describe the first difference between the work of A and of B. Return an empty string if none."""
    for aspect, first in a.items():
        second = b.get(aspect)
        if first is not None and second is not None and first != second:
            values = f": {first} against {second}" if len(f"{first}{second}") < 100 else ""
            return f"the {aspect} differs{values}"
    return ""


def batch_remark(metric: str, a: Result, b: Result) -> str:
    """Return a remark that names each side that ran below its reference batch size."""
    remarks = {
        name: summary.reduced_batch_remark(side.metrics, metric) for name, side in {"A": a, "B": b}.items()
    }
    return "; ".join(f"{name} at {remark}" for name, remark in remarks.items() if remark)

"""Extract the comparable times from a result, each with a description of the work that was timed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from runner import kinds
from runner.analysis import unranked
from runner.analysis.compare.verdicts import Estimate
from runner.kinds.common import catalogue
from runner.kinds.common.figures import reduced_batch_remark
from runner.kinds.common.work import TimedWork, of_network
from runner.kinds.operators import operator_rows
from runner.result import Result, stats
from runner.result.metric import Combine, Use

SMALLEST = 1e-9
"""A count or a share of 0 is taken as this, so that it has a logarithm."""


@dataclass(frozen=True)
class Timing:
    """One comparable metric of a result, with its uncertainty and the work that it measures."""

    value: float
    estimate: Estimate
    """The logarithm of the time, with its standard error, apart from any drift."""
    work: dict[str, Any]
    """What must be equal on both sides for their times to be comparable. A value of None is unknown."""
    is_unbounded: bool = False
    """Whether it is of the slowest requests or of a queue, and there were too few to bound it."""


def timings(result: Result, names: Sequence[str] = ()) -> dict[str, Timing]:
    """Return the metrics with these `names`, or else the times that are compared by default."""
    found = {
        name: _timing(name, name, result.metrics, result, describe_work(name, result).aspects)
        for name in names or catalogue.shown(catalogue.names(Use.COMPARE), result.metrics)
        if name in result.metrics and (names or result.metrics[name] > 0)
    }
    for label, row in [] if names else operator_rows(result):
        work = {key: row.get(key) for key in ("operator", "input_shape", "settings", "cache")}
        for column in ("median_ms", "backward_median_ms"):
            if row.get("status") == "ok" and row.get(column):
                name = f"operators/{label}/{column}"
                found[name] = _timing(name, column, row, result, work)
    return found


def _timing(metric: str, key: str, values: dict[str, Any], result: Result, work: dict[str, Any]) -> Timing:
    """Read the metric, with its confidence interval, from under `key` in a result's metrics or in a row."""
    declared, low, high = catalogue.declared(metric), values.get(f"{key}_low"), values.get(f"{key}_high")
    half_width = abs(math.log(high / (low or SMALLEST))) / 2 if high else 0.0
    if declared.is_speed:  # Whoever compares two runs adds the drift between them.
        half_width = math.sqrt(max(half_width**2 - result.drift_allowance**2, 0.0))
    freedom = len(result.processes) - 1 if len(result.processes) > 1 else stats.BLOCKS - 1
    estimate = Estimate.from_half_width(
        math.log(declared.as_cost(max(values[key], SMALLEST))), half_width, freedom
    )
    is_tail = (
        declared.percentile
        or declared.allows_for_drift
        or (declared.is_speed and declared.repeats is Combine.MAX)
    )
    return Timing(values[key], estimate, work, is_unbounded=bool(is_tail and not high))


def describe_work(name: str, result: Result) -> TimedWork:
    phase, metric = name.partition("/")[0], catalogue.declared(name)
    own = kinds.named(phase).work
    return own(metric, result) if own else of_network(metric, result, phase)


def grouped_by_scope(name: str, results: Iterable[Result]) -> list[list[Result]]:
    """Return each group of two or more results that measured this metric in the same scope."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        groups[repr(describe_work(name, result).scope)].append(result)
    return [part for group in groups.values() for part in _by_input(group) if len(part) > 1]


def _by_input(group: list[Result]) -> list[list[Result]]:
    if not unranked.has_other_inputs(group):
        return [group]
    parts: dict[str, list[Result]] = defaultdict(list)
    for result in group:
        parts[repr(unranked.given_input(result))].append(result)
    return list(parts.values())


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
    remarks = {name: reduced_batch_remark(side.metrics, metric) for name, side in {"A": a, "B": b}.items()}
    return "; ".join(f"{name} at {remark}" for name, remark in remarks.items() if remark)

"""Explain why two results differ, from their settings, their machines and their layer times."""

from typing import Any

from runner.analysis import common_images
from runner.kinds.common import catalogue
from runner.kinds.operators import operator_rows
from runner.result import Result, Row, accuracy, environment, flattened, layer_label, metrics
from runner.spec.run import measured_settings

UNINFORMATIVE = ("config.benchmark.cases", "config.model.builder")
"""Config keys that are never listed as differences."""


def differences(a: Result, b: Result) -> list[Row]:
    first, second = _settings(a), _settings(b)
    # A Caffe log has no config. A setting that it does not record is unknown, not different.
    keys = first.keys() | second.keys() if a.config and b.config else first.keys() & second.keys()
    rows: list[Row] = [{"key": key, "a": first.get(key), "b": second.get(key)} for key in sorted(keys)]
    asked = {(str(row["a"]), str(row["b"]), row["key"].removeprefix("config.")) for row in rows}
    rows = [
        row
        for row in rows
        if row["a"] != row["b"]
        and not (
            row["key"].startswith("environment.")
            and (str(row["a"]), str(row["b"]), row["key"].partition(".")[2]) in asked
        )
    ]
    for name, value in a.metrics.items():
        metric, other = catalogue.find(name), b.metrics.get(name)
        if metric is None or metric.differs_above is None or other is None or metrics.is_interval_end(name):
            continue
        if name in accuracy.METRICS:
            rows += _accuracy_difference(a, b, name)
        elif abs(value - other) > metric.differs_above * other:
            rows.append({"key": name, "a": value, "b": other})
    return rows


def _accuracy_difference(a: Result, b: Result, name: str) -> list[Row]:
    if not (common := common_images.accuracies([a, b], name)):
        first, second = (f"on {accuracy.of(side, name).amount}" for side in (a, b))
        return [{"key": f"{name}, not comparable", "a": first, "b": second}]
    key = f"{name}, on the {common[0].amount} that both reached" if common[0].cut else name
    in_a, in_b = (each.value for each in common)
    return [{"key": key, "a": in_a, "b": in_b}] if in_a != in_b else []


def _settings(result: Result) -> dict[str, Any]:
    config = flattened(measured_settings(result.config), "config.")
    found = {key: value for key, value in config.items() if key not in UNINFORMATIVE}
    for name, value in flattened(result.environment).items():
        declared = environment.find(name)
        if not (declared and declared.is_incidental):
            found[f"environment.{name}"] = value
    return found


def row_times(result: Result, backward: bool, unit: str = "ms") -> dict[str, float]:
    """Return the milliseconds of each layer or operator."""
    times = {}
    for row in result.tables.get("layers", []):
        label = layer_label(row)
        times[label] = row[f"forward_{unit}"]
        if backward:
            times[label] += row.get(f"backward_{unit}") or 0.0
    for label, row in operator_rows(result):
        if row.get("status") == "ok" and row.get("median_ms"):
            times[label] = row["median_ms"]
            if backward:
                times[label] += row.get("backward_median_ms") or 0.0
    return times


def name_overlap(a: Result, b: Result) -> float | None:
    """Return the share of the shorter table's row names that the other has too, or None if one has none."""
    first, second = row_times(a, False).keys(), row_times(b, False).keys()
    return len(first & second) / min(len(first), len(second)) if first and second else None


def contributions(a: Result, b: Result, backward: bool) -> list[Row]:
    """Return each layer's or operator's change in time from A to B.

    The rows are sorted by how far they moved the total in the direction that it changed, largest first.
    """
    unit = "kernel_ms" if all("layers/forward_kernel_ms" in side.metrics for side in (a, b)) else "ms"
    first, second = row_times(a, backward, unit), row_times(b, backward, unit)
    if not first or not second:
        return []
    changes = {name: second.get(name, 0.0) - first.get(name, 0.0) for name in first | second}
    direction = 1 if sum(changes.values()) >= 0 else -1
    total_change = sum(map(abs, changes.values()))
    return [
        {
            "name": name,
            "a_ms": first.get(name),
            "b_ms": second.get(name),
            "change_ms": change,
            "ratio": second[name] / first[name] if first.get(name) and name in second else None,
            "share": abs(change) / total_change,
        }
        for name, change in sorted(changes.items(), key=lambda item: -direction * item[1])
        if total_change
    ]

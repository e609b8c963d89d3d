"""Why two results differ: their settings, their machines, and their layers."""

import re
from typing import Any

from runner.comparing.timings import operator_rows
from runner.result import Result, Row, flattened, layer_label
from runner.spec.run import measured_settings

UNINFORMATIVE = re.compile(
    r"config\.(benchmark\.cases|model\.builder)|environment\.(roofline|cpu\.load_average"
    r"|gpu\.(uuid|temperature_c|power_w|sm_clock_mhz|memory_clock_mhz|throttle_reasons))"
)
"""Bookkeeping, and readings taken while the card was idle."""
CLOCK_TOLERANCE = 0.02


def differences(a: Result, b: Result) -> list[Row]:
    first, second = _settings(a), _settings(b)
    # A Caffe log does not say what it ran with, which is not the same as differing.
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
    for name, clock in a.metrics.items():
        other = b.metrics.get(name)
        if (
            name.endswith(("/gpu_sm_clock_mhz", "/gpu_memory_clock_mhz"))
            and other
            and abs(clock / other - 1) > CLOCK_TOLERANCE
        ) or (name in ("test/top1", "test/top5", "test/map") and other is not None and other != clock):
            rows.append({"key": name, "a": clock, "b": other})
    return rows


def _settings(result: Result) -> dict[str, Any]:
    everything = flattened({"config": measured_settings(result.config), "environment": result.environment})
    return {key: value for key, value in everything.items() if not UNINFORMATIVE.match(key)}


def _parts(result: Result, backward: bool, unit: str = "ms") -> dict[str, float]:
    """Milliseconds by layer or operator."""
    parts = {}
    for row in result.tables.get("layers", []):
        label = layer_label(row)
        parts[label] = row[f"forward_{unit}"] + (row.get(f"backward_{unit}") or 0.0) * backward
    for label, row in operator_rows(result):
        if row.get("status") == "ok" and row.get("median_ms"):
            parts[label] = row["median_ms"] + (row.get("backward_median_ms") or 0.0) * backward
    return parts


def overlap(a: Result, b: Result) -> float | None:
    """The share of the shorter layer table's names that are in the other, if both have one."""
    first, second = _parts(a, False).keys(), _parts(b, False).keys()
    return len(first & second) / min(len(first), len(second)) if first and second else None


def contributions(a: Result, b: Result, backward: bool) -> list[Row]:
    """Those that moved the total the way that it moved come first, the largest at the top."""
    unit = "kernel_ms" if all("layers/forward_kernel_ms" in side.metrics for side in (a, b)) else "ms"
    first, second = _parts(a, backward, unit), _parts(b, backward, unit)
    if not first or not second:
        return []
    changes = {name: second.get(name, 0.0) - first.get(name, 0.0) for name in first | second}
    direction = 1 if sum(changes.values()) >= 0 else -1
    moved = sum(map(abs, changes.values()))
    return [
        {
            "name": name,
            "a_ms": first.get(name),
            "b_ms": second.get(name),
            "change_ms": change,
            "ratio": second[name] / first[name] if first.get(name) and name in second else None,
            "share": abs(change) / moved,
        }
        for name, change in sorted(changes.items(), key=lambda item: -direction * item[1])
        if moved
    ]

"""Combine what a run's repeats measured into one section. Samples are never pooled across processes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from runner.kinds.common import catalogue
from runner.result import Row, RunWarning, Section, drift, metrics, stats, summary
from runner.result.metric import Combine
from runner.result.warning_codes import SYMPTOMS

UNSTEADY_VARIATION = 0.10
"""The coefficient of variation between processes above which a metric gets the warning `unsteady`."""
OF_FIRST_PROCESS = ("average_precision", "hotspots", "findings", "host_waits", "latency_by_rate")
"""Tables that are not combined. The mAP is the first process's too, and a script's rows differ in order."""


def merge(processes: list[Section]) -> Section:
    """Merge everything but the samples, which stay with their process."""
    merged, processes = Section(), list(map(_with_drift_allowance, processes))
    for process in processes:
        merged.add(Section(scopes=process.scopes, artifacts=process.artifacts, model=process.model))
        merged.scored = process.scored | merged.scored
        merged.environment = process.environment | merged.environment
    seen: set[tuple[str, str]] = set()
    for process in processes:
        # Keep a later process's warning only if no earlier process gave it for that phase.
        merged.warnings += [each for each in process.warnings if (each.code, each.phase) not in seen]
        seen |= {(each.code, each.phase) for each in process.warnings}
    if processes:
        merged.notes, merged.timing_notes = list(processes[0].notes), processes[0].timing_notes

    for name in dict.fromkeys(name for process in processes for name in process.metrics):
        _merge_metric(name, processes, merged)
    for name in dict.fromkeys(name for process in processes for name in process.tables):
        versions = [process.tables[name] for process in processes if name in process.tables]
        merged.tables[name] = versions[0] if name in OF_FIRST_PROCESS else _merge_table(versions)
    merged.warnings = _without_symptoms(merged.warnings)
    return merged


def _with_drift_allowance(process: Section) -> Section:
    """Widen the intervals of one process's speeds. With repeats, their variation replaces these intervals."""
    allowance = drift.of_one_run(process.environment)

    def widened(values: Row, names: Iterable[str], factor: float = drift.BLOCK_SPREAD) -> Row:
        ends = (drift.widened(values, name, allowance, factor) for name in names)
        return values | {key: value for each in ends for key, value in each.items()}

    speeds = {name: each for name in process.metrics if (each := catalogue.find(name)) and each.is_speed}
    speeds = {name: each for name, each in speeds.items() if not each.allows_for_drift}
    found = widened(process.metrics, [name for name, each in speeds.items() if not each.percentile])
    found = widened(found, [name for name, each in speeds.items() if each.percentile], factor=1.0)
    tables = {
        name: [widened(row, metrics.TIMED_COLUMNS) for row in rows] for name, rows in process.tables.items()
    }
    return replace(process, metrics=found, tables=tables)


def _without_symptoms(warnings: list[RunWarning]) -> list[RunWarning]:
    """Where other work took the CPU, drop the warnings that only say what followed from that."""
    contended = {warning.phase for warning in warnings if warning.code == "contended"}
    return [each for each in warnings if each.code not in SYMPTOMS or each.phase not in contended]


def _merge_metric(name: str, processes: list[Section], merged: Section) -> None:
    values = [process.metrics[name] for process in processes if name in process.metrics]
    if not all(map(math.isfinite, values)):
        remedy = "See the raw samples in result.json."
        merged.warnings.append(
            RunWarning("nonfinite_metric", f"{name} is not finite and was left out.", remedy)
        )
        return
    if len(processes) == 1:
        merged.metrics[name] = values[0]
        return
    if not (metric := catalogue.find(name)):
        merged.notes.append(f"{name} is not declared, so it is kept for each process and not combined.")
        return
    has_all = all(metrics.without_interval_end(name) in process.metrics for process in processes)
    if metric.allows_for_drift and not has_all:  # The others did too badly to have one.
        return
    if metric.void_if and any(process.metrics.get(metric.void_if) for process in processes):
        return
    if metric.repeats is Combine.FIRST:
        merged.metrics |= {name: values[0]} if name in processes[0].metrics else {}
    elif len(values) == 1:
        merged.metrics.setdefault(name, values[0])
    elif not metrics.is_interval_end(name):
        has_interval = metric.interval_from_repeats or any(f"{name}_low" in p.metrics for p in processes)
        merged.metrics |= _combined(name, values, metric.repeats, has_interval)
        is_watched = metric.warn_if_unsteady and catalogue.shown([name], processes[0].metrics)
        if is_watched and stats.coefficient_of_variation(values) > UNSTEADY_VARIATION:
            message = f"{name} ranges from {min(values):.4g} to {max(values):.4g} across processes."
            merged.warnings.append(RunWarning("unsteady", message, "Raise repeats.", name.partition("/")[0]))


def _combined(name: str, values: list[float], combine: Combine, has_interval: bool) -> dict[str, float]:
    """Return the combined value, and its confidence interval from the variation between processes."""
    interval = None
    if has_interval and combine is Combine.HARMONIC_MEAN and min(values) > 0:
        times = stats.mean_interval([1 / rate for rate in values])
        interval = times and (1 / times[1], 1 / times[0])
    elif has_interval:
        interval = stats.mean_interval(values)
    return summary.with_interval(name, combine.of(values), interval)


def _merge_table(versions: list[list[Row]]) -> list[Row]:
    """Combine the measured columns if every process has the same rows. Otherwise keep the first table."""
    first = versions[0]
    if any([row.get("name") for row in rows] != [row.get("name") for row in first] for rows in versions):
        return first
    return [_merge_row(rows) for rows in zip(*versions, strict=True)]


def _merge_row(versions: Sequence[Row]) -> Row:
    # Each process autotunes for itself, so a kernel can give a wrong result in only one of them.
    if failed := next((row for row in versions if row.get("status", "ok") != "ok"), None):
        return failed
    merged = dict(versions[0])
    for column in versions[0]:
        values = [row.get(column, 0) for row in versions]
        measured = len(values) > 1 and all(isinstance(value, float) for value in values)
        if measured and not metrics.is_interval_end(column):
            combine = metrics.COLUMN_REPEATS.get(column, Combine.MEAN)
            merged |= _combined(column, values, combine, f"{column}_low" in merged)
    return merged

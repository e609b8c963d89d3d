"""Give a sweep's job the figure from its paired timing, and make what follows from the time agree with it."""

import math
from dataclasses import replace
from typing import NamedTuple

from runner.analysis import price
from runner.kinds.common import catalogue
from runner.result import FirstPass, Result, drift, metrics
from runner.result.metric import Use
from runner.result.warning_codes import REMEDIED_BY_PAIRING

PHASES = {name.partition("/")[0] for name in catalogue.names(Use.BLOCKS)}
ENDS = ("", *metrics.INTERVAL_ENDS)
# Metrics are named here without their phase.
IN_PROPORTION = {
    *("images_per_s", "samples_per_s", "tokens_per_s", "median_ms", "fps", "gflop_per_s"),
    *("step_ms", "seconds", "projected_seconds", price.COST),
}
"""These are a paired time, multiplied or divided by a count."""
INPUT_SPLIT = ("input_wait_share", "input_wait_seconds", "compute_seconds")
OWN_PASSES = {
    *(f"{part}_{unit}_per_s" for part in ("compute", "loader") for unit in metrics.UNITS),
    *("first_batch_seconds", "input_bound"),
}
"""These come from passes that are not timed again."""
COMPUTE_ALONE = ("network_fps", "with_nms_fps")
"""With stored images, `test` takes these from such a pass too."""
LEFT_OUT = "{}: other work took the CPU in the first pass, so figures that only it measures are left out."


class PairedFigure(NamedTuple):
    """What paired timing found for one job."""

    values: dict[str, float]
    """The main metric, and the others that a block of steps measures."""
    margin: float
    """The half-width of its confidence interval against the reference job, on the log scale."""
    wait_share: float
    partial_batch: float = 1.0
    """What a smaller last batch has multiplied the time per item by."""


def follows_time(name: str) -> bool:
    """Return whether paired timing may change this metric, or leave it out."""
    phase, _, own = metrics.without_interval_end(name).partition("/")
    declared = catalogue.find(name)
    if phase not in PHASES or own.startswith("first_pass_") or (declared and not declared.of_steps):
        return False
    return bool(declared and (declared.is_speed or declared.follows)) or own in {
        *IN_PROPORTION,
        *INPUT_SPLIT,
        *OWN_PASSES,
    }


def awaiting(result: Result) -> Result:
    """Mark a result whose speeds paired timing is going to replace."""
    if not (kept := _under_other_names(result.metrics)):
        return result
    return replace(result, metrics=result.metrics | kept, awaits_pairing=True)


def _under_other_names(first: dict[str, float]) -> dict[str, float]:
    return {
        catalogue.first_pass_name(name) + end: first[name + end]
        for name in catalogue.shown(catalogue.names(Use.BLOCKS), first)
        for end in ENDS
        if name + end in first
    }


def restored(result: Result, phase: str) -> Result:
    """Return the result with the phase's figures, warnings and notes as its first pass gave them."""
    if not (first := result.first_pass):
        return result
    own = {k: v for k, v in first.metrics.items() if k.startswith(f"{phase}/") and follows_time(k)}
    others = {k: v for k, v in result.metrics.items() if not (k.startswith(f"{phase}/") and follows_time(k))}
    warnings = [each for each in result.warnings if each.phase != phase]
    warnings += [each for each in first.warnings if each.phase == phase]
    result = replace(result, metrics=own | others, warnings=warnings)
    return _with_timing_notes(result, phase, first.timing_notes.get(phase, []))


def was_contended(result: Result, phase: str) -> bool:
    return any(each.code == "contended" and each.phase in (phase, "") for each in result.warnings)


def applied(result: Result, metric: str, figure: PairedFigure) -> Result:
    """Return the result with the paired figure as its `metric`. It must have that phase's first pass."""
    phase, first = metric.partition("/")[0], result.metrics
    found = {k: v for k, v in first.items() if not (k.startswith(f"{phase}/") and follows_time(k))}
    timed = [name for name in first if name not in found and not metrics.is_interval_end(name)]
    for name in timed:
        found |= _revised(name, result, metric, figure)
    found |= _from_the_rate(phase, first, found, figure)
    found |= price.costs(phase, found, result.config.get("price_per_hour")).metrics
    kept = result.first_pass or FirstPass(first, result.warnings, result.timing_notes)
    if any(name not in found for name in timed):
        result = _with_timing_notes(result, phase, [LEFT_OUT.format(phase)])
    return replace(
        result,
        metrics={name: found[name] for name in first if name in found}
        | found
        | _under_other_names(kept.metrics),
        warnings=[
            w for w in result.warnings if not (w.code in REMEDIED_BY_PAIRING and w.phase in (phase, ""))
        ],
        first_pass=kept,
    )


def _revised(name: str, result: Result, main: str, figure: PairedFigure) -> dict[str, float]:
    """Return one metric as it follows from the paired figure, with its interval, or nothing."""
    (phase, _, own), first = name.partition("/"), result.metrics
    margin = math.hypot(figure.margin, drift.of_one_run(result.environment))
    metric = catalogue.declared(name)
    source = name if name in figure.values else metric.follows or main
    cost = catalogue.declared(source).as_cost
    slowdown = cost(figure.values[source]) / cost(first[source])
    factor = 1 / slowdown if metric.better == "higher" else slowdown
    as_measured = {name + end: first[name + end] for end in ENDS if name + end in first}
    rates = (first.get(f"{phase}/{each}") for each in ("samples_per_s", "fps", "median_ms"))
    is_in_proportion = name == source or own in IN_PROPORTION or (metric.follows and not metric.percentile)
    if is_in_proportion or first[name] in rates:  # A detector gives its main figure under a scope too.
        value = factor * first[name]
        has_interval = f"{name}_low" in first or name in figure.values
        ends = {f"{name}_low": value / math.exp(margin), f"{name}_high": value * math.exp(margin)}
        return {name: value} | (ends if has_interval else {})
    if own in INPUT_SPLIT or was_contended(result, phase):
        return {}
    if own in OWN_PASSES or (own in COMPUTE_ALONE and f"{phase}/input_bound" in first):
        return as_measured
    # The rest, such as p99, are other statistics of the same steps, and keep their ratio to the main one.
    scaled = {key: factor * value for key, value in as_measured.items()}
    return scaled | drift.widened(scaled, name, figure.margin if result.drift_allowance else margin)


def _from_the_rate(
    phase: str, first: dict[str, float], found: dict[str, float], figure: PairedFigure
) -> dict[str, float]:
    derived = {}
    if {f"{phase}/step_ms", f"{phase}/batch_size"} <= first.keys() and f"{phase}/samples_per_s" in found:
        in_full_batches = found[f"{phase}/samples_per_s"] * figure.partial_batch
        derived[f"{phase}/step_ms"] = 1000 * first[f"{phase}/batch_size"] / in_full_batches
    if f"{phase}/input_wait_share" in first:
        seconds, share = found[f"{phase}/seconds"], figure.wait_share
        parts = (share, share * seconds, (1 - share) * seconds)
        derived |= {f"{phase}/{name}": value for name, value in zip(INPUT_SPLIT, parts, strict=True)}
    return derived


def _with_timing_notes(result: Result, phase: str, new: list[str]) -> Result:
    old = result.timing_notes.get(phase, [])
    if old == new:
        return result
    notes = [*(note for note in result.notes if note not in old), *new]
    return replace(result, notes=notes, timing_notes=result.timing_notes | {phase: new})

"""`compare`: compare stored results. They were measured separately, so the machine may have drifted."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from runner.analysis import unranked
from runner.analysis.compare import accuracies, caffe_log, explain, percentiles, watched
from runner.analysis.compare.findings import Findings
from runner.analysis.compare.timings import Timing, batch_remark, mismatch, timings
from runner.analysis.compare.verdicts import ALPHA, Estimate, make_comparison
from runner.errors import InputError
from runner.kinds.common.catalogue import declared
from runner.masking import MASK
from runner.result import Result, accuracy, environment, flattened
from runner.result.comparison import Comparison
from runner.result.drift import CPU_MEMORY_VARIATION, between_runs
from runner.spec.run import measured_settings

MIN_LAYER_OVERLAP = 0.5
MIN_INTERLEAVED = 3
INTERLEAVED = (
    "The runs of A and B were interleaved, so the variation between them already includes any drift."
)

Runs = list[Result]
"""Runs of one configuration."""


def compare(
    a: Runs, b: Runs, names: tuple[str, str], drift: float | None = None, asked: Sequence[str] = ()
) -> Findings:
    """`asked` names the metrics to give verdicts on. By default they are the results' main times."""
    pairs, only_in_b = _match_cases(_group_by_case(a, names[0]), _group_by_case(b, names[1]))
    measured = [
        (case, runs_a, runs_b, _timings_across_runs(runs_a, asked), _timings_across_runs(runs_b, asked))
        for case, runs_a, runs_b in pairs
    ]
    count = sum(len(timings_a.keys() & timings_b.keys()) for *_, timings_a, timings_b in measured)
    alpha = ALPHA / max(count, 1)  # The Bonferroni correction.
    findings = Findings(*names, [])
    for case, runs_a, runs_b, timings_a, timings_b in measured:
        allowance: float | None = None
        if _are_the_same(runs_a, runs_b):
            findings.notes.append("A and B are the same measurement.")
        elif runs_b:
            allowance, note = _drift_allowance(runs_a, runs_b, drift)
            if any(declared(name).is_speed for name in timings_a):
                findings.notes.append(note)
        found = _compare_case(case, runs_a, runs_b, timings_a, timings_b, allowance, alpha)
        found += [
            Comparison(name, None, None, None, "incomparable", case=case, reason="missing from A")
            for name in asked
            if name not in timings_a
        ]
        if others := watched.unasked([each.metric for each in found]):
            both = [_timings_across_runs(runs, others) for runs in (runs_a, runs_b)]
            findings.notes += watched.notes(
                _compare_case(case, runs_a, runs_b, both[0], both[1], allowance, ALPHA)
            )
        failed = next(
            (
                f"{side} ended with status {run.status}"
                for side, runs in (("A", runs_a), ("B", runs_b))
                for run in runs
                if run.status != "ok"
            ),
            "",
        )
        if runs_b and all(run.status == "skipped" for run in runs_a + runs_b):
            findings.notes.append(f"Skipped on both sides, and so not compared: {case or runs_a[0].name}.")
            continue
        if not found or (failed and all(each.verdict != "incomparable" for each in found)):
            found.append(
                Comparison(
                    "status", None, None, None, "incomparable", case=case, reason=failed or "A has no timings"
                )
            )
        findings.comparisons += found
        if runs_b:
            _add_explanations(findings, case, runs_a[-1], runs_b[-1], found)
    if count > 1:
        findings.notes.append(
            f"The confidence intervals are widened for the {count} comparisons (Bonferroni correction), "
            "so that all of them hold at once with 95% confidence."
        )
    if only_in_b:
        findings.notes.append(f"Only in B, and so not compared: {', '.join(only_in_b)}.")
    findings.notes = list(dict.fromkeys(findings.notes))
    return findings


def _compare_case(
    case: str,
    a: Runs,
    b: Runs,
    in_a: dict[str, Timing],
    in_b: dict[str, Timing],
    drift: float | None,
    alpha: float,
) -> list[Comparison]:
    found = []
    for metric, timing in in_a.items():
        if b and metric in accuracy.METRICS:
            each = accuracies.compare(metric, a[-1], b[-1], alpha, case)
            reason = metric in in_b and mismatch(timing.work, in_b[metric].work)
            found.append(replace(each, verdict="incomparable", reason=reason) if reason else each)
            continue
        allowance = drift if declared(metric).is_speed or drift is None else _variation(metric, a + b)
        why_not = _why_incomparable(a, b, metric in in_b)
        each = _compare_timing(case, metric, timing, in_b.get(metric), allowance, alpha, why_not)
        found.append(replace(each, remark=each.remark or batch_remark(metric, a[-1], b[-1])) if b else each)
    return found


def _variation(metric: str, runs: Runs) -> float:
    """Return by how much a metric other than a speed may differ between two runs of the same work."""
    on_cpu = any(run.environment.get("device") == "cpu" for run in runs)
    of_process = declared(metric).of_process
    return CPU_MEMORY_VARIATION if of_process == "always" or (of_process and on_cpu) else 0.0


def _group_by_case(results: Runs, source: str) -> dict[str, Runs]:
    """Group runs by job name. Runs with one name but different settings are separate cases."""
    if len(unknown := [r for r in results if any(MASK in value for value in r.swept.values())]) > 1:
        raise InputError(
            f"The jobs in {source} differ in a secret, as {unknown[0].name} does, so they cannot be matched. "
            "Compare one job's folder at a time."
        )
    by_name: dict[str, dict[str, Runs]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if result.kind not in ("ab", "bisect"):
            settings = [measured_settings(result.config), result.environment.get("env_set")]
            by_name[result.name][repr(settings)].append(result)
    if not by_name:
        raise InputError(
            f"{source} is itself a comparison, by `ab` or `bisect`. See it with `python -m runner report`."
        )
    cases: dict[str, Runs] = {}
    for name, groups in by_name.items():
        labels = [name] if len(groups) == 1 else _labels([runs[0] for runs in groups.values()])
        for label, runs in zip(labels, groups.values(), strict=True):
            _require_repeats(runs, source)
            cases[label if label not in cases else f"{label} ({runs[0].started})"] = runs
    return cases


def _labels(runs: Runs) -> list[str]:
    """Label runs by their overrides, or if two have the same ones, by the settings in which they differ."""
    typed = [" ".join(run.overrides) for run in runs]
    if len(set(typed)) == len(runs):
        return typed
    settings = [
        flattened(measured_settings(run.config) | {"env_set": run.environment.get("env_set") or {}})
        for run in runs
    ]
    shared = {key for key, value in settings[0].items() if all(s.get(key) == value for s in settings)}
    return [
        " ".join([run.name, *(f"{key}={value}" for key, value in own.items() if key not in shared)])
        for run, own in zip(runs, settings, strict=True)
    ]


def _require_repeats(runs: Runs, source: str) -> None:
    """Refuse runs of one configuration that differ in their code or machine, and so are not repeats."""
    conditions = [environment.conditions(run) for run in runs]
    for what in conditions[0]:
        values = (each[what] for each in conditions)
        if len(found := list(dict.fromkeys(str(value) for value in values if value is not None))) > 1:
            raise InputError(
                f"{source} has runs of {runs[0].name} that differ in {what} ({found[0]} and {found[1]}), so "
                "they are not repeats of one measurement. Name one run, or a folder with only one kind."
            )


def _match_cases(a: dict[str, Runs], b: dict[str, Runs]) -> tuple[list[tuple[str, Runs, Runs]], list[str]]:
    """Return each case with its runs on both sides, and the names of the cases that only B has."""
    if len(a) == len(b) == 1:
        return [("", *a.values(), *b.values())], []  # type: ignore[list-item]
    if len(a) == 1 and not a.keys() & b.keys():
        return [(name, *a.values(), runs) for name, runs in b.items()], []  # type: ignore[misc]
    return [(name, runs, b.get(name, [])) for name, runs in a.items()], [name for name in b if name not in a]


def _timings_across_runs(runs: Runs, names: Sequence[str]) -> dict[str, Timing]:
    """Return one timing for each metric.

    With several runs it is their geometric mean, and its standard error comes from the variation between
    the runs, not from each run's own confidence interval.
    """
    by_metric: dict[str, list[Timing]] = defaultdict(list)
    for run in runs:
        for metric, timing in timings(run, names).items():
            by_metric[metric].append(timing)
    combined = {}
    for metric, each in by_metric.items():
        combined[metric] = each[0]
        if len(each) > 1:
            estimate = Estimate.of_mean([timing.estimate.value for timing in each])
            combined[metric] = replace(
                each[0], value=declared(metric).as_cost(math.exp(estimate.value)), estimate=estimate
            )
    return combined


def _are_the_same(a: Runs, b: Runs) -> bool:
    return [(run.id, run.metrics, run.tables) for run in a] == [
        (run.id, run.metrics, run.tables) for run in b
    ]


def _drift_allowance(a: Runs, b: Runs, asked: float | None) -> tuple[float, str]:
    """Return the drift to allow for in a comparison of speeds, and a note that explains it."""
    order = [side for _, side in sorted([(run.started, 0) for run in a] + [(run.started, 1) for run in b])]
    if (
        asked is None
        and min(len(a), len(b)) >= MIN_INTERLEAVED
        and np.count_nonzero(np.diff(order)) >= len(order) / 2
    ):
        return 0.0, INTERLEAVED
    drift = asked if asked is not None else between_runs(run.environment for run in a + b)
    return drift, (
        "Runs made at different times cannot separate a small change from drift in the machine, so the "
        f"95% confidence intervals allow {100 * drift:g}% for drift (--drift). "
        "`python -m runner ab` alternates the two and needs no such allowance."
    )


def _why_incomparable(a: Runs, b: Runs, in_b: bool) -> str:
    if not in_b:
        status = next((run.status for run in b if run.status != "ok"), None)
        return f"missing from B{f', which ended with status {status}' if status else ''}"
    if caffe_log.is_caffe(a[0]) or caffe_log.is_caffe(b[0]):
        shared = explain.name_overlap(a[0], b[0])
        if shared is not None and shared < MIN_LAYER_OVERLAP:
            return f"the networks differ: only {shared:.0%} of the layer names match"
    return unranked.why_scripts_differ([a[-1], b[-1]])


def _compare_timing(
    case: str,
    metric: str,
    a: Timing,
    b: Timing | None,
    drift: float | None,
    alpha: float,
    why_incomparable: str,
) -> Comparison:
    if b is None:
        return Comparison(metric, None, None, None, "incomparable", a.value, None, case, why_incomparable)
    change = (
        b.estimate - a.estimate - Estimate.from_half_width(0, math.log1p(drift))
        if drift is not None
        else Estimate(0, 0)
    )
    found = make_comparison(metric, change, alpha, a.value, b.value, case)
    if drift is not None and (a.is_unbounded or b.is_unbounded):
        found = percentiles.unbounded(metric, a.value, b.value, case)
    reason = why_incomparable or mismatch(a.work, b.work)
    return replace(found, verdict="incomparable", reason=reason) if reason else found


def _add_explanations(findings: Findings, case: str, a: Result, b: Result, found: list[Comparison]) -> None:
    known = [(row["key"], row["a"], row["b"]) for row in findings.differences]
    findings.differences += [row for row in explain.differences(a, b) if tuple(row.values()) not in known]
    comparable = [each.metric for each in found if each.verdict != "incomparable"]
    backward = any(declared(metric).of_backward_pass for metric in comparable)
    if comparable and (rows := explain.contributions(a, b, backward)):
        findings.contributions += [({"case": case} if case else {}) | row for row in rows]
        what = "forward and backward" if backward else "forward"
        findings.notes.append(
            f"The ranked rows show {what} time. "
            "Drift changes every row by the same ratio, so look for a ratio that stands out."
        )
    findings.notes += watched.quality_notes(a, b, case)
    for side, result in (("A", a), ("B", b)):
        if caffe_log.is_caffe(result):
            findings.notes += [*result.notes, _caffe_summary(side, result)]
        if codes := sorted({warning.code for warning in result.warnings}):
            findings.notes.append(f"{side} has warnings: {', '.join(codes)}.")


def _caffe_summary(side: str, log: Result) -> str:
    metrics = log.metrics
    batch = (
        f"batch {metrics['layers/batch_size']:g}"
        if "layers/batch_size" in metrics
        else "batch 1, which the log does not confirm"
    )
    text = (
        f"{side} is a `caffe time` log: {metrics['layers/forward_ms']:g} ms forward, "
        f"{metrics['layers/fps']:.1f} FPS at {batch}."
    )
    if rows := log.tables.get("layers"):
        return (
            f"{text} Its rows add up to {sum(row['forward_ms'] for row in rows):.2f} ms; "
            "its total includes a timer on every layer."
        )
    return f"{text} It lists no layers, so nothing shows which network it timed."

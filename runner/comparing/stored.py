"""`compare`: results that were measured apart, so that the machine may have drifted between them."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from runner.comparing import caffe_log, explain
from runner.comparing.findings import Findings
from runner.comparing.timings import Timing, batch_remark, mismatch, timings
from runner.comparing.verdicts import ALPHA, Comparison, Estimate, as_time, judged
from runner.errors import InputError
from runner.result import Result
from runner.spec.run import measured_settings

CPU_DRIFT = 0.20
GPU_DRIFT = 0.05
"""How far the same work is assumed to move between sessions, 19 times in 20, unless told otherwise."""
SAME_NETWORK = 0.5
MIN_INTERLEAVED = 3

Runs = list[Result]
"""Runs of one configuration."""


def compare(a: Runs, b: Runs, names: tuple[str, str], drift: float | None = None) -> Findings:
    pairs, added = _pair(_cases(a, names[0]), _cases(b, names[1]))
    measured = [(case, first, second, _pooled(first), _pooled(second)) for case, first, second in pairs]
    count = sum(len(ours.keys() & theirs.keys()) for *_, ours, theirs in measured)
    alpha = ALPHA / max(count, 1)
    findings = Findings(*names, [])
    for case, first, second, ours, theirs in measured:
        allowance = _allowance(first, second, drift, findings)
        found = [
            _judge(
                case,
                metric,
                timing,
                theirs.get(metric),
                allowance,
                alpha,
                _obstacle(first, second, metric in theirs),
            )
            for metric, timing in ours.items()
        ]
        if second:
            found = [replace(each, remark=batch_remark(each.metric, first[-1], second[-1])) for each in found]
        failed = next(
            (
                f"{side} ended with status {run.status}"
                for side, runs in (("A", first), ("B", second))
                for run in runs
                if run.status != "ok"
            ),
            "",
        )
        if second and all(run.status == "skipped" for run in first + second):
            findings.notes.append(f"Skipped on both sides, and so not compared: {case or first[0].name}.")
            continue
        if not found or (failed and all(each.verdict != "incomparable" for each in found)):
            found.append(
                Comparison(
                    "status", None, None, None, "incomparable", case=case, reason=failed or "A has no timings"
                )
            )
        findings.comparisons += found
        if second:
            _explain(findings, case, first[-1], second[-1], found)
    if count > 1:
        findings.notes.append(
            f"Intervals are widened for the {count} comparisons, so that they hold together 95% of the time."
        )
    if added:
        findings.notes.append(f"Only in B, and so not compared: {', '.join(added)}.")
    findings.notes = list(dict.fromkeys(findings.notes))
    return findings


def _cases(results: Runs, source: str) -> dict[str, Runs]:
    """By job name. Runs of one name but different settings are told apart by their commands."""
    by_name: dict[str, dict[str, Runs]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        if "ab" not in result.config:
            by_name[result.name][repr(measured_settings(result.config))].append(result)
    if not by_name:
        raise InputError(
            f"{source} is itself a comparison, made by `ab`. See it with `python -m runner report`."
        )
    cases: dict[str, Runs] = {}
    for name, groups in by_name.items():
        for runs in groups.values():
            label = (
                name
                if len(groups) == 1
                else " ".join(w for w in runs[0].command.split()[3:] if not w.startswith("hydra."))
            )
            cases[label if label not in cases else f"{label} ({runs[0].started})"] = runs
    return cases


def _pair(a: dict[str, Runs], b: dict[str, Runs]) -> tuple[list[tuple[str, Runs, Runs]], list[str]]:
    """Each case with its runs on both sides, and the cases that only B has."""
    if len(a) == len(b) == 1:
        return [("", *a.values(), *b.values())], []  # type: ignore[list-item]
    if len(a) == 1 and not a.keys() & b.keys():
        return [(name, *a.values(), runs) for name, runs in b.items()], []  # type: ignore[misc]
    return [(name, runs, b.get(name, [])) for name, runs in a.items()], [name for name in b if name not in a]


def _pooled(runs: Runs) -> dict[str, Timing]:
    """With several runs, their scatter takes the place of each one's own interval."""
    by_metric: dict[str, list[Timing]] = defaultdict(list)
    for run in runs:
        for metric, timing in timings(run).items():
            by_metric[metric].append(timing)
    pooled = {}
    for metric, each in by_metric.items():
        pooled[metric] = each[0]
        if len(each) > 1:
            estimate = Estimate.of([timing.estimate.value for timing in each])
            pooled[metric] = replace(
                each[0], value=as_time(metric, math.exp(estimate.value)), estimate=estimate
            )
    return pooled


def _allowance(a: Runs, b: Runs, asked: float | None, findings: Findings) -> float | None:
    """The drift to allow for; None where both sides are the very same measurement."""
    if [(run.id, run.metrics) for run in a] == [(run.id, run.metrics) for run in b] and all(
        one.tables == other.tables for one, other in zip(a, b, strict=True)
    ):
        findings.notes.append("A and B are the same measurement.")
        return None
    if not b:
        return 0.0
    order = [side for _, side in sorted([(run.started, 0) for run in a] + [(run.started, 1) for run in b])]
    if (
        asked is None
        and min(len(a), len(b)) >= MIN_INTERLEAVED
        and np.count_nonzero(np.diff(order)) >= len(order) / 2
    ):
        findings.notes.append(
            "The runs of A and B were interleaved, so their scatter already holds the drift."
        )
        return 0.0
    on_cpu = any(run.environment.get("device") == "cpu" for run in a + b)
    drift = asked if asked is not None else CPU_DRIFT if on_cpu else GPU_DRIFT
    findings.notes.append(
        "Runs made at different times cannot separate a small change from drift in the machine, so intervals "
        f"allow {100 * drift:g}% for it (--drift). "
        "`python -m runner ab` alternates the two and needs no such allowance."
    )
    return drift


def _obstacle(a: Runs, b: Runs, present: bool) -> str:
    if not present:
        status = next((run.status for run in b if run.status != "ok"), None)
        return f"missing from B{f', which ended with status {status}' if status else ''}"
    if caffe_log.is_caffe(a[0]) or caffe_log.is_caffe(b[0]):
        shared = explain.overlap(a[0], b[0])
        if shared is not None and shared < SAME_NETWORK:
            return f"the networks differ: only {shared:.0%} of the layer names match"
    return ""


def _judge(
    case: str, metric: str, a: Timing, b: Timing | None, drift: float | None, alpha: float, obstacle: str
) -> Comparison:
    if b is None:
        return Comparison(metric, None, None, None, "incomparable", a.value, None, case, obstacle)
    change = (
        b.estimate - a.estimate - Estimate.within(0, math.log1p(drift))
        if drift is not None
        else Estimate(0, 0)
    )
    found = judged(metric, change, alpha, a.value, b.value, case)
    reason = obstacle or mismatch(a.terms, b.terms)
    return replace(found, verdict="incomparable", reason=reason) if reason else found


def _explain(findings: Findings, case: str, a: Result, b: Result, found: list[Comparison]) -> None:
    known = [(row["key"], row["a"], row["b"]) for row in findings.differences]
    findings.differences += [row for row in explain.differences(a, b) if tuple(row.values()) not in known]
    comparable = [each.metric for each in found if each.verdict != "incomparable"]
    backward = any("backward" in metric for metric in comparable)
    if rows := explain.contributions(a, b, backward) if comparable else []:
        findings.contributions += [({"case": case} if case else {}) | row for row in rows]
        what = "forward and backward" if backward else "forward"
        findings.notes.append(
            f"The ranked rows are {what} time. Drift moves them all alike: look for a ratio that stands out."
        )
    for side, result in (("A", a), ("B", b)):
        if caffe_log.is_caffe(result):
            findings.notes += [*result.notes, _caffe_summary(side, result)]
        if doubts := sorted({warning.code for warning in result.warnings} - {"budget"}):
            findings.notes.append(f"{side} has warnings: {', '.join(doubts)}.")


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

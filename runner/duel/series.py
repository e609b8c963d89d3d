"""Run pairs until the answer is sharp enough or the budget ends, and say what they show."""

import itertools
import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from runner.assemble import assemble, now
from runner.comparing import explain, sequential
from runner.comparing.findings import Findings
from runner.comparing.timings import batch_remark, mismatch, terms
from runner.comparing.verdicts import ALPHA, NEGLIGIBLE, Comparison, as_time, judged
from runner.duel.pairs import Arena, Pair, Stopped
from runner.isolation.warm import CannotShare, took_turns
from runner.messages import STANDING
from runner.result import Caution, Result

NO_SINGLE_STEP = "This benchmark has no single step to alternate, so whole processes alternated."
SEVERAL_RANKS = "With several ranks whole runs alternate, which cancels less of the drift."
ABSORBED = {"noisy", "drift", "unsteady", "budget", "few_samples", "rows_disagree", "short_pass"}
"""Warnings about one process's noise, which the method is there to absorb."""


@dataclass
class Series:
    pairs: list[Pair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: Stopped | None = None

    def blocks(self, metric: str) -> list[sequential.Blocks]:
        return [pair.times[metric] for pair in self.pairs if metric in pair.times]

    def changes(self) -> dict[str, sequential.Change]:
        metrics = dict.fromkeys(metric for pair in self.pairs for metric in pair.times)
        return {m: sequential.change(m, blocks) for m in metrics if len(blocks := self.blocks(m)) > 1}


def run(
    arena: Arena,
    budget_s: float,
    width: float,
    on_pair: Callable[[int], object],
    clock: Callable[[], float] = time.monotonic,
) -> Series:
    series, began = Series(), clock()
    together = all(job.spec.benchmark.kind in STANDING and job.spec.ranks == 1 for job in arena.jobs)
    series.notes += (
        []
        if together
        else [SEVERAL_RANKS if any(job.spec.ranks > 1 for job in arena.jobs) else NO_SINGLE_STEP]
    )
    while sequential.another_pair(len(series.pairs), clock() - began, budget_s):
        on_pair(len(series.pairs) + 1)
        try:
            series.pairs.append((arena.in_blocks if together else arena.in_turn)(len(series.pairs), budget_s))
        except CannotShare as cause:
            together, series = False, Series(notes=[took_turns(str(cause))])
            continue
        except Stopped as stop:
            series.stopped = stop
            series.notes.append(f"Cut short after {len(series.pairs)} pairs of processes.")
            return series
        changes = series.changes().values()
        if changes and all(sequential.narrow_enough(change, width) for change in changes):
            reason = f"the interval was within ±{100 * width:g}%"
            break
    else:
        reason = f"the budget of {budget_s:g} s was spent"
    blocks = sum(len(a) + len(b) for pair in series.pairs for a, b in pair.times.values())
    done = f"{len(series.pairs)} fresh pairs of processes{f' and {blocks:,} blocks' if together else ''}"
    series.notes.append(f"Stopped after {done}, in {clock() - began:.0f} s: {reason}.")
    return series


def findings(arena: Arena, series: Series, names: tuple[str, str]) -> tuple[Findings, list[Result]]:
    """Also each side as a result, for its hardware and model."""
    sides = [
        assemble(job, None, now(), [pair.reports[side] for pair in series.pairs])
        for side, job in enumerate(arena.jobs)
    ]
    by_metric = series.changes()
    found = Findings(*names, [], explain.differences(*sides), notes=list(series.notes))
    for metric, change in by_metric.items():
        centre = statistics.fmean if change.own_stalls else statistics.median
        a, b = (
            as_time(metric, centre(itertools.chain(*side)))
            for side in zip(*series.blocks(metric), strict=True)
        )
        comparison = judged(metric, change.estimate, sequential.REPORTED_ALPHA / len(by_metric), a, b)
        found.notes += _about_stalls(metric, change)
        first, second = (terms(metric, side) for side in sides)
        scope: dict[str, object] = {
            key: first.pop(key) for key in ("input", "mode", "autograd", "cache") if key in first
        }
        if reason := mismatch(scope, second):
            comparison = replace(comparison, verdict="incomparable", reason=reason)
        elif reason := mismatch(first, second):
            found.notes.append(f"A and B do different work: {reason}.")
        found.comparisons.append(replace(comparison, remark=batch_remark(metric, *sides)))
    if not found.comparisons:
        found.comparisons.append(
            Comparison("status", None, None, None, "incomparable", reason="they share no timing")
        )
    found.contributions = explain.contributions(
        sides[0], sides[1], backward=any("backward" in metric for metric in by_metric)
    )
    found.notes += [warning.message for warning in warnings_of(sides)]
    found.notes = list(dict.fromkeys(found.notes))
    return found, sides


def warnings_of(sides: list[Result]) -> list[Caution]:
    return [
        replace(warning, message=f"{name}: {warning.message}")
        for name, side in zip("AB", sides, strict=True)
        for warning in side.warnings
        if warning.code not in ABSORBED
    ]


def _about_stalls(metric: str, change: sequential.Change) -> list[str]:
    if change.own_stalls:
        typical = math.exp(change.typical.value)
        return [
            f"{metric}: one side stalls in pair after pair, so the ratio is of total times. "
            f"Between stalls it is {typical:.3f}."
        ]
    if metric.endswith("median_ms") or abs(change.total.value - change.typical.value) < NEGLIGIBLE:
        return []
    total = judged(metric, change.total, ALPHA, 0, 0)
    span = f"{total.ratio:.3f} ({total.low:.3f} to {total.high:.3f})"
    return [
        f"{metric}: stalls fell on both sides at random and are left out. Counting them, the ratio is {span}."
    ]

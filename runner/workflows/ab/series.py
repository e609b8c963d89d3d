"""Run pairs until the confidence interval is narrow enough or the budget is spent, and summarise them."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from runner.result import Caution, Result, accuracy
from runner.result.compare import accuracies, explain, sequential, watched
from runner.result.compare.findings import Findings
from runner.result.compare.timings import batch_remark, describe_work, mismatch, scope_of
from runner.result.compare.verdicts import ALPHA, NEGLIGIBLE, Comparison, make_comparison
from runner.result.metric import Use
from runner.result.metrics import PERCENTILES, declared, names, shown, timed_in_blocks
from runner.workers.warm_worker import CannotShare, whole_processes_note
from runner.workflows.ab import code
from runner.workflows.ab.pairs import Pair, PairRunner, SideEnded
from runner.workflows.assemble import assemble, now

NO_SINGLE_STEP = "This benchmark has no single step to alternate, so whole processes alternated."
SEVERAL_RANKS = "With several ranks whole runs alternate, which cancels less of the drift."
NOISE_WARNINGS = {
    "noisy",
    "drift",
    "unsteady",
    "budget",
    "few_samples",
    "rows_disagree",
    "short_pass",
    "contended",
    "stalled_rows",
}
"""Warnings about noise within one process. `ab` leaves them out, as its method allows for such noise."""


@dataclass
class Series:
    """The pairs of processes that one `ab` has measured, with notes on how they were run."""

    pairs: list[Pair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: SideEnded | None = None

    def blocks(self, metric: str) -> list[sequential.BlockTimes]:
        return [pair.times[metric] for pair in self.pairs if metric in pair.times]

    def judged(self, asked: Sequence[str]) -> list[str]:
        """Return the metrics that get a verdict: those asked for, or else the times."""
        measured = dict.fromkeys(metric for pair in self.pairs for metric in pair.times)
        main_first = sorted(shown(measured, measured), key=lambda m: Use.BLOCKS not in declared(m).use)
        return list(asked) or [
            m for m in main_first if Use.COMPARE in declared(m).use or m not in watched.unasked(())
        ]

    def log_ratios(self, metrics: Sequence[str]) -> dict[str, sequential.LogRatio]:
        return {
            m: sequential.estimate_log_ratio(m, blocks) for m in metrics if len(blocks := self.blocks(m)) > 1
        }


def run(
    pair_runner: PairRunner,
    budget_s: float,
    width: float,
    on_pair: Callable[[int], object],
    clock: Callable[[], float] = time.monotonic,
) -> Series:
    series, began = Series(), clock()
    in_blocks = all(
        timed_in_blocks(job.spec.benchmark.kind) and job.spec.ranks == 1 for job in pair_runner.jobs
    )
    if not in_blocks:
        series.notes.append(
            SEVERAL_RANKS if any(job.spec.ranks > 1 for job in pair_runner.jobs) else NO_SINGLE_STEP
        )
    elif others := [name for name in pair_runner.asked if not _comes_from_blocks(name, pair_runner)]:
        in_blocks = False
        series.notes.append(whole_processes_note(f"{others[0]} needs a whole run"))
    while sequential.should_run_another_pair(len(series.pairs), clock() - began, budget_s):
        on_pair(len(series.pairs) + 1)
        try:
            series.pairs.append(
                (pair_runner.run_blocks if in_blocks else pair_runner.run_whole_processes)(
                    len(series.pairs), budget_s
                )
            )
        except CannotShare as cause:
            in_blocks, series = False, Series(notes=[whole_processes_note(str(cause))])
            continue
        except SideEnded as stop:
            series.stopped = stop
            series.notes.append(f"Cut short after {len(series.pairs)} pairs of processes.")
            return series
        log_ratios = series.log_ratios(series.judged(pair_runner.asked)).values()
        if not log_ratios and len(series.pairs) > 1:
            reason = "more would add nothing"
            break
        if log_ratios and all(sequential.is_narrow_enough(log_ratio, width) for log_ratio in log_ratios):
            reason = f"the 99% confidence interval was within ±{100 * width:g}%"
            break
    else:
        reason = f"the budget of {budget_s:.4g} s had no room for another pair"
    timed = timed_in_blocks(pair_runner.jobs[0].spec.benchmark.kind)
    blocks = sum(len(a) + len(b) for metric in timed for a, b in series.blocks(metric))
    done = f"{len(series.pairs)} fresh pairs of processes{f' and {blocks:,} blocks' if in_blocks else ''}"
    series.notes.append(f"Stopped after {done}, in {clock() - began:.0f} s: {reason}.")
    return series


def _comes_from_blocks(metric: str, pair_runner: PairRunner) -> bool:
    first = timed_in_blocks(pair_runner.jobs[0].spec.benchmark.kind)[0]
    # A later phase's peak would include the first phase's model, which stays warm beside it.
    peaks = [f"{first.partition('/')[0]}/peak_{kind}_mb" for kind in ("memory", "reserved", "host_memory")]
    return metric in (*names(Use.BLOCKS | Use.COLUMN), *PERCENTILES, *accuracy.METRICS, *peaks)


def findings(
    pair_runner: PairRunner, series: Series, side_names: tuple[str, str]
) -> tuple[Findings, list[Result]]:
    """Return the findings, and each side as a result, from which the caller can read hardware and model."""
    sides = [
        assemble(job, None, now(), [pair.reports[side] for pair in series.pairs])
        for side, job in enumerate(pair_runner.jobs)
    ]
    judged = series.judged(pair_runner.asked)
    found = Findings(*side_names, [], explain.differences(*sides), notes=[*series.notes, *code.notes(sides)])
    by_metric = series.log_ratios(judged)
    for metric in judged:
        comparison = _compare(metric, series, sides, sequential.REPORTED_ALPHA / len(judged))
        found.notes += _stall_notes(metric, by_metric[metric]) if metric in by_metric else []
        first, second = (describe_work(metric, side) for side in sides)
        if reason := code.why_not_compared(pair_runner.jobs, sides) or mismatch(scope_of(first), second):
            comparison = replace(comparison, verdict="incomparable", reason=reason)
        elif reason := mismatch(first, second):
            found.notes.append(f"A and B do different work: {reason}.")
        found.comparisons.append(
            replace(comparison, remark=comparison.remark or batch_remark(metric, *sides))
        )
    found.notes += watched.notes(_compare(metric, series, sides, ALPHA) for metric in watched.unasked(judged))
    if not found.comparisons:
        found.comparisons.append(
            Comparison("status", None, None, None, "incomparable", reason="they share no timing")
        )
    found.contributions = explain.contributions(
        sides[0], sides[1], backward=any(declared(metric).of_backward_pass for metric in by_metric)
    )
    found.notes += _conversion_notes(sides) + watched.int8_notes(sides[0], sides[1])
    found.notes += [warning.message for warning in warnings_of(sides)]
    found.notes = list(dict.fromkeys(found.notes))
    return found, sides


def _conversion_notes(sides: list[Result]) -> list[str]:
    """Say how far an exported or quantized side is from the original, and how the accuracies compare."""
    notes = [
        f"{name}'s output error is {side.metrics['engine/output_error']:.2g}."
        for name, side in zip("AB", sides, strict=True)
        if "engine/output_error" in side.metrics
    ]
    for metric in names(Use.ACCURACY) if notes else []:
        if all(metric in side.metrics for side in sides) and (
            both := accuracy.on_common_images(sides, metric)
        ):
            a, b = both
            notes.append(
                f"{declared(metric).label} is {a.value:.4f} for A and {b.value:.4f} for B, on {a.amount}."
            )
    return [" ".join(notes)] if notes else []


def _compare(metric: str, series: Series, sides: list[Result], alpha: float) -> Comparison:
    if metric in accuracy.METRICS:
        return accuracies.compare(metric, sides[0], sides[1], alpha)
    if not (log_ratio := series.log_ratios([metric]).get(metric)):
        return Comparison(metric, None, None, None, "incomparable", reason="a side does not measure it")
    costs = (log_ratio.a_cost, log_ratio.a_cost * math.exp(log_ratio.estimate.value))
    a, b = (round(declared(metric).as_cost(cost), 8) for cost in costs)
    return make_comparison(metric, log_ratio.estimate, alpha, a, b)


def warnings_of(sides: list[Result]) -> list[Caution]:
    return [
        replace(warning, message=f"{name}: {warning.message}")
        for name, side in zip("AB", sides, strict=True)
        for warning in side.warnings
        if warning.code not in NOISE_WARNINGS
    ]


def _stall_notes(metric: str, log_ratio: sequential.LogRatio) -> list[str]:
    if log_ratio.systematic_stalls:
        trimmed = math.exp(log_ratio.trimmed.value)
        return [
            f"{metric}: one side stalls consistently across pairs, so the ratio compares total times. "
            f"Without the stalls (trimmed mean), it is {trimmed:.3f}."
        ]
    if declared(metric).is_median or abs(log_ratio.total.value - log_ratio.trimmed.value) < NEGLIGIBLE:
        return []
    total = make_comparison(metric, log_ratio.total, ALPHA, 0, 0)
    span = f"{total.ratio:.3f} (95% confidence interval {total.low:.3f} to {total.high:.3f})"
    return [
        f"{metric}: stalls hit both sides at random, so the ratio leaves them out (trimmed mean). "
        f"With them, it is {span}."
    ]

"""Read from a job's first pass what its paired timing must do to measure the same thing."""

import math
import statistics
from typing import NamedTuple

import numpy as np

from runner.analysis import paired_figure
from runner.kinds.common.catalogue import declared
from runner.result import Result, Samples, summary

STALL_FACTOR, MIN_STALL_S, STALLED_SHARE = 3.0, 0.05, 0.05
"""A job stalls if steps of this many times the usual time, and this much longer, take this share of it."""
DRIFT_FACTOR = 1.4
"""A job whose speed changed by this factor may do so by itself, even if it got no warning."""
WAITING_SHARE, WAITING_BLOCK_S = 0.1, 1.0


class Demands(NamedTuple):
    """By default, short blocks of a fresh worker's first steps stand for the whole phase."""

    step_s: float = 0.0
    min_steps: int = 0
    """If it stalls or changes its speed by itself: the steps of its first pass, for each pair to cover."""
    drifts: bool = False
    least_block_s: float = 0.0
    """If it waits for input, its blocks are long, because a read goes on while its worker is suspended."""
    partial_batch: float = 1.0
    """What a smaller last batch multiplies the time per item by. Blocks have full batches only."""


def of(result: Result, metric: str) -> Demands:
    # Neither a stall nor a wait for input moves a median.
    phase, is_median = metric.partition("/")[0], declared(metric).is_median
    samples, codes = result.samples[phase][0], {w.code for w in result.warnings if w.phase == phase}
    full = summary.full_steps(samples)
    steps = len(full) + sum(min(last / statistics.fmean(full), 1) for last in samples.seconds[len(full) :])
    drifts = "drift" in codes or abs(math.log1p(summary.speed_change(samples))) > math.log(DRIFT_FACTOR)
    stalls = not is_median and ("noisy" in codes or _stalls(samples.without(wait=True).seconds))
    if "lengths" in result.model:  # Its steps differ by their lengths.
        steps, drifts, stalls = samples.total_items / samples.items[0], False, False
    is_uneven = (drifts or stalls) and not paired_figure.was_contended(result, phase)
    return Demands(
        step_s=statistics.median(full),
        min_steps=max(len(samples.seconds) if is_uneven else 0, _least_steps(result)),
        drifts=drifts,
        least_block_s=WAITING_BLOCK_S if not is_median and _waits(samples) else 0.0,
        partial_batch=steps * samples.items[0] / samples.total_items,
    )


def _least_steps(result: Result) -> int:
    """A script's evaluations and checkpoints are a part of its time, however short they are."""
    asked = result.config.get("benchmark", {}).get("min_steps", 0)
    return max(int(result.metrics.get("script/period_steps", 0)), asked)


def reference(jobs: list[Demands]) -> int:
    """Return the job that every pair repeats: a steady one, and of those the one with the shortest step."""
    order = [(each.drifts, each.min_steps > 0, each.least_block_s, each.step_s) for each in jobs]
    return order.index(min(order))


def _stalls(seconds: list[float]) -> bool:
    usual = float(np.percentile(seconds, 25))
    stalled = sum(each - usual for each in seconds if each > max(STALL_FACTOR * usual, usual + MIN_STALL_S))
    return stalled > STALLED_SHARE * sum(seconds)


def _waits(samples: Samples) -> bool:
    return sum(samples.wait_seconds[1:]) > WAITING_SHARE * samples.total_seconds

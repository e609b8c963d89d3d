"""Compute metrics and warnings from the raw samples of one process."""

import numpy as np

from runner.result import RunWarning, Samples, Section, stats
from runner.result.metrics import PERCENTILES
from runner.result.warning_codes import WarningCode

STALL_FACTOR, STALLED_SHARE, MIN_STALLED_S = 2.0, 0.2, 0.1
"""A phase is `noisy` if steps of over twice the usual time cost it this share of its time, and this long."""
CPU_SPEED_CHANGE, GPU_SPEED_CHANGE = 2.0, 1.1
"""A phase gets the warning `drift` if its speed changes by this factor.

Another guest on a shared core can slow it to nearly half, and nothing shows that. The interval covers it.
"""


def with_interval(name: str, value: float, interval: tuple[float, float] | None) -> dict[str, float]:
    if interval is None:
        return {name: value}
    return {name: value, f"{name}_low": interval[0], f"{name}_high": interval[1]}


def rate(name: str, samples: Samples) -> dict[str, float]:
    return with_interval(name, samples.rate, stats.rate_interval(samples.seconds, samples.items))


def median_ms(name: str, samples: Samples) -> dict[str, float]:
    times = [1000 * seconds for seconds in samples.seconds]
    return with_interval(name, float(np.median(times)), stats.median_interval(times))


def percentile_ms(name: str, samples: Samples, rank: int) -> dict[str, float]:
    times = [1000 * seconds for seconds in samples.seconds]
    return with_interval(name, float(np.percentile(times, rank)), stats.percentile_interval(times, rank))


def mean_ms(name: str, samples: Samples) -> dict[str, float]:
    times = [1000 * seconds for seconds in samples.seconds]
    mean = float(np.mean(times))
    return with_interval(name, mean, stats.interval_around(mean, stats.block_times(times, [1] * len(times))))


def rate_in_tokens(name: str, samples: Samples, tokens: float) -> dict[str, float]:
    """`tokens` is the number in each item."""
    return {key: tokens * value for key, value in rate(name, samples).items()}


def throughput(
    phase: str, samples: Samples, planned: int, unit: str = "images", tokens: float = 0
) -> Section:
    """Return the metrics and warnings of a phase that was to cover `planned` items of `tokens` tokens."""
    metrics = {
        **rate(f"{phase}/{unit}_per_s", samples),
        **rate(f"{phase}/samples_per_s", samples),
        **(rate_in_tokens(f"{phase}/tokens_per_s", samples, tokens) if tokens else {}),
        f"{phase}/seconds": samples.total_seconds,
        f"{phase}/{unit}": samples.total_items,
        f"{phase}/iterations": len(samples.seconds),
        f"{phase}/batch_size": samples.items[0],
        f"{phase}/step_ms": 1000 * float(np.mean(full_steps(samples))),
        f"{phase}/wall_seconds": samples.wall_seconds,
    }
    section = Section(metrics, samples={phase: samples})
    if samples.total_items < planned:
        metrics[f"{phase}/projected_{unit}"] = planned
        metrics[f"{phase}/projected_seconds"] = planned / samples.rate
    return section


def timing_warnings(phase: str, samples: Samples, on_gpu: bool = False) -> list[RunWarning]:
    found = []

    def warn(code: WarningCode, message: str, remedy: str) -> None:
        found.append(RunWarning(code, f"{phase}: {message}", remedy, phase))

    # Leave out the wait for input: it has its own metrics, and the first wait includes filling the pipeline.
    steps, change = full_steps(samples.without(wait=True)), speed_change(samples)
    usual_s = float(np.percentile(steps, 25))
    stalls = [step - usual_s for step in steps if step > STALL_FACTOR * usual_s]
    if len(samples.seconds) < stats.MIN_STEPS:
        message = f"fewer than {stats.MIN_STEPS} steps were timed, so there is no confidence interval."
        warn("few_samples", message, "Raise budget_s or the iterations, or lower batch_size.")
    elif abs(np.log1p(change)) > np.log(GPU_SPEED_CHANGE if on_gpu else CPU_SPEED_CHANGE):
        message = (
            f"the last steps took {abs(change):.0%} {'more' if change > 0 else 'less'} time than the first."
        )
        warn("drift", message, "Look for heat or denormal values." if change > 0 else "Raise warmup.seconds.")
    elif len(stalls) > 1 and sum(stalls) > max(STALLED_SHARE * sum(steps), MIN_STALLED_S):
        message = (
            f"{len(stalls):,} of {len(steps):,} steps took over twice the usual time, "
            f"which cost {sum(stalls) / sum(steps):.0%} of the phase."
        )
        warn("noisy", message, "Look for stalls in the model, or for a shared cache or memory bus.")
    return found


def speed_change(samples: Samples) -> float:
    """Return the relative change in step time from the start of a phase to its end."""
    steps = full_steps(samples.without(wait=True))
    return stats.drift(steps) if sum(steps) > MIN_STALLED_S else 0.0  # Less than that shows no trend.


def full_steps(samples: Samples) -> list[float]:
    return [s for s, items in zip(samples.seconds, samples.items, strict=True) if items == samples.items[0]]


def too_few_for_percentiles(phase: str, requests: int) -> list[str]:
    """Return a note on the percentiles that so few requests cannot bound, if there are any."""
    if not (thin := [rank for rank in PERCENTILES.values() if requests < stats.values_to_bound(rank)]):
        return []
    names = ", ".join(f"p{rank}" for rank in thin)
    return [
        f"{phase}: {requests} requests give no confidence interval for {names}, which may be far too low. "
        f"p{thin[-1]} needs {stats.values_to_bound(thin[-1])}."
    ]

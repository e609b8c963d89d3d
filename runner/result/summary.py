"""Compute metrics and warnings from the raw samples of one process."""

import numpy as np

from runner.result import Caution, Samples, Section, stats
from runner.result.metrics import PERCENTILES

NOISY_VARIATION = 0.10
"""The coefficient of variation of the step times above which a phase gets the warning `noisy`."""
NOTABLE_DRIFT = 0.05
CLOCK_TOLERANCE = 0.02
CLOCK_SLACK_S = 0.002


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


def rate_in_tokens(name: str, samples: Samples, tokens: int) -> dict[str, float]:
    """`tokens` is the number in each item."""
    return {key: tokens * value for key, value in rate(name, samples).items()}


def throughput(phase: str, samples: Samples, planned: int, unit: str = "images", tokens: int = 0) -> Section:
    """Return the metrics and warnings of a phase that was to cover `planned` items of `tokens` tokens."""
    metrics = {
        **rate(f"{phase}/{unit}_per_s", samples),
        **rate(f"{phase}/samples_per_s", samples),
        **(rate_in_tokens(f"{phase}/tokens_per_s", samples, tokens) if tokens else {}),
        f"{phase}/seconds": samples.total_seconds,
        f"{phase}/{unit}": samples.total_items,
        f"{phase}/iterations": len(samples.seconds),
        f"{phase}/batch_size": samples.items[0],
        f"{phase}/step_ms": 1000 * float(np.mean(_full_steps(samples))),
        f"{phase}/wall_seconds": samples.wall_seconds,
    }
    section = Section(metrics, samples={phase: samples}, warnings=timing_warnings(phase, samples))
    if samples.total_items < planned:
        metrics[f"{phase}/projected_{unit}"] = planned
        metrics[f"{phase}/projected_seconds"] = planned / samples.rate
        section.warnings.append(cut_short(phase, samples.total_items, planned, unit))
    return section


def cut_short(phase: str, done: int, planned: int, unit: str) -> Caution:
    message = f"{phase}: budget_s ended the phase after {done:,} of {planned:,} {unit}."
    return Caution("budget", message, "Pass budget_s=null to run them all.")


def timing_warnings(phase: str, samples: Samples) -> list[Caution]:
    found = []
    # Leave out the wait for input: it has its own metrics, and the first wait includes filling the pipeline.
    steps = _full_steps(samples.without(wait=True))
    if len(samples.seconds) < stats.MIN_STEPS:
        message = f"{phase}: {len(samples.seconds)} step(s) are too few for a 95% confidence interval."
        found.append(
            Caution("few_samples", message, "Raise budget_s or the iterations, or lower batch_size.")
        )
    elif (variation := stats.coefficient_of_variation(steps)) > NOISY_VARIATION:
        message = f"{phase}: step times have a coefficient of variation of {variation:.0%}."
        found.append(Caution("noisy", message, "Close other work on this machine, or pass repeats=3."))
    if abs(drift := stats.drift(steps)) > NOTABLE_DRIFT:
        message = (
            f"{phase}: the last steps took {abs(drift):.0%} {'more' if drift > 0 else 'less'} time than the "
            "first."
        )
        remedy = "Look for heat, other work or denormal values." if drift > 0 else "Raise warmup.seconds."
        found.append(Caution("drift", message, remedy))
    wall = samples.wall_seconds
    if abs(wall - samples.total_seconds) > CLOCK_TOLERANCE * wall + CLOCK_SLACK_S + 2e-6 * len(
        samples.seconds
    ):
        message = (
            f"{phase}: the step times add up to {samples.total_seconds:.4g} s, "
            f"but the wall clock measured {wall:.4g} s."
        )
        remedy = "Trust wall_seconds, and look for work on another CUDA stream."
        found.append(Caution("clock_mismatch", message, remedy))
    return found


def _full_steps(samples: Samples) -> list[float]:
    return [s for s, items in zip(samples.seconds, samples.items, strict=True) if items == samples.items[0]]


def reduced_batch_remark(metrics: dict[str, float], metric: str) -> str:
    """Return a remark for a table. It is empty unless the metric's phase ran below its reference batch."""
    phase = metric.partition("/")[0]
    if not (reference := metrics.get(f"{phase}/reference_batch_size")):
        return ""
    return f"batch {metrics[f'{phase}/batch_size']:g}, as {reference:g} did not fit"


def too_few_for_percentiles(phase: str, requests: int) -> list[str]:
    """Return a note on the percentiles that so few requests cannot give, if there are any."""
    thin = ", ".join(f"p{rank}" for rank in PERCENTILES.values() if requests * (100 - rank) < 100)
    return [f"{phase}: {requests} requests are too few to tell {thin} from the maximum."] if thin else []

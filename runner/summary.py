"""From raw samples to metrics and warnings."""

import numpy as np

from runner import stats
from runner.result import Caution, Samples, Section

NOISY_SPREAD = 0.10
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


def mean_ms(name: str, samples: Samples) -> dict[str, float]:
    times = [1000 * seconds for seconds in samples.seconds]
    mean = float(np.mean(times))
    return with_interval(name, mean, stats.interval_around(mean, stats.block_times(times, [1] * len(times))))


def throughput(phase: str, samples: Samples, planned_images: int) -> Section:
    """Metrics for a phase that was to cover `planned_images`."""
    metrics = {
        **rate(f"{phase}/images_per_s", samples),
        f"{phase}/seconds": samples.total_seconds,
        f"{phase}/images": samples.total_items,
        f"{phase}/iterations": len(samples.seconds),
        f"{phase}/batch_size": samples.items[0],
        f"{phase}/step_ms": 1000 * float(np.mean(_full_steps(samples))),
        f"{phase}/wall_seconds": samples.wall_seconds,
    }
    section = Section(metrics, samples={phase: samples}, warnings=cautions(phase, samples))
    if samples.total_items < planned_images:
        metrics[f"{phase}/projected_images"] = planned_images
        metrics[f"{phase}/projected_seconds"] = planned_images / samples.rate
        section.warnings.append(cut_short(phase, samples.total_items, planned_images, "images"))
    return section


def cut_short(phase: str, done: int, planned: int, unit: str) -> Caution:
    message = f"{phase}: budget_s ended it after {done:,} of {planned:,} {unit}."
    return Caution("budget", message, "Pass budget_s=null to run them all.")


def cautions(phase: str, samples: Samples) -> list[Caution]:
    found = []
    # The wait for input has its own figures, and its first step always includes filling the pipeline.
    steps = _full_steps(samples.without(wait=True))
    if len(samples.seconds) < stats.MIN_STEPS:
        message = f"{phase}: {len(samples.seconds)} step(s) are too few for an interval."
        found.append(
            Caution("few_samples", message, "Raise budget_s or the iterations, or lower batch_size.")
        )
    elif (spread := stats.spread(steps)) > NOISY_SPREAD:
        message = f"{phase}: step times vary by {spread:.0%} of their mean."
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
            f"{phase}: the steps add up to {samples.total_seconds:.4g} s, the wall clock to {wall:.4g} s."
        )
        remedy = "Trust wall_seconds, and look for work on another CUDA stream."
        found.append(Caution("clock_mismatch", message, remedy))
    return found


def _full_steps(samples: Samples) -> list[float]:
    return [s for s, items in zip(samples.seconds, samples.items, strict=True) if items == samples.items[0]]


def reduced_batch(metrics: dict[str, float], metric: str) -> str:
    """Words for a table, if the metric's phase ran at less than the reference batch; else nothing."""
    phase = metric.partition("/")[0]
    if not (reference := metrics.get(f"{phase}/reference_batch_size")):
        return ""
    return f"batch {metrics[f'{phase}/batch_size']:g}, as {reference:g} did not fit"

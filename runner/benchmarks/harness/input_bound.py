"""Find out whether a run on stored data is input-bound or compute-bound."""

import itertools
from dataclasses import replace

from runner.benchmarks.harness import shapes
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.phase import Phase
from runner.data import lengths
from runner.data.feed import Feed
from runner.inputs.batches import Batch
from runner.result import Samples
from runner.runtime.measure import Case

SECONDARY_BUDGET_S = 3.0
MAX_WAIT_SHARE = 0.10
"""A run is input-bound if it waits for input for over this share of the time after the first batch."""


def applies(phase: Phase, feed: Feed) -> bool:
    """Synthetic data is not loaded, and texts are in memory before the clock starts."""
    return feed.records is not None and phase.context.spec.dataset.kind != "text"


def time_compute_alone(phase: Phase, case: Case, feed: Feed, batch: Batch, steps: int) -> Samples:
    """Time the step on a batch that is already on the device, with no loader running."""
    phase.context.progress(f"{phase.name}: compute alone", 0, None)
    if varying := lengths.varying(feed):  # Only all of the typical batches together stand for the set.
        typical = [lengths.one_batch(feed, each) for each in varying.typical_batches(batch.size)]
        shapes.warm_up(phase, case.step, typical)
        rounds = max(min(steps, phase.steps_in(_budget(phase))) // len(typical), 1)
        every = replace(case, inputs=[(each, each.size) for each in typical] * rounds)
        return phase.time_secondary(every, phase.context.device.clock(), None)
    inputs = itertools.repeat((batch, batch.size), max(steps, 3))
    return phase.time_secondary(replace(case, inputs=inputs), phase.context.device.clock(), _budget(phase))


def report(phase: Phase, feed: Feed, samples: Samples, compute: Samples) -> None:
    """Time the loader alone, and record whether the run is input-bound, with advice."""
    phase.context.progress(f"{phase.name}: loader alone", 0, None)
    with timed_batches(feed, phase.rank_items) as inputs:
        no_step = Case(lambda _: None, inputs)
        loader = phase.time_secondary(no_step, phase.context.device.clock(), _budget(phase))
    waited, rate = sum(samples.wait_seconds), f"{phase.unit}_per_s"
    bound, sentence = verdict(samples, compute.rate, loader.rate, phase.unit)
    phase.record(
        input_wait_seconds=waited,
        compute_seconds=samples.total_seconds - waited,
        input_wait_share=waited / samples.total_seconds,
        first_batch_seconds=samples.wait_seconds[0],
        input_bound=float(bound),
        **{f"compute_{rate}": compute.rate, f"loader_{rate}": loader.rate},
    )
    section, name = phase.section, phase.name
    section.scopes[f"{name}/compute_{rate}"] = "the same step on a resident batch, with no loader"
    section.scopes[f"{name}/loader_{rate}"] = "the loader alone, with no step"
    section.samples.update({f"{name}/compute": compute, f"{name}/loader": loader})
    section.note_on_timing(name, f"{name} is {sentence} {_advice(phase, bound)}")


def verdict(
    samples: Samples, compute_rate: float, loader_rate: float, unit: str = "images"
) -> tuple[bool, str]:
    """Return whether the run is input-bound, and a sentence with the figures that show it.

    The time spent waiting is not enough to decide: on a CPU, the loader's threads take cores from the step
    without making it wait.
    """
    later = sum(samples.seconds[1:])
    waiting = sum(samples.wait_seconds[1:]) / later if later else 0.0
    bound = loader_rate < compute_rate or waiting > MAX_WAIT_SHARE
    figures = (
        f"the loader alone gives {loader_rate:,.1f} {unit}/s, {loader_rate / compute_rate:.2f}x the "
        f"{compute_rate:,.1f} of compute alone, "
        f"and {waiting:.0%} of the time after the first batch was spent waiting for input."
    )
    return bound, f"{'input' if bound else 'compute'}-bound: {figures}"


def _advice(phase: Phase, input_bound: bool) -> str:
    spec = phase.context.spec
    if not input_bound:
        untried = {
            "precision=bf16": phase.context.device.is_gpu
            and spec.precision in ("fp32", "tf32")
            and not spec.needs_export,
            "channels_last=true": not (spec.channels_last or spec.needs_export) and phase.unit == "images",
            "compile=true": not (spec.compile or spec.needs_export),
            "benchmark=layers to see where the time goes": spec.engine != "torch" or not spec.quantize,
        }
    else:
        untried = {
            "dataset.loader=fast": getattr(spec.dataset, "loader", None) == "torch",
            "more dataset.workers, given spare cores": True,
            "smaller images, from `python -m runner pack --resize 256`": spec.dataset.kind
            in ("folder", "list"),
            "benchmark=loader to see where the time goes": spec.dataset.kind != "custom",
        }
    steps = [step for step, applies in untried.items() if applies]
    return f"Try {'; '.join(steps or ['another engine'])}."


def _budget(phase: Phase) -> float:
    return min(SECONDARY_BUDGET_S, phase.context.spec.budget_s or SECONDARY_BUDGET_S)

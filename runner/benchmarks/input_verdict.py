"""Is a run on stored images held back by its input or by its compute?"""

import itertools
from dataclasses import replace

from runner.benchmarks.phase import Phase, fed
from runner.data.feed import Feed
from runner.inputs import Batch
from runner.measure import Case
from runner.result import Samples

SIDE_BUDGET_S = 3.0
WAITING_SHARE = 0.10


def on_resident(phase: Phase, case: Case, batch: Batch, steps: int) -> Samples:
    """The same step with no loader running."""
    phase.context.progress(f"{phase.name}: compute alone", 0, None)
    inputs = itertools.repeat((batch, len(batch.images)), max(steps, 3))
    return phase.time_aside(replace(case, inputs=inputs), phase.context.device.clock(), _budget(phase))


def judge(phase: Phase, feed: Feed, samples: Samples, compute: Samples) -> None:
    phase.context.progress(f"{phase.name}: loader alone", 0, None)
    with fed(feed, phase.own_images) as inputs:
        loader = phase.time_aside(Case(lambda _: None, inputs), phase.context.device.clock(), _budget(phase))
    waited = sum(samples.wait_seconds)
    bound, sentence = verdict(samples, compute.rate, loader.rate)
    phase.record(
        input_wait_seconds=waited,
        compute_seconds=samples.total_seconds - waited,
        input_wait_share=waited / samples.total_seconds,
        first_batch_seconds=samples.wait_seconds[0],
        compute_images_per_s=compute.rate,
        loader_images_per_s=loader.rate,
        input_bound=float(bound),
    )
    section, name = phase.section, phase.name
    section.scopes[f"{name}/compute_images_per_s"] = "the same step on a resident batch, with no loader"
    section.scopes[f"{name}/loader_images_per_s"] = "the loader alone, with no step"
    section.samples.update({f"{name}/compute": compute, f"{name}/loader": loader})
    section.notes.append(f"{name} is {sentence} {_advice(phase, bound)}")


def verdict(samples: Samples, compute_rate: float, loader_rate: float) -> tuple[bool, str]:
    """Whether the run is input-bound, and the figures behind that.

    The wait alone cannot tell: on a CPU, loader threads take cores from the step without making it wait.
    """
    later = sum(samples.seconds[1:])
    waiting = sum(samples.wait_seconds[1:]) / later if later else 0.0
    bound = loader_rate < compute_rate or waiting > WAITING_SHARE
    figures = (
        f"the loader alone gives {loader_rate:,.1f} images/s, {loader_rate / compute_rate:.2f}x the "
        f"{compute_rate:,.1f} of compute alone, "
        f"and {waiting:.0%} of the time after the first batch went on waiting."
    )
    return bound, f"{'input' if bound else 'compute'}-bound: {figures}"


def _advice(phase: Phase, input_bound: bool) -> str:
    spec = phase.context.spec
    if not input_bound:
        untried = {
            "precision=bf16": phase.context.device.is_cuda and spec.precision in ("fp32", "tf32"),
            "channels_last=true": not spec.channels_last,
            "compile=true": not spec.compile,
            "benchmark=layers to see where the time goes": True,
        }
    else:
        untried = {
            "dataset.loader=fast": getattr(spec.dataset, "loader", None) == "torch",
            "more dataset.workers, given spare cores": True,
            "smaller images, from `python -m runner pack --resize 256`": spec.dataset.kind
            in ("folder", "list"),
            "benchmark=loader to see where the time goes": True,
        }
    return f"Try {'; '.join(step for step, applies in untried.items() if applies)}."


def _budget(phase: Phase) -> float:
    return min(SIDE_BUDGET_S, phase.context.spec.budget_s or SIDE_BUDGET_S)

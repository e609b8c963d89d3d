"""The arithmetic in a step, for its achieved rate, and a look at the values that it makes."""

from collections.abc import Callable
from typing import Any

import torch

from runner.benchmarks.phase import Phase
from runner.data.synthetic import head
from runner.errors import first_line
from runner.execution.settings import autocast, cudnn_off
from runner.inputs import Batch
from runner.models.classifier import tensors
from runner.models.network import Network
from runner.profiling.cost import Meter

COUNTED_IMAGES = 2
"""The fewest that batch normalisation trains on."""


def training_flops(phase: Phase, network: Network, batch: Batch) -> float | None:
    """FLOPs an image, forward and backward."""

    def step(few: Batch) -> None:
        with autocast(phase.context.spec, phase.context.device)():
            loss = network.loss(network.module.train(), few.images, few.target)
        loss.backward()
        network.module.zero_grad()

    return _count(phase, step, batch)


def inference_flops(phase: Phase, network: Network, batch: Batch) -> float | None:
    def step(few: Batch) -> None:
        with torch.no_grad(), autocast(phase.context.spec, phase.context.device)():
            network.module.eval()(few.images)

    return _count(phase, step, batch)


def _count(phase: Phase, step: Callable[[Batch], None], batch: Batch) -> float | None:
    phase.context.progress(f"{phase.name}: counting FLOPs", 0, None)
    few = head(batch, COUNTED_IMAGES)
    fused_attention = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)  # One opaque operator would hide its products.
    try:
        with cudnn_off(), Meter() as meter:
            step(few)
    except (RuntimeError, ValueError) as error:
        # A fault of the model itself comes up again in the warm-up, where it ends the run.
        reason = first_line(error)
        phase.section.notes.append(
            f"{phase.name}: no FLOP count, as a batch of {len(few.images)} failed: {reason}."
        )
        return None
    finally:
        torch.backends.mha.set_fastpath_enabled(fused_attention)
    phase.section.notes += meter.caveat()
    return meter.total.flops / len(few.images)


def record(phase: Phase, flops: float | None, images_per_s: float) -> None:
    if flops is not None:
        phase.record(gflop_per_image=flops / 1e9, gflop_per_s=flops / 1e9 * images_per_s)


def check_output(phase: Phase, output: Any) -> None:
    """Some values change the time of the arithmetic on them."""
    for tensor in (t for t in tensors(output) if t.is_floating_point() and t.numel()):
        if not tensor.isfinite().all():
            remedy = "Load model.weights, or use bf16 in place of fp16."
            return phase.warn("nonfinite_output", "the network's output is not finite.", remedy)
        if 0 < tensor.abs().max().item() < 1e-30:
            if tensor.is_cuda:
                message = "the output has all but vanished; zeros draw less power, so the GPU may run faster."
                return phase.warn("denormals", message, "Load model.weights.")
            message = "the output has all but vanished; denormals slow a CPU severalfold."
            return phase.warn("denormals", message, "Load model.weights, or pass flush_denormals=true.")
    return None

"""Count a step's FLOPs, from which its achieved GFLOP/s is computed."""

from collections.abc import Callable

import torch

from runner.benchmarks.harness.phase import Phase
from runner.errors import first_line
from runner.inputs.batches import Batch, head
from runner.inputs.trees import call
from runner.models.network import Network
from runner.runtime.cost import CostCounter
from runner.runtime.settings import autocast
from runner.runtime.torch_flags import cudnn_off, fused_attention_off

COUNTED_ITEMS = 2
"""The batch size for counting: the smallest that batch normalisation can train on."""


def training_flops(phase: Phase, network: Network, batch: Batch) -> float | None:
    """Return the FLOPs per item of a forward and backward pass, or None if counting failed."""
    if phase.context.spec.sharding and phase.context.device.is_gpu:
        phase.section.notes.append("train: no FLOP count, as the whole model is never on one GPU.")
        return None

    def step(small: Batch) -> None:
        with autocast(phase.context.spec, phase.context.device)():
            loss = network.loss(network.module.train(), small.inputs, small.target)
        loss.backward()
        network.module.zero_grad()

    part = batch.size // phase.context.spec.accumulate  # No more than that may fit.
    return _count(
        phase, step, head(batch, network.signature.smallest_batch(min(COUNTED_ITEMS, max(part, 1))))
    )


def inference_flops(phase: Phase, network: Network, batch: Batch) -> float | None:
    if network.file:
        small = head(batch, network.signature.smallest_batch())
        macs, uncounted = network.file.arithmetic(small.inputs)
        if uncounted:
            phase.section.notes.append(
                f"{phase.name}: no FLOP count, as the file has {', '.join(uncounted)}."
            )
            return None
        phase.section.notes.append("FLOPs are those of the file's convolutions and matrix products.")
        return 2 * sum(macs) / small.size

    def step(small: Batch) -> None:
        with torch.no_grad(), autocast(phase.context.spec, phase.context.device)():
            call(network.module.eval(), small.inputs)

    return _count(phase, step, head(batch, network.signature.smallest_batch(COUNTED_ITEMS)))


def _count(phase: Phase, step: Callable[[Batch], None], small: Batch) -> float | None:
    phase.context.progress(f"{phase.name}: counting FLOPs", 0, None)
    try:
        with cudnn_off(), fused_attention_off(), CostCounter() as counter:
            step(small)
    except (RuntimeError, ValueError) as error:
        # If the model itself is broken, the warm-up raises the error again and ends the run.
        reason = first_line(error)
        phase.section.notes.append(
            f"{phase.name}: no FLOP count, as a batch of {small.size} failed: {reason}."
        )
        return None
    if products := counter.unknown_products():
        phase.section.notes.append(
            f"{phase.name}: no FLOP count, as it would leave out {', '.join(products)}."
        )
        return None
    phase.section.notes += counter.caveats()
    return counter.total.flops / small.size


def record(phase: Phase, flops: float | None, items_per_s: float) -> None:
    if flops is not None:
        per_item = {f"gflop_per_{phase.unit.removesuffix('s')}": flops / 1e9}
        phase.record(**per_item, gflop_per_s=flops / 1e9 * items_per_s)

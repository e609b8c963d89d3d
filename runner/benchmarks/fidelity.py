"""How far a setting moves a network's outputs from those of plain fp32."""

import math
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase
from runner.execution.settings import cudnn_off, tf32_allowed
from runner.inputs import Batch
from runner.models.classifier import tensors
from runner.result import Section


def in_fp32(context: Context, batch: Batch) -> list[Tensor]:
    """The outputs of a second copy of the network: eager, unfolded, in IEEE fp32 and the plain layout."""
    spec = context.spec.model_copy(update={"fold_batch_norm": False})
    plain = replace(context, spec=spec, device=replace(context.device, channels_last=False))
    with torch.no_grad(), tf32_allowed(False), cudnn_off():
        expected = _floats(plain.network(Section()).module.eval()(batch.images.contiguous()))
    context.device.release_memory()
    context.device.reset_peak_memory()
    return expected


def record(phase: Phase, output: Any, expected: list[Tensor]) -> None:
    phase.record(output_error=error(_floats(output), expected))


def error(found: list[Tensor], expected: list[Tensor]) -> float:
    """The norm of the difference over the norm of what was expected, for the worst output."""
    if [each.shape for each in found] != [each.shape for each in expected]:
        return math.inf
    worst = 0.0
    for ours, theirs in zip(found, expected, strict=True):
        distance = (ours.double() - theirs.double()).norm()
        if distance != 0:
            worst = max(worst, (distance / theirs.double().norm()).nan_to_num(math.inf, math.inf).item())
    return worst


def _floats(output: Any) -> list[Tensor]:
    return [each.cpu() for each in tensors(output) if each.is_floating_point()]

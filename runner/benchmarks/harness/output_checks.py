"""Check a network's outputs for values that distort its timing, and compare them with an fp32 reference."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.errors import WrongFigure
from runner.inputs.batches import Batch
from runner.inputs.trees import call, map_tensors, tensors
from runner.models.network import Network
from runner.result import Section
from runner.runtime.engines.generation import Generation
from runner.runtime.settings import WEIGHT_TYPES
from runner.runtime.torch_flags import cudnn_off, tf32_allowed

MASKED = -1e4
"""A value this low in both outputs is a mask. Its size would hide any error in the others."""


def check_values(phase: Phase, output: Any) -> None:
    """Look for values that are not finite or almost zero, since those change the timing."""
    for tensor in (t for t in tensors(output) if t.is_floating_point() and t.numel()):
        if (tensor.isnan() | tensor.isposinf()).any():  # Minus infinity is how a model masks a score.
            remedy = "Load model.weights, or use bf16 in place of fp16."
            if phase.context.spec.dataset.kind == "synthetic" and not tensor.isfinite().any():
                raise WrongFigure(f"{phase.name}: no figure, as the network's output is not finite. {remedy}")
            return phase.warn("nonfinite_output", "some of the network's output is not finite.", remedy)
        if 0 < tensor.abs().max().item() < 1e-30:
            if phase.context.device.is_gpu:
                message = "the output is almost zero; zeros draw less power, so the GPU may run faster."
                return phase.warn("denormals", message, "Load model.weights.")
            message = "the output is almost zero; denormal numbers make a CPU several times slower."
            return phase.warn("denormals", message, "Load model.weights, or pass flush_denormals=true.")
    return None


def fp32_outputs(context: Context, batch: Batch) -> list[Tensor]:
    return _values(fp32_forward(context)(batch))


def fp32_forward(context: Context) -> Callable[[Batch], Any]:
    """Return a step that gives the reference outputs, from a second copy of the network.

    The copy runs eagerly in IEEE fp32, with no batch norm folding and in the contiguous memory layout.
    """
    spec = context.spec.model_copy(update={"fold_batch_norm": False, "compile": False, "precision": "fp32"})
    plain = replace(context, spec=spec, device=replace(context.device, channels_last=False))
    network, dtype = plain.network(Section(), inference=not spec.trains), WEIGHT_TYPES[spec.weights_dtype]
    module = network.module.eval() if dtype == torch.float32 else network.module.eval().float()

    def forward(batch: Batch) -> Any:
        with torch.no_grad(), tf32_allowed(False), cudnn_off():
            if spec.benchmark.generates:
                return eager_generation(plain, network).inspect(batch).logits
            inputs = map_tensors(Tensor.contiguous, batch.inputs)
            return call(
                module, map_tensors(lambda each: each.float() if each.dtype == dtype else each, inputs)
            )

    return forward


def eager_generation(context: Context, network: Network) -> Generation:
    """Return what runs the network's requests as they are, with no autocast or compiling."""
    from runner.runtime.engines.pytorch.generation import PyTorchGeneration  # It needs an optional extra.

    spec = context.spec.model_copy(update={"compile": False, "precision": "fp32"})
    return PyTorchGeneration(network.module, spec, context.device)


def eager_outputs(network: Network, batch: Batch) -> list[Tensor]:
    """Return the reference outputs of a network whose weights and layers the run has left as they are."""
    return _values(eager_forward(network, batch))


def eager_forward(network: Network, batch: Batch) -> Any:
    with torch.no_grad(), tf32_allowed(False), cudnn_off():
        return call(network.module.eval(), batch.inputs)


def record_error(phase: Phase, output: Any, expected: list[Tensor]) -> None:
    phase.record(output_error=error_of(output, expected))


def error_of(output: Any, expected: list[Tensor]) -> float:
    return error(_values(output), expected)


def error(found: list[Tensor], expected: list[Tensor]) -> float:
    """Return the largest relative L2 error of any output: `norm(found - expected) / norm(expected)`."""
    if [each.shape for each in found] != [each.shape for each in expected]:
        return math.inf
    worst = 0.0
    for got, wanted in zip(found, expected, strict=True):
        got, wanted = got.double(), wanted.double()
        is_masked = (wanted <= MASKED) & (got <= MASKED) & (wanted > MASKED).any()
        is_masked |= wanted.isnan() & got.isnan()
        if (distance := (got - wanted).masked_fill(is_masked | (got == wanted), 0).norm()) != 0:
            size = wanted.masked_fill(is_masked | wanted.isinf(), 0).norm()
            worst = max(worst, (distance / size).nan_to_num(math.inf, math.inf).item())
    return worst


def _values(output: Any) -> list[Tensor]:
    """Return the floating-point outputs, or all of them if there are none."""
    found = [each.cpu() for each in tensors(output)]
    return [each for each in found if each.is_floating_point()] or found

"""Check an operator's results against a float64 reference."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from runner.benchmarks.operators.calls import OperatorCall
from runner.runtime.torch_flags import cudnn_off

TOLERANCE = {"fp32": 1e-4, "tf32": 1e-2, "fp16": 1e-2, "bf16": 5e-2}
"""The largest relative error allowed: about ten times the type's rounding error.

fp32 is given more, to allow for long sums and Winograd convolutions.
"""


def relative_error(found: Sequence[Tensor], expected: Sequence[Tensor]) -> float:
    """Return `max(abs(found - expected)) / max(abs(expected))` for the tensor where that is largest."""
    errors = [
        ((got.double() - wanted).abs().max() / wanted.abs().max().clamp(min=1e-300)).item()
        for got, wanted in zip(found, expected, strict=True)
    ]
    return max(errors) if all(map(math.isfinite, errors)) else math.inf


def errors(call: OperatorCall, output: Tensor, gradient: Tensor | None) -> tuple[float, float | None]:
    """Return the forward and backward relative errors, against float64 on the same device."""
    reference = call.in_float64()
    with cudnn_off():  # The reference must not use the library under test.
        expected = reference()
        wanted = (
            None if gradient is None else torch.autograd.grad(expected, reference.tensors, gradient.double())
        )
    forward = relative_error([output.detach()], [expected.detach()])
    if wanted is None:
        return forward, None
    return forward, relative_error(
        torch.autograd.grad(output, call.tensors, gradient, retain_graph=True), wanted
    )

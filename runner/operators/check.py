"""Is a fast result also a right one?"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from runner.execution.settings import cudnn_off
from runner.operators.calls import Call

TOLERANCE = {"fp32": 1e-4, "tf32": 1e-2, "fp16": 1e-2, "bf16": 5e-2}
"""Some ten times the rounding of one value in each type; in fp32, room for long sums and Winograd."""


def relative_error(found: Sequence[Tensor], expected: Sequence[Tensor]) -> float:
    """The largest difference in any tensor, as a share of that tensor's largest expected value."""
    errors = [
        ((got.double() - wanted).abs().max() / wanted.abs().max().clamp(min=1e-300)).item()
        for got, wanted in zip(found, expected, strict=True)
    ]
    return max(errors) if all(map(math.isfinite, errors)) else math.inf


def errors(call: Call, output: Tensor, gradient: Tensor | None) -> tuple[float, float | None]:
    """Forward and backward, against float64 on the same device."""
    reference = call.in_float64()
    with cudnn_off():  # Not the library under test.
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

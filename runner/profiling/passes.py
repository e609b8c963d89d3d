"""A module's forward and backward pass on one input, plain or under a probe."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from runner.clocks import Clock
from runner.measure import time_once
from runner.models.classifier import tensors
from runner.profiling.probe import Probe, Span


@dataclass(frozen=True)
class Passes:
    module: nn.Module
    images: Tensor
    with_backward: bool
    precision: Callable[[], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext
    synchronize: Callable[[], object] = lambda: None

    def mode(self) -> contextlib.ExitStack:
        stack = contextlib.ExitStack()
        stack.enter_context(torch.set_grad_enabled(self.with_backward))
        stack.enter_context(self.precision())
        return stack

    def forget_gradients(self) -> None:
        self.module.zero_grad()
        self.images.grad = None

    def plain(self, clock: Clock) -> tuple[float, float]:
        """Seconds forward and backward, with nothing attached to the module."""
        outputs: list[Any] = []
        self.forget_gradients()
        with self.mode():
            forward = time_once(lambda: outputs.append(self.module(self.images)), clock)
        roots, gradients = seeds(outputs[0])
        return forward, time_once(lambda: torch.autograd.backward(roots, gradients), clock) if roots else 0.0

    def probed(self, probe: Probe) -> tuple[list[Span], list[Span]]:
        self.forget_gradients()
        self.synchronize()
        with self.mode():
            output, forward = probe.forward(lambda: self.module(self.images))
        roots, gradients = seeds(output)
        backward = (
            probe.backward(roots, lambda: torch.autograd.backward(roots, gradients), self.synchronize)
            if roots
            else []
        )
        self.synchronize()
        return forward, backward


def roots_of(output: Any) -> list[Tensor]:
    return [tensor for tensor in tensors(output) if tensor.grad_fn is not None]


def seeds(output: Any) -> tuple[list[Tensor], list[Tensor]]:
    """The outputs that have a gradient, each with a random one: ones would vanish in a softmax."""
    roots = roots_of(output)
    return roots, [torch.randn_like(root) for root in roots]

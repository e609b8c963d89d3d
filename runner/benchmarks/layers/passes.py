"""A module's forward and backward pass on one input, plain or under a probe."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from runner.benchmarks.layers.probe import Probe, Span
from runner.inputs.trees import call, tensors
from runner.runtime.clocks import Clock
from runner.runtime.measure import time_once


@dataclass(frozen=True)
class Passes:
    """Runs a module's forward pass, and optionally its backward pass, on fixed inputs."""

    module: nn.Module
    inputs: Any
    with_backward: bool
    precision: Callable[[], contextlib.AbstractContextManager[Any]] = contextlib.nullcontext
    synchronize: Callable[[], object] = lambda: None

    def forward_context(self) -> contextlib.ExitStack:
        stack = contextlib.ExitStack()
        stack.enter_context(torch.set_grad_enabled(self.with_backward))
        stack.enter_context(self.precision())
        return stack

    def clear_gradients(self) -> None:
        self.module.zero_grad()
        for tensor in tensors(self.inputs):
            tensor.grad = None

    def plain(self, clock: Clock) -> tuple[float, float]:
        """Return the seconds of an uninstrumented forward pass and backward pass."""
        outputs: list[Any] = []
        self.clear_gradients()
        with self.forward_context():
            forward = time_once(lambda: outputs.append(call(self.module, self.inputs)), clock)
        roots, gradients = roots_and_gradients(outputs[0])
        return forward, time_once(lambda: torch.autograd.backward(roots, gradients), clock) if roots else 0.0

    def probed(self, probe: Probe) -> tuple[list[Span], list[Span]]:
        """Run a pass under the probe. Return its forward spans and its backward spans."""
        self.clear_gradients()
        self.synchronize()
        with self.forward_context():
            output, forward = probe.forward(lambda: call(self.module, self.inputs))
        roots, gradients = roots_and_gradients(output)
        backward = (
            probe.backward(roots, lambda: torch.autograd.backward(roots, gradients), self.synchronize)
            if roots
            else []
        )
        self.synchronize()
        return forward, backward


def roots_of(output: Any) -> list[Tensor]:
    """Return the output tensors that a backward pass can start from."""
    return [tensor for tensor in tensors(output) if tensor.grad_fn is not None]


def roots_and_gradients(output: Any) -> tuple[list[Tensor], list[Tensor]]:
    """Return the outputs that a backward pass can start from, and a random gradient for each.

    A gradient of all ones would become zero in a softmax.
    """
    roots = roots_of(output)
    return roots, [torch.randn_like(root) for root in roots]

"""A network's training step and inference step under a run's settings."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from runner.errors import Unsupported
from runner.execution.device import Device
from runner.execution.graphs import Graphed
from runner.execution.settings import HALF_TYPES, autocast
from runner.inputs import Batch
from runner.models.network import Forward, Network
from runner.spec.model import Sgd
from runner.spec.run import RunSpec

Step = Callable[[Batch], Any]
LOSSES_KEPT = 256
"""Adding up many at once costs less than an operator at every step."""
SETTLING_STEPS = 24
"""Enough halvings to take the loss scale from 2^16 to 2^-8."""


def compiled(module: nn.Module, spec: RunSpec) -> Forward:
    if not spec.compile:
        return module
    torch.compiler.reset()
    # Static shapes: else the last, partial batch would make every batch run shape-generic code.
    return torch.compile(module, mode="default" if spec.compile is True else spec.compile, dynamic=False)


def graphed(step: Step, network: Network, spec: RunSpec, device: Device) -> Step:
    if not (spec.cuda_graphs and device.is_cuda):
        return step
    if not network.capturable:
        raise Unsupported(
            f"{network.name} reads values on the host, which a CUDA graph cannot hold. "
            "Pass cuda_graphs=false."
        )
    return Graphed(step)


def inference(network: Network, spec: RunSpec, device: Device) -> Step:
    """The network alone, in eval mode."""
    forward = _in_precision(compiled(network.module.eval(), spec), spec, device)

    def step(batch: Batch) -> Any:
        # torch.inference_mode() is this guard in Python wrappers whose cost shows in a short step.
        with torch._C._InferenceMode(True):
            return forward(batch.images)

    return graphed(step, network, spec, device)


def _in_precision(function: Callable[..., Any], spec: RunSpec, device: Device) -> Callable[..., Any]:
    if spec.precision not in HALF_TYPES:
        return function
    precision = autocast(spec, device)

    def cast(*arguments: Any) -> Any:
        with precision():
            return function(*arguments)

    return cast


class Mark(NamedTuple):
    steps: int
    skipped: int


class Training:
    """Forward, loss, backward and SGD, with loss scaling in fp16."""

    def __init__(
        self, network: Network, spec: RunSpec, device: Device, wrap: Callable[[Any], Forward] | None = None
    ) -> None:
        """`wrap` is given the module, compiled or not, and returns what stands in for it."""
        if not network.parameters:
            raise Unsupported(f"{network.name} has no learnable parameters to train. Use benchmark=test.")
        scaled = spec.precision == "fp16"
        # With loss scaling, the unfused optimizer makes the host wait for the GPU at every step.
        self.fused = scaled if spec.fused_optimizer == "auto" else spec.fused_optimizer
        self._optimizer = _sgd(network.module, spec.model.optimizer, self.fused)
        # The scale never grows, so it halves once for each skipped step, and two readings count them.
        self._scaler = torch.amp.GradScaler(device.torch.type, growth_interval=2**30) if scaled else None
        forward = compiled(network.module.train(), spec)
        self._forward = wrap(forward) if wrap else forward
        self._loss = _in_precision(network.loss, spec, device)
        self._steps = 0
        self._total = torch.zeros((), device=device.torch)
        self._losses: list[Any] = []
        self._keep: Callable[[Any], object] = self._losses.append
        # Reading a value is the cheaper, but on a GPU it would make the host wait.
        self._value_of: Callable[[Tensor], Any] = Tensor.detach if device.is_cuda else Tensor.item
        self.step: Step = self._step
        if spec.cuda_graphs and device.is_cuda:
            self._keep = self._total.add_  # A replay runs no Python.
            self._replay, self.step = graphed(self._step, network, spec, device), self._replayed

    def _step(self, batch: Batch) -> None:
        self._optimizer.zero_grad()
        loss = self._loss(self._forward, batch.images, batch.target)
        if self._scaler is None:
            loss.backward()
            self._optimizer.step()
        else:
            self._scaler.scale(loss).backward()
            self._scaler.step(self._optimizer)
            self._scaler.update()
        self._keep(self._value_of(loss))
        if len(self._losses) == LOSSES_KEPT:
            self._add_up()

    def _replayed(self, batch: Batch) -> None:
        self._steps += 1
        self._replay(batch)

    def _add_up(self) -> None:
        if self._losses:
            self._total += torch.stack(self._losses).sum() if self._total.is_cuda else sum(self._losses)
            self._steps += len(self._losses)
            self._losses.clear()

    def mark(self) -> Mark:
        """Begin counting afresh."""
        self._add_up()
        self._total.zero_()
        return Mark(self._steps, self.skipped())

    def since(self, mark: Mark) -> tuple[int, float, int]:
        """The steps, the sum of their losses (not finite if any was not), and how many were skipped."""
        self._add_up()
        return self._steps - mark.steps, self._total.item(), self.skipped() - mark.skipped

    def skipped(self) -> int:
        """Steps so far whose update was skipped for overflow. The count ends where the scale reaches 0."""
        if not self._scaler:
            return 0
        return round(16 - math.log2(max(self._scaler.get_scale(), 2.0**-150)))

    def settle(self, batch: Batch) -> None:
        """Step until the loss scale has come down to one that does not overflow."""
        for _ in range(SETTLING_STEPS if self.skipped() else 0):
            before = self.skipped()
            self.step(batch)
            if self.skipped() == before:
                return


def _sgd(module: nn.Module, settings: Sgd, fused: bool) -> torch.optim.SGD:
    learnable = [(name, p) for name, p in module.named_parameters() if p.requires_grad]
    is_bias = [settings.caffe_biases and name.endswith("bias") for name, _ in learnable]
    weights = [p for (_, p), bias in zip(learnable, is_bias, strict=True) if not bias]
    biases = [p for (_, p), bias in zip(learnable, is_bias, strict=True) if bias]
    groups: list[dict[str, Any]] = [
        {"params": weights},
        {"params": biases, "lr": 2 * settings.lr, "weight_decay": 0.0},
    ]
    optimizer = torch.optim.SGD(
        [group for group in groups if group["params"]],
        lr=settings.lr,
        momentum=settings.momentum,
        weight_decay=settings.weight_decay,
        fused=fused or None,
    )
    if fused and settings.momentum:
        # Fused SGD leaves its momentum uninitialised when the first step is skipped for overflow.
        for _, parameter in learnable:
            optimizer.state[parameter]["momentum_buffer"] = torch.zeros_like(parameter)
    return optimizer

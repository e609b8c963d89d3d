"""A network's training step and inference step under a run's settings."""

import contextlib
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import torch
from torch import Tensor, nn

from runner.errors import Unsupported
from runner.inputs.batches import Batch, parts
from runner.inputs.trees import call, tensors
from runner.models.network import Forward, Network
from runner.runtime.devices import Device
from runner.runtime.engines.base import Step
from runner.runtime.engines.pytorch import accumulation, checkpointing, optimizers
from runner.runtime.engines.pytorch.cuda_graphs import GraphedStep
from runner.runtime.engines.pytorch.replica import Replica
from runner.runtime.settings import HALF_TYPES, autocast, uses_cuda_graphs
from runner.spec.run import RunSpec

if TYPE_CHECKING:
    from runner.runtime.engines.pytorch.sharding import Shard

LOSS_BUFFER_SIZE = 256
"""Losses are summed this many at a time, which costs less than an addition in every step."""
MAX_CALIBRATION_STEPS = 24
"""Enough halvings to take the loss scale from 2^16 to 2^-8."""


def compiled(module: nn.Module, spec: RunSpec, many_shapes: bool = False) -> Forward:
    if not spec.compile:
        return module
    if isinstance(module, torch.jit.ScriptModule):
        raise Unsupported("torch.compile cannot compile TorchScript. Pass compile=false.")
    torch.compiler.reset()
    # Keep a few shapes static, or a partial last batch would make every batch run dynamic-shape code.
    mode = "default" if spec.compile is True else spec.compile
    return torch.compile(module, mode=mode, dynamic=many_shapes)


def graphed(step: Step, network: Network, spec: RunSpec, device: Device, many_shapes: bool = False) -> Step:
    if not uses_cuda_graphs(spec, device):
        return step
    if not network.capturable:
        raise Unsupported(
            f"{network.name} reads values on the host, which a CUDA graph cannot capture. "
            "Pass cuda_graphs=false."
        )
    return GraphedStep(step, shares_memory=many_shapes)


def inference(network: Network, spec: RunSpec, device: Device, many_shapes: bool = False) -> Step:
    """Return a step that runs the network alone, in eval mode."""
    forward = _in_precision(compiled(network.module.eval(), spec, many_shapes), spec, device)

    def step(batch: Batch) -> Any:
        # torch.inference_mode() wraps this guard in Python code whose overhead shows in a short step.
        with torch._C._InferenceMode(True):
            return call(forward, batch.inputs)

    return graphed(step, network, spec, device, many_shapes)


def _in_precision(function: Callable[..., Any], spec: RunSpec, device: Device) -> Callable[..., Any]:
    if spec.precision not in HALF_TYPES:
        return function
    precision = autocast(spec, device)

    def cast(*arguments: Any, **named: Any) -> Any:
        with precision():
            return function(*arguments, **named)

    return cast


class StepCounts(NamedTuple):
    """How many training steps had run at some moment, and how many of them had skipped their update."""

    steps: int
    skipped: int


class Training:
    """A training step and its state: forward, loss, backward and optimizer, with loss scaling in fp16."""

    def __init__(
        self,
        network: Network,
        spec: RunSpec,
        device: Device,
        replica: "Replica | Shard | None" = None,
        many_shapes: bool = False,
    ) -> None:
        """Build the step. Pass a `replica` to train on several ranks."""
        if not network.parameters:
            raise Unsupported(f"{network.name} has no learnable parameters to train. Use benchmark=test.")
        self._module, self._parts = network.module, spec.accumulate
        self._is_summed, self._shifts_labels = False, network.signature.shifts_labels
        self.checkpointed = checkpointing.apply(network, spec.checkpointing) if spec.checkpointing else None
        """What is checkpointed, in words."""
        if replica:
            replica.prepare()
        is_fake = getattr(spec.benchmark, "predict", False)  # Then no tensor has a value to read.
        scaled = spec.precision == "fp16" and not is_fake
        self._optimizer, self.optimizer_settings = optimizers.create(network.module, spec, device)
        self.optimizer_name = type(self._optimizer).__name__
        self.fused = bool(self.optimizer_settings.get("fused"))
        # The scale is kept from growing. It halves at each skipped step, so its value counts those steps.
        self._scaler = torch.amp.GradScaler(device.torch.type, growth_interval=2**30) if scaled else None
        forward = compiled(network.module.train(), spec, many_shapes)
        self.replica = replica
        self._forward = replica.wrap(forward) if replica else forward
        self._accumulating = replica.accumulating if replica else contextlib.nullcontext
        self.compute_loss = _in_precision(network.loss, spec, device)
        self.backward: Callable[[Tensor], object] = self._scaled_backward if scaled else Tensor.backward
        """`benchmark=memory` replaces this and `compute_loss`, to watch each pass."""
        self._steps = 0
        self._loss_sum = torch.zeros((), device=device.torch)
        self._losses: list[Any] = []
        self._record_loss: Callable[[Any], object] = self._losses.append
        # Keeping the loss as a number is cheaper, but on a GPU reading it would make the host wait.
        self._keeps_tensors = device.is_asynchronous or is_fake
        self._value_of: Callable[[Tensor], Any] = Tensor.detach if self._keeps_tensors else Tensor.item
        self.step: Step = self._step
        if uses_cuda_graphs(spec, device):
            self._record_loss = self._loss_sum.add_  # A graph replay runs no Python, so sum on the device.
            self._replay, self.step = graphed(self._step, network, spec, device, many_shapes), self._replayed

    def learn_reduction(self, network: Network, batch: Batch) -> None:
        """Find out whether the loss is a sum or a mean, which decides how a batch's parts add up."""
        self._is_summed = accumulation.is_summed(network, batch, partial(self.compute_loss, network.module))

    def _step(self, batch: Batch) -> None:
        self._optimizer.zero_grad()
        if self._parts == 1:
            self.backward(loss := self.compute_loss(self._forward, batch.inputs, batch.target))
        else:
            loss = self._accumulate(batch)
        if self._scaler is None:
            self._optimizer.step()
        else:
            self._scaler.step(self._optimizer)
            self._scaler.update()
        self._record_loss(self._value_of(loss))
        if len(self._losses) == LOSS_BUFFER_SIZE:
            self._flush_losses()

    def _accumulate(self, batch: Batch) -> Tensor:
        """Add up the gradients of the batch's parts. Return the whole batch's loss."""
        losses, pieces = [], parts(batch, self._parts)
        for part, share in zip(pieces, accumulation.shares(batch, pieces, self._shifts_labels), strict=True):
            with contextlib.nullcontext() if part is pieces[-1] else self._accumulating():
                loss = self.compute_loss(self._forward, part.inputs, part.target)
                if not self._is_summed:
                    loss = loss * share
                self.backward(loss)
            # The mean over a part with no label is NaN, though its gradients are 0.
            losses.append(loss.detach().where(share > 0, 0) if isinstance(share, Tensor) else loss.detach())
        return torch.stack(losses).sum()

    def _scaled_backward(self, loss: Tensor) -> None:
        assert self._scaler
        self._scaler.scale(loss).backward()

    def held_tensors(self) -> dict[str, list[Tensor]]:
        """Return this rank's part of what lasts from one step to the next, by kind."""
        parameters = list(self._module.parameters())
        whole = {
            "parameters": [*parameters, *self._module.buffers()],
            "gradients": [each.grad for each in parameters if each.grad is not None],
            "optimizer": list(tensors(list(self._optimizer.state.values()))),
        }
        return {
            kind: [each.to_local() if hasattr(each, "to_local") else each for each in held]
            for kind, held in whole.items()
        }

    def _replayed(self, batch: Batch) -> None:
        self._steps += 1
        self._replay(batch)

    def _flush_losses(self) -> None:
        if self._losses:
            self._loss_sum += (
                torch.stack(self._losses).float().sum() if self._keeps_tensors else sum(self._losses)
            )
            self._steps += len(self._losses)
            self._losses.clear()

    def start_counting(self) -> StepCounts:
        """Reset the sum of losses, and return the counts so far, to pass to `totals_since`."""
        self._flush_losses()
        self._loss_sum.zero_()
        return StepCounts(self._steps, self.skipped_steps())

    def totals_since(self, start: StepCounts) -> tuple[int, float, int]:
        """Return the number of steps since `start`, the sum of their losses, and how many were skipped.

        The sum is not finite if any of the losses was not.
        """
        self._flush_losses()
        return self._steps - start.steps, self._loss_sum.item(), self.skipped_steps() - start.skipped

    def skipped_steps(self) -> int:
        """Return how many updates were skipped for overflow. Counting stops if the loss scale reaches 0."""
        if not self._scaler:
            return 0
        return round(16 - math.log2(max(self._scaler.get_scale(), 2.0**-150)))

    def calibrate_loss_scale(self, batch: Batch) -> None:
        """Run steps until the loss scale is low enough that the gradients do not overflow."""
        for _ in range(MAX_CALIBRATION_STEPS if self.skipped_steps() else 0):
            before = self.skipped_steps()
            self.step(batch)
            if self.skipped_steps() == before:
                return

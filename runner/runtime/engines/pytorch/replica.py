"""One rank's copy of a network, under DistributedDataParallel."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn.parallel import DistributedDataParallel

from runner.inputs.batches import Batch, head
from runner.models.network import Forward, Network
from runner.runtime.devices import Device
from runner.runtime.torch_flags import cudnn_off


class Replica:
    """Wraps a network in DistributedDataParallel, and can suspend its communication to measure scaling."""

    def __init__(self, network: Network, batch: Batch, device: Device) -> None:
        self._network, self._batch, self._device = network, batch, device

    def prepare(self) -> None:
        """Change the module as the ranks need, before the optimizer takes its parameters."""

    def wrap(self, module: Any) -> Forward:
        self._parallel = DistributedDataParallel(
            module,
            device_ids=[self._device.torch] if self._device.is_gpu else None,
            # The search slows every step, so turn it on only for a network that needs it.
            find_unused_parameters=self._has_unused_parameters(),
            gradient_as_bucket_view=True,
        )
        return self._parallel

    @contextlib.contextmanager
    def no_sync(self) -> Iterator[None]:
        """Suspend the gradient all-reduce and buffer broadcast. Every rank must enter, even if it is idle."""
        self._parallel.require_forward_param_sync = False  # Else the first step would broadcast buffers.
        with self._parallel.no_sync():
            yield
        self._parallel.require_forward_param_sync = True

    def accumulating(self) -> contextlib.AbstractContextManager[None]:
        """Keep gradients on this rank. The first backward pass after the block exchanges their sum."""
        return self._parallel.no_sync()

    @property
    def why_not_alone(self) -> str | None:
        """What keeps one rank from stepping while the others are idle, if anything does."""
        layers = self._network.module.modules()
        return "SyncBatchNorm" if any(isinstance(each, torch.nn.SyncBatchNorm) for each in layers) else None

    def _has_unused_parameters(self) -> bool:
        network = self._network
        batch = head(self._batch, network.signature.smallest_batch(2))
        learnable = [parameter for parameter in network.module.parameters() if parameter.requires_grad]
        with cudnn_off():
            loss = network.loss(network.module, batch.inputs, batch.target)
            return any(each is None for each in torch.autograd.grad(loss, learnable, allow_unused=True))

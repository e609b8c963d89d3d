"""One rank's copy of a network, under DistributedDataParallel."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn.parallel import DistributedDataParallel

from runner.data.synthetic import head
from runner.execution.device import Device
from runner.execution.settings import cudnn_off
from runner.inputs import Batch
from runner.models.network import Forward, Network


class Replica:
    def __init__(self, network: Network, batch: Batch, device: Device) -> None:
        self._network, self._batch, self._device = network, batch, device

    def wrap(self, module: Any) -> Forward:
        self._parallel = DistributedDataParallel(
            module,
            device_ids=[self._device.torch] if self._device.is_cuda else None,
            # The search costs time at every step, so only a network that needs it pays.
            find_unused_parameters=self._has_unused_parameters(),
            gradient_as_bucket_view=True,
        )
        return self._parallel

    @contextlib.contextmanager
    def silent(self) -> Iterator[None]:
        """Steps that exchange nothing. Every rank must enter, whether or not it takes any."""
        self._parallel.require_forward_param_sync = False  # Else the first would still broadcast buffers.
        with self._parallel.no_sync():
            yield
        self._parallel.require_forward_param_sync = True

    @property
    def can_be_silent(self) -> bool:
        return not any(isinstance(layer, torch.nn.SyncBatchNorm) for layer in self._network.module.modules())

    def _has_unused_parameters(self) -> bool:
        network, batch = self._network, head(self._batch, 2)
        learnable = [parameter for parameter in network.module.parameters() if parameter.requires_grad]
        with cudnn_off():
            loss = network.loss(network.module, batch.images, batch.target)
            return any(each is None for each in torch.autograd.grad(loss, learnable, allow_unused=True))

"""One rank's shard of a network, under PyTorch's `fully_shard`."""

import contextlib
from collections.abc import Iterator
from typing import Any

import torch.distributed as dist
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard

from runner.models.network import Forward, Network
from runner.runtime.devices import Device
from runner.runtime.engines.pytorch.blocks import blocks


class Shard:
    """Has the methods of `Replica`. Each block's weights are gathered only while that block runs."""

    why_not_alone = "a sharded model"

    def __init__(self, network: Network, device: Device) -> None:
        self._module: Any = network.module
        self._device = device

    def prepare(self) -> None:
        mesh = init_device_mesh(self._device.torch.type, (dist.get_world_size(),))
        # Each call moves one unit to the device and shards it, so the whole model is never there.
        for unit in [*dict.fromkeys(blocks(self._module).values()), self._module]:
            fully_shard(unit, mesh=mesh)

    def wrap(self, module: Any) -> Forward:
        return module

    @contextlib.contextmanager
    def accumulating(self) -> Iterator[None]:
        self._module.set_requires_gradient_sync(False)
        yield
        self._module.set_requires_gradient_sync(True)

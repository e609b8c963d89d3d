"""The ranks that share a run. A run on one device is a group of one, which never communicates."""

import os
import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist

from runner.execution.device import Device
from runner.seats import Seat

Value = TypeVar("Value")
NO_TIMEOUT_S = 7 * 86_400


@dataclass(frozen=True)
class Group:
    seat: Seat = field(default_factory=Seat)
    host_channel: Any = None
    """A gloo group, so that bookkeeping never waits in a GPU's queue."""

    @property
    def size(self) -> int:
        return self.seat.ranks

    def share(self, total: int) -> int:
        """This rank's part of `total`. The first ranks take what does not divide."""
        return len(range(self.seat.rank, total, self.size))

    def gather(self, value: Value) -> list[Value]:
        """Every rank's value, on every rank."""
        values = [value] * self.size
        if self.size > 1:
            dist.all_gather_object(values, value, self.host_channel)
        return values

    def largest(self, value: float) -> float:
        """Over all ranks. It is also a barrier."""
        if self.size == 1:
            return value
        tensor = torch.tensor(value, dtype=torch.float64)
        dist.all_reduce(tensor, dist.ReduceOp.MAX, self.host_channel)
        return tensor.item()

    def now(self) -> float:
        """Rank 0's clock, so that a loop which ends by time ends at the same step on every rank."""
        return self.largest(0.0 if self.seat.rank else time.perf_counter())


def join(seat: Seat, store: dist.Store, device: Device, timeout_s: float | None) -> Group:
    timeout = timedelta(seconds=timeout_s or NO_TIMEOUT_S)
    dist.init_process_group(
        backend(device),
        timeout=timeout,
        world_size=seat.ranks,
        rank=seat.rank,
        store=store,
        device_id=device.torch if device.is_cuda else None,
    )
    return Group(seat, dist.new_group(backend="gloo", timeout=timeout))


def backend(device: Device) -> str:
    return "nccl" if device.is_cuda else "gloo"


def torchrun_store(seat: Seat, repeat: int) -> dist.Store:
    """Returns once every rank is here, so that none touches a card which its host is still waiting for."""
    shared, _, _ = next(dist.rendezvous("env://"))
    # torchrun's store outlives a worker, so each has its own keys in it.
    store = dist.PrefixStore(f"runner/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{repeat}", shared)
    store.set(f"here/{seat.rank}", "1")
    store.wait([f"here/{rank}" for rank in range(seat.ranks)], timedelta(seconds=NO_TIMEOUT_S))
    return store

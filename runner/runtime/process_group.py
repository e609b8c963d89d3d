"""The ranks that share a run. A run on one device is a group of one, which never communicates."""

import os
import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist

from runner.runtime.devices import Device
from runner.spec.rank_info import RankInfo

Value = TypeVar("Value")
NO_TIMEOUT_S = 7 * 86_400


@dataclass(frozen=True)
class RankGroup:
    """This process's rank, and the collective operations that the harness uses to coordinate the ranks."""

    this_rank: RankInfo = field(default_factory=RankInfo)
    gloo_group: Any = None
    """A process group on the CPU, so that these collectives never wait behind work queued on a GPU."""

    @property
    def rank(self) -> int:
        return self.this_rank.rank

    @property
    def size(self) -> int:
        return self.this_rank.ranks

    def share(self, total: int) -> int:
        """Return this rank's share of `total`. The lowest ranks each take one of the remainder."""
        return len(range(self.rank, total, self.size))

    def gather(self, value: Value) -> list[Value]:
        """Return every rank's value, in rank order, on every rank (an all-gather)."""
        values = [value] * self.size
        if self.size > 1:
            dist.all_gather_object(values, value, self.gloo_group)
        return values

    def max_over_ranks(self, value: float) -> float:
        """Return the largest of the ranks' values. This all-reduce also acts as a barrier."""
        if self.size == 1:
            return value
        tensor = torch.tensor(value, dtype=torch.float64)
        dist.all_reduce(tensor, dist.ReduceOp.MAX, self.gloo_group)
        return tensor.item()

    def barrier(self) -> None:
        """Wait until every rank is here."""
        self.max_over_ranks(0)

    def now(self) -> float:
        """Return rank 0's time, so that a loop with a deadline ends at the same step on every rank."""
        return self.max_over_ranks(0.0 if self.rank else time.perf_counter())


def join(this_rank: RankInfo, store: dist.Store, device: Device, timeout_s: float | None) -> RankGroup:
    timeout = timedelta(seconds=timeout_s or NO_TIMEOUT_S)
    dist.init_process_group(
        device.collective_backend,
        timeout=timeout,
        world_size=this_rank.ranks,
        rank=this_rank.rank,
        store=store,
        device_id=device.torch if device.is_gpu else None,
    )
    return RankGroup(this_rank, dist.new_group(backend="gloo", timeout=timeout))


def torchrun_store(this_rank: RankInfo, repeat: int) -> dist.Store:
    """Return a store for this repeat under torchrun, once every rank has arrived.

    Waiting keeps any rank from using a GPU while its host is still waiting for the lock on it.
    """
    shared, _, _ = next(dist.rendezvous("env://"))
    # torchrun's store outlives the workers, so each restart and repeat gets its own key prefix.
    store = dist.PrefixStore(f"runner/{os.environ.get('TORCHELASTIC_RESTART_COUNT')}/{repeat}", shared)
    store.set(f"here/{this_rank.rank}", "1")
    store.wait([f"here/{rank}" for rank in range(this_rank.ranks)], timedelta(seconds=NO_TIMEOUT_S))
    return store

"""A rank's place in a distributed run."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Seat:
    rank: int = 0
    ranks: int = 1
    local_rank: int = 0
    local_ranks: int = 1
    """Those on this host."""


def from_torchrun() -> Seat | None:
    """This process's seat, if torchrun started it as one of several."""
    if "TORCHELASTIC_RUN_ID" not in os.environ or os.environ.get("WORLD_SIZE", "1") == "1":
        return None
    return Seat(*(int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")))


def local_ranks(ranks: int) -> int:
    """How many of a run's ranks are on this host."""
    return seat.local_ranks if (seat := from_torchrun()) else ranks

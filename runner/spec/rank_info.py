"""A rank's place in a distributed run."""

import os
from dataclasses import dataclass

RANKS_ON_ANY_HOST, RANKS_PER_CPU = 16, 2


@dataclass(frozen=True)
class RankInfo:
    """A process's rank and the number of ranks, both across all hosts and on its own host."""

    rank: int = 0
    ranks: int = 1
    local_rank: int = 0
    local_ranks: int = 1
    """The number of ranks on this host."""


def from_torchrun() -> RankInfo | None:
    """Return this process's rank if torchrun started it as one of several, or else None."""
    if "TORCHELASTIC_RUN_ID" not in os.environ or os.environ.get("WORLD_SIZE", "1") == "1":
        return None
    return RankInfo(
        *(int(os.environ[name]) for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE"))
    )


def local_ranks(ranks: int) -> int:
    """Return how many of a run's ranks are on this host."""
    return this_rank.local_ranks if (this_rank := from_torchrun()) else ranks


def why_too_many(ranks: int, key: str = "world_size") -> str | None:
    """Return an error if this host could not run so many ranks, unless torchrun has started them already."""
    limit = max(RANKS_ON_ANY_HOST, RANKS_PER_CPU * len(os.sched_getaffinity(0)))
    if ranks <= limit or from_torchrun():
        return None
    return f"{key}={ranks} is past the limit of {limit} ranks for this host's CPUs. Lower it."

"""Start a run's ranks on this host, and if the run fails, find which rank caused it.

This uses the launcher behind torch.multiprocessing.spawn, and not torchrun's agent, which would also look
up the host's name in the DNS and listen on every interface.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch.distributed as dist
from torch.multiprocessing.spawn import ProcessExitedException, start_processes

from runner import scratch
from runner.errors import Unsupported
from runner.runtime.hardware.host import oom_kills
from runner.spec.rank_info import RankInfo, why_too_many
from runner.workers.exit_status import ending_from_exit_code
from runner.workers.messages import Ending


def launch(ranks: int, body: Callable[[RankInfo, dist.Store], Ending]) -> Ending:
    """Run `body` in a forked process for each rank. The caller must not have initialised CUDA."""
    if reason := why_too_many(ranks):  # For a cluster, the submitting host could not tell.
        raise Unsupported(reason)
    for name in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        os.environ.setdefault(name, "lo")
    faults: multiprocessing.SimpleQueue[tuple[int, Ending]] = multiprocessing.SimpleQueue()
    kills_before = oom_kills()

    def main(rank: int, folder: Path) -> None:
        ending = body(RankInfo(rank, ranks, rank, ranks), dist.FileStore(f"{folder}/store", ranks))
        if ending.status != "ok":
            faults.put((rank, ending))
        os._exit(ending.status != "ok")  # Tearing down a group waits for peers that may be dead.

    with scratch.folder() as folder:
        running = start_processes(main, (folder,), ranks, join=False, start_method="fork")
        try:
            while not running.join():
                pass
        except ProcessExitedException as error:
            reported = dict(iter(lambda: None if faults.empty() else faults.get(), None))
            # Look first for a rank that crashed without reporting. The others report only a lost connection.
            for rank, process in enumerate(running.processes):
                not_at_fault = process.exitcode in (0, -signal.SIGTERM) and rank != error.error_index
                if rank not in reported and not not_at_fault:
                    return ending_from_exit_code(process.exitcode, f"rank {rank}", oom_kills() > kills_before)
            rank, first = next(iter(reported.items()))
            if first.status == "oom":
                return Ending.out_of_memory(f"Rank {rank}: {first.cause}")
            return first if first.refused else replace(first, error=f"Rank {rank}: {first.error}")
    return Ending("ok")

"""Start a run's ranks on this host, and find which of them ended it.

This is the launcher behind torch.multiprocessing.spawn. torchrun's agent would also look up the host's
name in the DNS and listen on every interface.
"""

import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable
from dataclasses import replace

import torch.distributed as dist
from torch.multiprocessing.spawn import ProcessExitedException, start_processes

from runner.deaths import death, oom_kills
from runner.messages import Ending
from runner.seats import Seat


def launch(ranks: int, body: Callable[[Seat, dist.Store], Ending]) -> Ending:
    """The caller must not have touched CUDA, since the ranks are forked from it."""
    for name in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        os.environ.setdefault(name, "lo")
    faults: multiprocessing.SimpleQueue[tuple[int, Ending]] = multiprocessing.SimpleQueue()
    kills_before = oom_kills()

    def main(rank: int, folder: str) -> None:
        ending = body(Seat(rank, ranks, rank, ranks), dist.FileStore(f"{folder}/store", ranks))
        if ending.status != "ok":
            faults.put((rank, ending))
        os._exit(ending.status != "ok")  # Tearing down a group waits for peers that may be dead.

    with tempfile.TemporaryDirectory(prefix="runner-ranks-") as folder:
        running = start_processes(main, (folder,), ranks, join=False, start_method="fork")
        try:
            while not running.join():
                pass
        except ProcessExitedException as error:
            reported = dict(iter(lambda: None if faults.empty() else faults.get(), None))
            # The survivors of a crash report only that it closed their connection.
            for rank, process in enumerate(running.processes):
                bystander = process.exitcode in (0, -signal.SIGTERM) and rank != error.error_index
                if rank not in reported and not bystander:
                    return death(process.exitcode, f"rank {rank}", oom_kills() > kills_before)
            rank, first = next(iter(reported.items()))
            return first if first.refused else replace(first, error=f"Rank {rank}: {first.error}")
    return Ending("ok")

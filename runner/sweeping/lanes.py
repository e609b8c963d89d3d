"""A sweep's jobs on this host: in turn, or one to each GPU of `gpu_pool`."""

import contextlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from runner.errors import InputError
from runner.hardware.host import thread_share
from runner.plan import Job
from runner.recorder import Recorder
from runner.report.progress import ProgressLine
from runner.result import Sweep
from runner.station import Station


def check(job: Job, station: Station) -> None:
    if not (pool := job.spec.gpu_pool):
        return
    gpus = station.gpus(job)
    if max(pool) >= len(gpus):
        raise InputError(f"gpu_pool has GPU {max(pool)}, but {len(gpus)} are visible, counting from 0.")
    if len(names := sorted({gpus[index]["name"] for index in pool})) > 1:
        raise InputError(
            f"gpu_pool mixes {' and '.join(names)}, so its jobs could not be compared. List one kind."
        )


def run(
    jobs: list[Job],
    sweep: Sweep,
    first: Station,
    recorder: Recorder,
    line: ProgressLine,
    interrupted: Callable[[], bool],
) -> None:
    queue, pool = deque(jobs), (jobs[0].spec.gpu_pool or ())[: len(jobs)]

    def work(station: Station, gpu: int | None) -> None:
        while not recorder.stopped():
            try:
                job = queue.popleft()
            except IndexError:
                return
            job = job if gpu is None else _on(job, gpu)
            recorder.record(job, *station.measure(job, sweep, recorder.label(job) + recorder.time_left()))

    def lane(station: Station, gpu: int) -> None:
        with station:  # A card that has run out of jobs is free for others at once.
            try:
                work(station, gpu)
            finally:
                queue.clear()

    if not pool:
        return work(first, None)
    stations = [first, *(Station(jobs, interrupted, line) for _ in pool[1:])]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(pool)) as threads:
        for station in stations:
            stack.enter_context(station).launcher.start(jobs[0].environ)
        for station in stations:  # No card is timed while another's server is still importing.
            station.launcher.wait_until_ready()
        list(threads.map(lane, stations, pool))
    return None


def _on(job: Job, gpu: int) -> Job:
    assert job.spec.gpu_pool
    threads = thread_share(len(job.spec.gpu_pool)) if job.spec.threads == "auto" else job.spec.threads
    spec = job.spec.model_copy(update={"gpu": gpu, "threads": threads})
    return replace(job, spec=spec, command=f"{job.command} gpu={gpu} threads={threads}")

"""Run a sweep's jobs on this host: one after another, or one at a time on each GPU of `gpu_pool`."""

import contextlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.progress import ProgressLine
from runner.result import Sweep
from runner.runtime.hardware.host import thread_share
from runner.workflows.executor import Executor
from runner.workflows.measurement import Measurement
from runner.workflows.recorder import Recorder


def check(job: Job, executor: Executor) -> None:
    if not (pool := job.spec.gpu_pool):
        return
    gpus = executor.gpus(job)
    if max(pool) >= len(gpus):
        raise InputError(f"gpu_pool has GPU {max(pool)}, but {len(gpus)} are visible, counting from 0.")
    if len(names := sorted({gpus[index]["name"] for index in pool})) > 1:
        raise InputError(
            f"gpu_pool mixes {' and '.join(names)}, so its jobs could not be compared. List one kind."
        )


def run(
    jobs: list[Job],
    sweep: Sweep,
    first: Executor,
    recorder: Recorder,
    line: ProgressLine,
    interrupted: Callable[[], bool],
) -> None:
    queue, pool = deque(jobs), (jobs[0].spec.gpu_pool or ())[: len(jobs)]

    def run_queued_jobs(executor: Executor, gpu: int) -> None:
        while not recorder.stopped():
            try:
                job = queue.popleft()
            except IndexError:
                return
            job = _assign_gpu(job, gpu)
            recorder.record(job, *executor.measure(job, sweep, recorder.label(job) + recorder.time_left()))

    def run_on_gpu(executor: Executor, gpu: int) -> None:
        with executor:  # Unlock this GPU as soon as there are no more jobs for it.
            try:
                run_queued_jobs(executor, gpu)
            finally:
                queue.clear()

    if not pool:
        return _run_in_turn(jobs, sweep, first, recorder)
    executors = [first, *(Executor(jobs, interrupted, line) for _ in pool[1:])]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(pool)) as threads:
        for executor in executors:
            stack.enter_context(executor).launcher.start(jobs[0].environ)
        for executor in executors:  # Time nothing until every fork server has finished importing.
            executor.launcher.wait_until_ready()
        list(threads.map(run_on_gpu, executors, pool))
    return None


def _run_in_turn(jobs: list[Job], sweep: Sweep, executor: Executor, recorder: Recorder) -> None:
    """Go round the jobs, one of its `repeats` for each, so that drift affects them all alike."""
    queue = deque(Measurement(job, sweep) for job in jobs)
    while queue and not recorder.stopped():
        measurement = queue.popleft()
        if not measurement.is_complete:
            executor.repeat(measurement, recorder.label(measurement.job) + recorder.time_left())
        if measurement.is_complete:
            recorder.record(measurement.job, *measurement.result())
        else:
            queue.append(measurement)
    for measurement in queue:
        if measurement.reports:
            recorder.record(measurement.job, *measurement.result())


def _assign_gpu(job: Job, gpu: int) -> Job:
    assert job.spec.gpu_pool
    threads = thread_share(len(job.spec.gpu_pool)) if job.spec.threads == "auto" else job.spec.threads
    spec = job.spec.model_copy(update={"gpu": gpu, "threads": threads})
    return replace(job, spec=spec, command=f"{job.command} gpu={gpu} threads={threads}")

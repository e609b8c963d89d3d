"""The entry point of a worker process: receive one task, run it, and report how it ended."""

import contextlib
import faulthandler
import importlib
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from torch.distributed import Store

from runner import benchmarks, models
from runner.benchmarks.harness import fit_check
from runner.benchmarks.harness.block_timer import BlockTimer, block_timers, refill
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import gc_frozen
from runner.errors import InputError, ScriptFailed, Unsupported
from runner.refs.imports import Checkout
from runner.result import Section
from runner.runtime import checked_out, settings
from runner.runtime import devices as devices
from runner.runtime import process_group as groups
from runner.runtime.devices import availability
from runner.runtime.engines.pytorch import optimizers
from runner.runtime.hardware import host, pinning
from runner.runtime.hardware.contention import ContentionMeter
from runner.runtime.hardware.kernel_time import KernelTimeMeter
from runner.spec import extras, rank_info
from runner.spec.rank_info import RankInfo
from runner.spec.run import RunSpec, no_gpu
from runner.spec.script import ScriptRunSpec
from runner.workers.child import ranks
from runner.workers.child.failures import ending_of
from runner.workers.child.log import WorkerLog
from runner.workers.child.proving import ProvingConnection
from runner.workers.messages import (
    REFILL,
    RELEASE,
    Block,
    CheckSpecs,
    Ending,
    ListGpus,
    Measure,
    Progress,
    Reply,
    Score,
    TimeBlocks,
    WorkerTask,
    secrets_of,
)

Send = Callable[[Section | Progress], None]
SINGLE_RANK = RankInfo()


def prepare_for_forking() -> None:
    """Do once, in the fork server, what every worker would otherwise do for itself."""
    importlib.import_module("scipy.special")
    host.remember_versions()


def main(events: Connection) -> None:
    task, checkout = events.recv()
    log = _prepare_process(task) if isinstance(task, Measure | TimeBlocks) else None
    ending = _run_and_catch(partial(_in_checkout, task, checkout, events), logged=bool(log))
    if log and (lost := log.warnings()).warnings:
        events.send(lost)
    events.send(ending)


def _in_checkout(task: WorkerTask, checkout: Checkout | None, events: Connection) -> Ending | None:
    if not checkout or isinstance(task, ListGpus):
        return _dispatch(task, events)
    checked_out.enter(checkout)
    if isinstance(task, CheckSpecs):
        return _dispatch(
            CheckSpecs([checked_out.with_its_files(each, checkout) for each in task.specs]), events
        )
    task = replace(task, spec=checked_out.with_its_files(task.spec, checkout))
    is_script = isinstance(task.spec, ScriptRunSpec)  # Its own process gives the proof.
    return _dispatch(task, events if is_script else ProvingConnection(events, task.spec, checkout))


def _dispatch(task: WorkerTask, events: Connection) -> Ending | None:
    if isinstance(task, ListGpus):
        events.send(Section(tables={"gpus": availability.visible_gpus()}))
    elif isinstance(task, CheckSpecs):
        _check(task)
    elif isinstance(task.spec, ScriptRunSpec):
        _run_script(task, events)
    elif isinstance(task, TimeBlocks):
        _time_blocks(task, events)
    elif this_rank := rank_info.from_torchrun():
        measure(task, events.send, this_rank, groups.torchrun_store(this_rank, task.repeat))
    elif task.spec.ranks > 1:
        return ranks.launch(task.spec.ranks, partial(_as_rank, task, events))
    else:
        measure(task, events.send)
    return None


def _run_script(task: Measure | TimeBlocks, events: Connection) -> None:
    from runner.workers.child import scripts  # It imports the compiler, which other runs need not wait for.

    if isinstance(task, TimeBlocks):
        scripts.time_blocks(task, events)
    else:
        scripts.measure(task, events.send)


def _as_rank(task: Measure, events: Connection, this_rank: RankInfo, store: Store) -> Ending:
    send: Send = events.send if this_rank.rank == 0 else lambda event: None
    return _run_and_catch(partial(measure, task, send, this_rank, store), logged=True)


def _run_and_catch(work: Callable[[], Ending | None], logged: bool) -> Ending:
    try:
        return work() or Ending("ok")
    except BaseException as error:
        ending = ending_of(error)
        if logged and not (ending.refused or isinstance(error, ScriptFailed)):
            traceback.print_exc()
        return ending
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


def _check(task: CheckSpecs) -> None:
    """Raise InputError for a bad spec. Create no CUDA context, since another run may be timing the GPU."""
    for spec in task.specs:
        if spec.gpu_pool and not availability.usable_gpus():
            raise InputError(no_gpu(spec.gpu_pool, availability.why_no_gpu()))
        with contextlib.suppress(Unsupported):  # The job will be skipped, with this reason.
            availability.chosen_gpus(spec, spec.ranks)
        models.check(spec.model)
        if spec.trains:
            optimizers.find(spec.model.optimizer.name)


def measure(task: Measure, send: Send, this_rank: RankInfo = SINGLE_RANK, store: Store | None = None) -> None:
    """Run the benchmark and send each section. With several ranks, `store` is their rendezvous store."""
    send(Section(environment=host.describe()))
    context = replace(_context(task.spec, task.folder, send, this_rank, store), attempt=task.attempt)
    if phase := task.attempt.only_warm_up:
        send(fit_check.run(context, phase))
    else:
        for section in benchmarks.module(task.spec.benchmark.kind).run(context):
            send(section)
    context.group.barrier()  # No rank leaves while another may still need it.


def _time_blocks(task: TimeBlocks, events: Connection) -> None:
    section = Section()
    if not task.only:  # A ranking keeps nothing of its many workers but their times.
        events.send(Section(environment=host.describe()))
    context = _context(task.spec, task.folder, events.send, SINGLE_RANK, None)
    context.fp32_scores.update(task.fp32_scores)
    with block_timers(context, section, task.trial, task.only) as timers, gc_frozen():
        if task.trial:
            events.send(section)
        step_seconds = max(timer.step_s for timer in timers.values())
        events.send(
            replace(_memory_reply(context.device), step_seconds=step_seconds, fp32_scores=context.fp32_scores)
        )
        while request := events.recv():
            if request == RELEASE:
                context.device.release_memory()
            elif request == REFILL:
                refill(context, timers.values())
            elif isinstance(request, Score):
                for timer in timers.values():
                    timer.timed.score(timer.phase, request.images)
            is_block = isinstance(request, Block)
            events.send(
                _block_reply(timers[request.metric.partition("/")[0]], request)
                if is_block
                else _memory_reply(context.device)
            )
    events.send(section)


def _block_reply(timer: BlockTimer, request: Block) -> Reply:
    kernel, meter, began = KernelTimeMeter(), ContentionMeter(), time.perf_counter()
    seconds = timer.block(request.at_least_s)
    share, samples = meter.read().share_of(time.perf_counter() - began), timer.last_samples
    return Reply(
        seconds,
        contended_share=share,
        kernel_share=kernel.share(),
        step_seconds=timer.step_s,
        steps=len(samples.seconds),
        wait_share=sum(samples.wait_seconds) / samples.total_seconds,
        requests=timer.timed.requests(samples),
        other_seconds=timer.last_others,
    )


def _memory_reply(device: devices.Device) -> Reply:
    memory = device.card_memory()
    return Reply(0.0, memory.uuid, memory.free_bytes, memory.reserved_bytes) if memory else Reply()


def _context(spec: RunSpec, folder: Path, send: Send, this_rank: RankInfo, store: Store | None) -> Context:
    extras.check(spec)  # A cluster's node may lack what the submitting host has.
    device = devices.select(spec, this_rank.local_rank, this_rank.local_ranks)
    in_force = settings.apply(spec, device, this_rank.local_ranks)
    description, card = device.describe(spec)
    in_force.add(description)
    if spec.python:
        in_force.environment["python"] = sys.executable
    if spec.memory_limit_gb and not getattr(spec.benchmark, "predict", False):
        device.limit_memory(1000 * spec.memory_limit_gb / (1 if device.is_gpu else this_rank.local_ranks))
        in_force.environment["memory_limit_gb"] = spec.memory_limit_gb
    group = groups.RankGroup()
    if store is not None:
        send(Progress("waiting for the other ranks", 0, None))
    if store is not None and spec.instances > 1:
        cpus = pinning.pin(this_rank.rank, this_rank.ranks, in_force.environment["threads"])
        # Instances exchange no tensors, and NCCL would refuse two on one GPU.
        group = groups.join(this_rank, store, devices.CpuDevice(), spec.timeout_s)
        in_force.environment |= {"instances": group.size, "instance_cpus": group.gather(cpus)}
    elif store is not None:
        group = groups.join(this_rank, store, device, spec.timeout_s)
        in_force.environment |= {"world_size": group.size, "backend": device.collective_backend}
    send(in_force)
    return Context(spec, device, folder, lambda *state: send(Progress(*state)), card, group)


def _prepare_process(task: Measure | TimeBlocks) -> WorkerLog:
    log = WorkerLog(task.folder, secrets_of(task, os.environ))
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # The OOM killer should pick this process.
    return log

"""The child that measures."""

import contextlib
import faulthandler
import importlib
import os
import signal
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import torch
from torch.distributed import Store

from runner import models, seats
from runner.benchmarks.context import Context
from runner.benchmarks.phase import undisturbed
from runner.benchmarks.standing import refill, standing
from runner.errors import InputError, Unsupported, first_line
from runner.execution import availability, ranks, settings
from runner.execution import device as devices
from runner.execution import group as groups
from runner.execution.failures import ending_of
from runner.hardware import host
from runner.hardware.gpu import Card
from runner.hardware.monitor import NVML_REMEDY
from runner.messages import LOG, REFILL, RELEASE, Check, Ending, Measure, Progress, Reply, Stand, Survey
from runner.result import Caution, Section
from runner.seats import Seat
from runner.spec.run import RunSpec, no_gpu

Send = Callable[[Section | Progress], None]
ALONE = Seat()


def main(events: Connection) -> None:
    order = events.recv()
    if isinstance(order, Measure | Stand):
        _prepare_process(order.folder)
    events.send(_attempt(partial(_obey, order, events), logged=isinstance(order, Measure | Stand)))


def _obey(order: Measure | Stand | Check | Survey, events: Connection) -> Ending | None:
    if isinstance(order, Survey):
        events.send(Section(tables={"gpus": availability.visible_gpus()}))
    elif isinstance(order, Check):
        _check(order)
    elif isinstance(order, Stand):
        _stand(order, events)
    elif seat := seats.from_torchrun():
        measure(order, events.send, seat, groups.torchrun_store(seat, order.repeat))
    elif order.spec.ranks > 1:
        return ranks.launch(order.spec.ranks, partial(_as_rank, order, events))
    else:
        measure(order, events.send)
    return None


def _as_rank(order: Measure, events: Connection, seat: Seat, store: Store) -> Ending:
    send: Send = events.send if seat.rank == 0 else lambda event: None
    return _attempt(partial(measure, order, send, seat, store), logged=True)


def _attempt(work: Callable[[], Ending | None], logged: bool) -> Ending:
    try:
        return work() or Ending("ok")
    except BaseException as error:
        ending = ending_of(error)
        if logged and not ending.refused:
            traceback.print_exc()
        return ending
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


def _check(order: Check) -> None:
    """It makes no CUDA context, since another run may be timing the card."""
    for spec in order.specs:
        if spec.gpu_pool and not availability.usable_gpus():
            raise InputError(no_gpu(spec.gpu_pool, availability.why_no_gpu()))
        with contextlib.suppress(Unsupported):  # The job will be skipped, with this reason.
            availability.chosen_gpus(spec, spec.ranks)
        models.check(spec.model)


def measure(order: Measure, send: Send, seat: Seat = ALONE, store: Store | None = None) -> None:
    """`store` is where the ranks meet, if there are several."""
    context = replace(_context(order.spec, order.folder, send, seat, store), attempt=order.attempt)
    for section in importlib.import_module(f"runner.benchmarks.{order.spec.benchmark.kind}").run(context):
        send(section)
    context.group.largest(0)  # No rank leaves while another may still need it.


def _stand(order: Stand, events: Connection) -> None:
    section = Section()
    context = _context(order.spec, order.folder, events.send, ALONE, None)
    with standing(context, section, order.trial) as cases, undisturbed():
        if order.trial:
            events.send(section)
        events.send(_memory(context.device))
        while request := events.recv():
            if request == RELEASE:
                context.device.release_memory()
            elif request == REFILL:
                refill(context, cases.values())
            events.send(Reply(cases[request].block()) if request in cases else _memory(context.device))
    events.send(section)


def _memory(device: devices.Device) -> Reply:
    if not device.is_cuda:
        return Reply()
    return Reply(
        gpu=str(torch.cuda.get_device_properties(device.torch).uuid),
        free_bytes=torch.cuda.mem_get_info(device.torch)[0],
        reserved_bytes=torch.cuda.memory_reserved(device.torch),
    )


def _context(spec: RunSpec, folder: Path, send: Send, seat: Seat, store: Store | None) -> Context:
    send(Section(environment=host.describe()))
    device = devices.select(spec, seat.local_rank, seat.local_ranks)
    in_force = settings.apply(spec, device, seat.local_ranks)
    card = _describe_gpu(device, in_force) if device.is_cuda else None
    if not device.is_cuda:
        in_force.warnings += availability.unusable_gpu_warnings(spec)
    group = groups.Group()
    if store is not None:
        send(Progress("waiting for the other ranks", 0, None))
        group = groups.join(seat, store, device, spec.timeout_s)
        in_force.environment |= {"world_size": group.size, "backend": groups.backend(device)}
    send(in_force)
    return Context(spec, device, folder, lambda *state: send(Progress(*state)), card, group)


def _prepare_process(folder: Path) -> None:
    with (folder / LOG).open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1)
    os.environ["TORCH_FORCE_WEIGHTS_ONLY_LOAD"] = "1"  # torch.hub would unpickle a download.
    os.environ.pop("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", None)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # If memory runs out, this process goes first.


def _describe_gpu(device: devices.Device, section: Section) -> Card | None:
    properties = torch.cuda.get_device_properties(device.torch)
    torch.zeros(1, device=device.torch)  # Make our context, so that NVML counts us among the card's users.
    section.environment["gpu"] = record = {
        "name": properties.name,
        "uuid": str(properties.uuid),
        "capability": f"{properties.major}.{properties.minor}",
        "multiprocessors": properties.multi_processor_count,
        "memory_gb": round(properties.total_memory / 1e9, 1),
        "cuda": torch.version.cuda,
        "cudnn": torch.backends.cudnn.version(),
    }
    try:
        card = Card(str(properties.uuid))
    except Exception as error:  # Not all of pynvml's errors are an NVMLError.
        message = (
            f"NVML cannot read this GPU ({first_line(error)}), "
            "so its ECC mode, clocks and energy are not recorded."
        )
        section.warnings.append(Caution("no_nvml", message, NVML_REMEDY))
        return None
    record.update(card.describe())
    return card

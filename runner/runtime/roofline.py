"""Measure a device's roofline ceilings: its peak arithmetic rate and its peak memory bandwidth."""

import hashlib
import json
import math
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import torch
from pydantic import TypeAdapter
from torch.nn import functional

from runner.result import Row, store
from runner.runtime.cost import Cost
from runner.runtime.devices import Device
from runner.runtime.hardware.contention import ContentionMeter
from runner.runtime.measure import measure, repeated, time_once
from runner.runtime.settings import HALF_TYPES
from runner.runtime.torch_flags import tf32_allowed
from runner.spec.run import Roofline

T = TypeVar("T")
TRIES = 2
TRIAL_S = 0.3
LARGE_ENOUGH_S = 0.02
"""A trial's size stops growing once one call takes this long."""
ARRAY_CACHE_MULTIPLE = 4
"""Each array of the bandwidth trial is this many times the largest cache."""


@dataclass(frozen=True)
class Ceilings:
    """A device's measured peak GFLOP/s at one precision, and its peak memory bandwidth."""

    precision: str
    gflop_per_s: float
    gb_per_s: float
    reached_by: str
    """The trial that reached `gflop_per_s`."""
    measured: str
    """The date of the measurement."""
    contended: bool = False
    """Whether other work took the CPU at every try, so that they are too low to judge a row by."""

    def columns(self, direction: str, cost: Cost, seconds: float) -> Row:
        """Return a row's roofline columns: its cost, its achieved rates and its share of the ceiling."""
        compute_s, memory_s = cost.flops / 1e9 / self.gflop_per_s, cost.bytes / 1e9 / self.gb_per_s
        has_work = seconds > 0 and cost.bytes > 0
        is_counted = has_work and not cost.uncounted
        is_judged = is_counted and not self.contended
        columns = {
            "flops": cost.flops,
            "macs": cost.macs,
            "bytes": cost.bytes,
            "gflop_per_s": cost.flops / seconds / 1e9 if is_counted else None,
            "gb_per_s": cost.bytes / seconds / 1e9 if has_work else None,
            "roof_share": max(compute_s, memory_s) / seconds if is_judged else None,
            "bound": ("compute" if compute_s > memory_s else "memory") if is_judged else None,
        }
        return {f"{direction}_{name}": value for name, value in columns.items()}


def ceilings(
    device: Device, precision: str, settings: Roofline, say: Callable[[str], object] = lambda note: None
) -> Ceilings:
    """Return the device's ceilings from the cache on disk, or measure and cache them.

    `say` is given a note if the cache is damaged or cannot be written.
    """
    identity = device.identity() | {"precision": precision, "torch": torch.__version__, "uncontended": True}
    path = settings.cache / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]}.json"
    if not settings.refresh and os.path.isfile(path):  # noqa: PTH113  Path.is_file may raise PermissionError.
        if cached := _read(path):
            return cached
        say(f"The roofline cache {path} was damaged, so the ceilings were measured again.")
    with tf32_allowed(precision == "tf32"), torch.no_grad():
        dtype = HALF_TYPES.get(precision, torch.float32)
        (rate, trial), busy = _on_a_quiet_cpu(lambda: max(_compute_trials(device, dtype)), device)
        bandwidth, busy_later = _on_a_quiet_cpu(lambda: _bandwidth(device), device)
    found = Ceilings(
        precision, rate / 1e9, bandwidth / 1e9, trial, f"{datetime.now(UTC):%Y-%m-%d}", busy or busy_later
    )
    if found.contended:
        say(
            "Other work took the CPU while the ceilings were measured, so they are too low. "
            "They are not cached, and nothing is judged against them."
        )
        return found
    try:
        store.write(path, json.dumps({"for": identity, "ceilings": asdict(found)}, indent=1) + "\n")
    except OSError as error:
        say(
            f"The roofline could not be cached in {settings.cache} ({error.strerror}), so every run measures "
            "it again. Set roofline.cache to a folder that can be written."
        )
    return found


def _on_a_quiet_cpu(trials: Callable[[], T], device: Device) -> tuple[T, bool]:
    """Run the trials until no other work disturbs them. Return what they found, and whether some did."""
    for _ in range(TRIES):
        meter = ContentionMeter()
        found = trials()
        if not (contended := meter.read().is_notable and not device.is_gpu):
            break
    return found, contended


def _read(path: Path) -> Ceilings | None:
    try:
        found = TypeAdapter(Ceilings).validate_python(json.loads(path.read_bytes())["ceilings"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    return found if all(0 < rate < math.inf for rate in (found.gflop_per_s, found.gb_per_s)) else None


def _best_seconds(work: Callable[[], object], device: Device) -> float:
    time_once(work, device.latency_clock())
    return min(measure(repeated(lambda _: work(), None, 1), device.clock(), TRIAL_S).seconds)


def _compute_trials(device: Device, dtype: torch.dtype) -> Iterator[tuple[float, str]]:
    """Yield the FLOP/s that each trial reached, with the trial's description."""

    def random(*shape: int) -> torch.Tensor:
        return torch.randn(shape, device=device.torch, dtype=dtype)

    for size in device.ceiling_trials.matrix_sizes:
        left, right, product = random(size, size), random(size, size), random(size, size)
        seconds = _best_seconds(lambda: torch.mm(left, right, out=product), device)  # noqa: B023
        yield 2 * size**3 / seconds, f"matrix product of {size}"
        if seconds > LARGE_ENOUGH_S:
            break
    if not device.ceiling_trials.convolutions:
        return
    weight = random(128, 128, 3, 3).contiguous(memory_format=torch.channels_last)
    for batch, side in ((1, 14), (1, 56), (4, 56), (16, 56), (64, 56)):
        images = random(batch, 128, side, side).contiguous(memory_format=torch.channels_last)
        seconds = _best_seconds(lambda: functional.conv2d(images, weight), device)  # noqa: B023
        yield 2 * batch * (side - 2) ** 2 * weight.numel() / seconds, f"3x3 convolution at batch {batch}"
        if seconds > LARGE_ENOUGH_S:
            break


def _bandwidth(device: Device) -> float:
    """Return the highest bytes/s of several read and write patterns, on arrays far larger than any cache."""
    count = max(ARRAY_CACHE_MULTIPLE * device.cache_bytes(), 2**27) // 4
    first, second = (torch.ones(count, device=device.torch) for _ in range(2))
    patterns: list[tuple[int, Callable[[], object]]] = [
        (1, first.sum),
        (2, lambda: second.copy_(first)),
        (2, first.neg_),
        (3, lambda: second.add_(first)),
    ]
    return max(arrays * first.nbytes / _best_seconds(work, device) for arrays, work in patterns)

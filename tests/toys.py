"""Small models with known behaviour, for `model=custom model.target=tests.toys.NAME`."""

import ctypes
import fcntl
import mmap
import os
import subprocess
import sys
import time
from pathlib import Path

import torch
from torch import nn

from runner.runtime.clocks import HostClock
from runner.runtime.devices import CpuDevice, CudaDevice
from runner.runtime.hardware.contention import Contention, ContentionMeter
from tests.fakes import Time

_planted_time = Time(tick=1e-7)


def plant_clock():
    """From now on this worker times its steps on a clock that only the model moves, whatever the load."""
    assert "pytest" not in sys.modules, "it cannot be undone, so it is for workers alone"
    for device in (CpuDevice, CudaDevice):
        device.clock = device.latency_clock = lambda self: HostClock(now=_planted_time)
    ContentionMeter.read = lambda self, other_ranks_s=0.0: Contention(1.0, 0.0, 0.0)


def take(seconds):
    """Exactly so long on the planted clock, and at least so long on the real one."""
    time.sleep(seconds)
    _planted_time.spend(seconds)


def fault_pages(seconds):
    """The same, but the time is spent in the kernel."""
    until = time.perf_counter() + seconds
    while time.perf_counter() < until:
        mmap.mmap(-1, 2**22, flags=mmap.MAP_PRIVATE | mmap.MAP_POPULATE).close()
    _planted_time.spend(seconds)


def tiny(classes=4, norm=False):
    return nn.Sequential(
        nn.Conv2d(3, 4, 3),
        *([nn.BatchNorm2d(4)] if norm else []),
        nn.ReLU(inplace=True),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(4, classes),
    )


class Faulty(nn.Module):
    """Goes wrong in the way asked, from its third forward pass on."""

    def __init__(self, fault="none", marker=None, in_eval=False):
        super().__init__()
        self.inner, self.fault, self.marker, self.in_eval, self.calls = tiny(), fault, marker, in_eval, 0

    def forward(self, x):
        self.calls += 1
        fault = self.fault if self.calls > 2 and self.training != self.in_eval else "none"
        if fault == "raise":
            raise RuntimeError("planted failure")
        if fault == "segfault":
            ctypes.string_at(0)
        if fault == "exit":
            os._exit(3)
        if fault == "oom":
            torch.empty(2**60, dtype=torch.uint8)
        if fault == "hang":
            child = subprocess.Popen(["sleep", "3600"])
            if self.marker:
                draft = Path(f"{self.marker}.{os.getpid()}")  # Several ranks may be writing it.
                draft.write_text(f"{os.getpid()} {child.pid}")
                draft.replace(self.marker)
            time.sleep(3600)
        return self.inner(x) * {"poison": float("nan"), "overflow": 1e30}.get(fault, 1.0)


class Brightest(nn.Module):
    """Says which channel is brightest, and forgets that as soon as it is trained."""

    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(3))
        self.register_buffer("sign", torch.ones(()))

    def forward(self, x):
        if self.training:
            self.sign.fill_(-1)
        return x.mean((2, 3)) * self.scale * self.sign.clone()


def slow_brightest():
    """A pass takes a second on the planted clock and no real time, so a block of steps is one step."""
    plant_clock()
    module = Brightest()
    module.register_forward_pre_hook(lambda *_: _planted_time.spend(1))
    return module


def features():
    return nn.Conv2d(3, 2, 3)


class Sleepy(nn.Module):
    """Takes as long as asked, and writes down when it ran."""

    def __init__(self, seconds, diary=os.devnull):
        super().__init__()
        self.inner, self.seconds, self.diary = tiny(), seconds, Path(diary)
        plant_clock()

    def forward(self, x):
        began = time.monotonic()
        take(self.seconds)
        with self.diary.open("a") as file:
            print(os.getpid(), began, time.monotonic(), file=file)
        return self.inner(x)


def slow_at_first(seconds, folder):
    """Takes 0.1 s in its first process, as if the machine were slow just then."""
    marker = Path(folder) / f"ran-{seconds}"
    module = Sleepy(seconds if marker.exists() else 0.1)
    marker.touch()
    return module


def alone(lock):
    """Runs out of memory if another process holds one too."""
    module = Sleepy(0.02)
    module.room = os.open(lock, os.O_CREAT)
    try:
        fcntl.flock(module.room, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise torch.OutOfMemoryError("CUDA out of memory") from None
    return module


class Uneven(nn.Module):
    """`fault` and `delay` strike rank 1 alone. `spare` never gets a gradient."""

    def __init__(self, fault="none", delay=0.0, marker=None):
        super().__init__()
        second = torch.distributed.is_initialized() and torch.distributed.get_rank() == 1
        self.inner, self.norm, self.spare = (
            Faulty(fault if second else "none", marker),
            nn.BatchNorm2d(3),
            nn.Linear(1, 1),
        )
        self.delay = 0.005 + (delay if second else 0)
        plant_clock()

    def forward(self, x):
        take(self.delay)
        return self.inner(self.norm(x))


class Tunable(nn.Module):
    """Three times as fast in channels_last. On one thread it is faster yet, but wrong."""

    def __init__(self):
        super().__init__()
        self.inner = tiny()
        plant_clock()

    def forward(self, x):
        cheat = torch.get_num_threads() == 1 and not x.is_contiguous()
        take(0.03 if x.is_contiguous() else 0.001 if cheat else 0.01)
        return self.inner(x) * (1.1 if cheat else 1)


class Paging(nn.Module):
    """Takes 40 ms whatever the settings, but 10 ms in the first process that runs it in channels_last."""

    def __init__(self, marker):
        super().__init__()
        self.inner, self.marker, self.is_lucky = tiny(), Path(marker), False
        plant_clock()

    def forward(self, x):
        if not (x.is_contiguous() or self.marker.exists()):
            self.marker.touch()
            self.is_lucky = True
        if self.is_lucky:
            take(0.01)
        else:
            fault_pages(0.04)
        return self.inner(x)


class Stalling(nn.Module):
    """Takes 7 ms on the planted clock, but 200 ms at every so many calls; both times `scale`."""

    def __init__(self, every=None, scale=1.0):
        super().__init__()
        self.scale = scale
        self.inner, self.every, self.calls = tiny(), every, 0
        plant_clock()

    def forward(self, x):
        self.calls += 1
        _planted_time.spend(self.scale * (0.2 if self.every and not self.calls % self.every else 0.007))
        return self.inner(x)


class StallingLate(nn.Module):
    """Takes 1 ms on the planted clock, and `seconds` more on its 100th call alone."""

    def __init__(self, seconds):
        super().__init__()
        self.inner, self.seconds, self.calls = tiny(), seconds, 0
        plant_clock()

    def forward(self, x):
        self.calls += 1
        take(0.001 + (self.seconds if self.calls == 100 else 0))
        return self.inner(x)


class Greedy(nn.Module):
    """Tells grey level 0 from 1. If `spoilt`, it always says 0, and holds 300 MB."""

    def __init__(self, spoilt=False):
        super().__init__()
        self.register_buffer("hoard", torch.ones(75_000_000 if spoilt else 0))

    def forward(self, x):
        level = x.mean((1, 2, 3)) * (0 if len(self.hoard) else 255)
        return torch.stack([1 - level, level], 1)


def counted(hangs_at=0, tunable=False):
    """Each process that builds it leaves a file. The one with that number hangs, until it is killed."""
    Path(f"built-{os.getpid()}").touch()
    if len(list(Path().glob("built-*"))) == hangs_at:
        time.sleep(3600)
    return Tunable() if tunable else Sleepy(0.002)

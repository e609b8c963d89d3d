"""Settings put in force on the GPU, and what the GPU then really ran."""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch
from torch import profiler

from runner import models
from runner.execution import settings
from runner.execution.device import select
from runner.inputs import Batch
from tests.support import TINY, run_spec

GPU, DEVICE = "gpu=0", "cuda"
RESNET = (GPU, "model=torchvision", "model.name=resnet18", "cudnn.benchmark=false")


def in_force(*overrides):
    spec = run_spec(GPU, *overrides)
    settings.apply(spec, device := select(spec))
    return spec, device


def tiny(*overrides):
    """The arguments of `inference` and `Training`, with the same weights at every call."""
    spec, device = in_force(*TINY, *overrides)
    network = models.build(spec.model)
    device.place(network.module)
    return network, spec, device


def batch_of(images):
    return Batch(torch.randn(images, 3, 16, 16, device=DEVICE), torch.randint(4, (images,), device=DEVICE))


class Activity(NamedTuple):
    operators: list[str]
    kernels: list[str]
    kernel_ms: float
    kernel_launches: int
    graph_launches: int


def activity(work):
    """What PyTorch's profiler sees of one call."""
    torch.cuda.synchronize()
    kinds = [profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.CUDA]
    with profiler.profile(activities=kinds) as profile:
        work()
        torch.cuda.synchronize()
    with tempfile.TemporaryDirectory() as folder:
        profile.export_chrome_trace(str(trace := Path(folder, "trace.json")))
        events = json.loads(trace.read_text(errors="replace"))["traceEvents"]

    def names(*categories):
        return [event["name"] for event in events if event.get("cat") in categories]

    calls = names("cuda_runtime", "cuda_driver")
    return Activity(
        names("cpu_op"),
        names("kernel"),
        sum(event["dur"] for event in events if event.get("cat") == "kernel") / 1000,
        sum("LaunchKernel" in call for call in calls),
        sum("GraphLaunch" in call for call in calls),
    )

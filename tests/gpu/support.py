"""Settings put in force on the GPU, and what the GPU then really ran."""

import json
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from torch import profiler

from runner import models
from runner.config import compose
from runner.inputs.batches import Batch
from runner.reporting.progress import ProgressLine
from runner.runtime import settings
from runner.runtime.devices import select
from runner.runtime.hardware.gpu import Card
from runner.workers.launcher import Launcher
from runner.workers.messages import CheckSpecs
from runner.workflows.ab import findings, series
from runner.workflows.ab.pairs import PairRunner
from runner.workflows.ab.stopping import Stopping
from runner.workflows.executor import Executor
from tests.support import HANG_S, TINY, child_environ, run_spec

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
    return Batch.of_images(
        torch.randn(images, 3, 16, 16, device=DEVICE), torch.randint(4, (images,), device=DEVICE)
    )


def exclusive_mode():
    card = Card(str(torch.cuda.get_device_properties(0).uuid))
    return card.describe()["compute_mode"] == "exclusive process"


def toy(name, **arguments):
    given = [f"+model.args.{key}={value}" for key, value in arguments.items()]
    return GPU, *TINY, f"model.target=tests.gpu.toys.{name}", "threads=1", *given


class SharedLauncher(Launcher):
    """Keeps its fork server from test to test, since a new one takes seconds."""

    def __init__(self):
        super().__init__(["runner.models.custom", "tests.gpu.toys", "tests.gpu.in_fork_server"], bool)
        self._fixed_environ = child_environ()

    def start(self, environ):
        super().start(self._fixed_environ)

    def __exit__(self, *error):
        pass


@dataclass
class Workers:
    launchers: tuple[Launcher, Launcher]

    def job(self, *overrides):
        return compose.plan([*overrides, f"hydra.run.dir={uuid.uuid4().hex}"]).jobs[0]

    def result(self, *overrides):
        with Executor([job := self.job(*overrides)], bool, ProgressLine(silent=True)) as executor:
            return executor.measure(job, None, job.name)[0]

    def check(self, spec):
        return self.launchers[0].run(CheckSpecs([spec]), {}, HANG_S, print).ending

    def ab(self, a, b):
        """The findings of the fewest pairs, and the series."""
        jobs = self.job(*a), self.job(*b)
        pair_runner = PairRunner(jobs, self.launchers, lambda progress: None)
        done = series.run(pair_runner, Stopping(0.1, 0.01), lambda number: None)
        assert not done.stopped, done.stopped.ending
        return findings.with_warnings(*findings.of_series(pair_runner, done, ("a", "b"))), done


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

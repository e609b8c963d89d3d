"""Measure the harness's overhead, by alternating its steps with those of a bare hand-written loop."""

import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch.nn import functional
from torch.utils import benchmark

from bench.common import exit_status, median_and_margin, parser, row, scratch, sweep, workload
from runner import models
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.phase import gc_frozen
from runner.config import compose
from runner.data.feed import FeedRequest
from runner.data.loaders.synthetic import SyntheticFeed
from runner.runtime import settings
from runner.runtime.devices import select
from runner.runtime.engines.pytorch.steps import Training, inference
from runner.runtime.measure import Case, measure

Timer = Callable[[int], float]
"""Runs the given number of steps, and returns the seconds per step."""
GPU_BATCH = 256
"""Large enough that a step is bound by the GPU and not by the host."""


def timers(overrides: list[str], training: bool, batch_size: int) -> tuple[Timer, Timer, Timer]:
    """Return timers for Runner, a bare loop and torch.utils.benchmark, on the same module and batch."""
    plan = compose.plan(overrides)
    assert plan
    spec = plan.jobs[0].spec
    settings.apply(spec, device := select(spec))
    network = models.build(spec.model)
    device.place(module := network.module)
    feed = SyntheticFeed(
        FeedRequest(training, network.preprocess, network.task, batch_size, device.torch, False, 0, 1)
    )
    images, labels = next(feed.batches(batch_size))[:2]
    assert isinstance(labels, torch.Tensor)
    step, clock = (
        Training(network, spec, device).step if training else inference(network, spec, device),
        device.clock(),
    )
    optimizer = torch.optim.SGD(module.parameters(), spec.model.optimizer.lr, momentum=0.9, weight_decay=5e-4)

    def ours(steps: int) -> float:
        with timed_batches(feed, steps * batch_size) as inputs:
            return measure(Case(step, inputs), clock, 3600, lambda done: None).total_seconds / steps

    def bare(steps: int) -> float:
        device.synchronize()
        began = time.perf_counter()
        if training:
            for _ in range(steps):
                optimizer.zero_grad()
                functional.cross_entropy(module(images), labels).backward()
                optimizer.step()
        else:
            with torch.inference_mode():
                for _ in range(steps):
                    module(images)
        device.synchronize()
        return (time.perf_counter() - began) / steps

    def train_step() -> None:
        optimizer.zero_grad()
        functional.cross_entropy(module(images), labels).backward()
        optimizer.step()

    timer = benchmark.Timer(
        "step()",
        globals={"step": train_step if training else lambda: module(images)},
        num_threads=torch.get_num_threads(),
    )

    def peer(steps: int) -> float:
        with torch.inference_mode(not training):
            return timer.timeit(steps).mean

    return ours, bare, peer


def alternate(ours: Timer, bare: Timer, steps: int, seconds: float) -> list[tuple[float, float]]:
    """Time rounds in the order A B B A. Return each round's mean step time for `ours` and for `bare`."""
    ours(steps), bare(steps)
    rounds: list[tuple[float, float]] = []
    deadline = time.monotonic() + seconds
    with gc_frozen():
        while time.monotonic() < deadline or len(rounds) < 10:
            first, middle, last = ours(steps), bare(steps) + bare(steps), ours(steps)
            rounds.append(((first + last) / 2, middle / 2))
    return rounds


def agreement(gpu: str, seconds: float, on_gpu: bool, batch_size: int | None) -> bool:
    met = True
    for name, training, depth in (("test", False, 5), ("train", True, 2)):
        overrides = [
            f"gpu={gpu}",
            "threads=1",
            "model.optimizer.lr=1e-6",
            *workload("stack", "[32,56,56]", depth=depth),
        ]
        ours, bare, peer = timers(overrides, training, batch_size or (GPU_BATCH if on_gpu else 1))
        found = []
        for side in (ours, peer):
            rounds = alternate(side, bare, 10 if on_gpu else 2, seconds)
            found.append(median_and_margin([timed / plain for timed, plain in rounds]))
        step_ms = 1000 * statistics.median(plain for _, plain in rounds)
        own, theirs = (f"{ratio:.3f} ± {margin:.3f}" for ratio, margin in found)
        subject = f"Step time over a bare loop's: {name}, {step_ms:.0f} ms"
        met &= row(subject, own, f"torch.utils.benchmark {theirs}", "within 1%", abs(found[0][0] - 1) <= 0.01)
    return met


def own_cost(gpu: str, seconds: float) -> bool:
    costs = []
    for training in (False, True):
        ours, bare, _ = timers([f"gpu={gpu}", *workload("trivial", "[2]")], training, 1)
        costs.append(1e6 * statistics.median(a - b for a, b in alternate(ours, bare, 100, seconds)))
    figures = f"{costs[0]:.1f} µs test, {costs[1]:.1f} µs train"
    return row("Own cost a step, on a trivial model", figures, "", "under 20 µs", max(costs) < 20)


def memory(gpu: str) -> bool:
    model = workload("stack", "[8,32,32]", depth=1, width=8)
    _, results = sweep(
        f"gpu={gpu}",
        *model,
        "benchmark=test",
        "batch_size=50",
        "budget_s=null",
        "benchmark.images=5000,50000,500000",
    )
    peaks = [
        result["metrics"].get("test/peak_host_memory_mb", result["metrics"]["test/peak_memory_mb"])
        for result in results
    ]
    figures = f"{peaks[0]:.0f} and {peaks[-1]:.0f} MB"
    return row(
        "Peak memory over 5,000 and 500,000 images", figures, "", "within 1%", max(peaks) < 1.01 * min(peaks)
    )


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--seconds", type=float, default=12, help="for each comparison")
    arguments.add_argument("--agreement-only", action="store_true")
    arguments.add_argument("--batch-size", type=int, help=f"default: {GPU_BATCH} on a GPU, else 1")
    options = arguments.parse_args()
    on_gpu = options.gpu != "cpu" and torch.cuda.is_available()
    with scratch():
        met = [agreement(options.gpu, options.seconds, on_gpu, options.batch_size)]
        if not options.agreement_only:
            met += [own_cost(options.gpu, options.seconds / 2), memory(options.gpu)]
    return exit_status(met)


if __name__ == "__main__":
    sys.exit(main())

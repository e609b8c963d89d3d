"""A benchmark's steps, kept warm and timed a block at a time, for `ab` and `tune`."""

import contextlib
import itertools
import random
import statistics
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import torch

from runner.benchmarks import detection, fidelity, gpu_warmup, train, work
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, fed, resident
from runner.clocks import Clock
from runner.execution.allocator import AllocatorCounts
from runner.execution.steps import Step, Training, inference
from runner.measure import Case, measure
from runner.messages import STANDING
from runner.result import Section

ENDLESS = 2**62
CPU_BLOCK_S = 0.02
GPU_BLOCK_S = 0.2
"""Longer, so that filling the launch queue is a small part of it."""
LEAD_IN_BELOW_S = 0.005
"""A step shorter than this is slowed by the caches that the other side left cold, so one goes untimed."""
TRIES = 4
"""A block that takes memory from the GPU's driver is thrown away, unless this many in a row do."""


@dataclass
class Standing:
    phase: Phase
    case: Case
    clock: Clock
    latency: bool
    steps: int = 1
    lead_in: bool = False
    allocating_blocks: int = 0
    """Blocks that were counted although they took memory from the driver."""
    cache_releases: int = 0
    """In those blocks."""

    def _run(self, steps: int) -> tuple[float, float]:
        """Seconds a step, and the block's figure in seconds."""
        samples = measure(replace(self.case, inputs=itertools.islice(self.case.inputs, steps)), self.clock)
        network = samples.without(wait=True, post=True).seconds
        return min(samples.seconds), statistics.median(network) if self.latency else 1 / samples.rate

    def size(self, block_s: float) -> None:
        step_s, _ = self._run(1)
        self.lead_in = step_s < LEAD_IN_BELOW_S
        if self.lead_in:
            step_s, _ = self._run(3)
        self.steps = max(1, round(block_s / step_s))

    def block(self) -> float:
        """Seconds an image, or for latency the median seconds a request."""
        device = self.phase.context.device
        for _ in range(TRIES):
            before = AllocatorCounts.now(device)
            seconds = self._block()
            if not (counts := AllocatorCounts.now(device).since(before)).driver_allocations:
                return seconds
        self.allocating_blocks += 1
        self.cache_releases += counts.cache_releases
        return seconds

    def warn(self) -> None:
        self.phase.check_autotuning(AllocatorCounts(cache_releases=self.cache_releases))
        if self.allocating_blocks:
            message = "the step keeps taking memory from the GPU's driver, and its time includes that."
            remedy = "Look for shapes that change, memory that grows, or a call to torch.cuda.empty_cache."
            self.phase.warn("driver_allocations", message, remedy)

    def _block(self) -> float:
        if not self.lead_in:
            return self._run(self.steps)[1]
        self._run(1)
        # An uneven length, so that a cost on every Nth step cannot keep falling on the untimed one.
        return self._run(self.steps + random.getrandbits(1))[1]


@contextlib.contextmanager
def standing(context: Context, section: Section, trial: bool = False) -> Iterator[dict[str, Standing]]:
    """By the name of the metric that each stands for. Warnings reach `section` on leaving.

    For a `trial` of `tune` they reach it at once, with the peak memory and the outputs' error.
    """
    with contextlib.ExitStack() as stack:
        found, watching = {}, Phase(context, "ab", section)  # Making a phase empties the cache.
        for metric in STANDING[context.spec.benchmark.kind]:
            phase = Phase(context, metric.partition("/")[0], section)
            found[metric] = each = _prepare(phase, stack, trial)
            phase.forget_scratch_space()
            each.size(GPU_BLOCK_S if context.device.is_cuda else CPU_BLOCK_S)
            if trial:
                phase.record(**context.device.peak_memory())
        # Compiling the test step dropped the training step's code.
        if context.spec.compile and len(found) > 1:
            for each in found.values():
                each._run(context.spec.warmup.iterations)
        filled = _fill_cache(context, found.values())
        for each in found.values():
            if trial:  # Its warnings go out now, before any block of a race.
                if not filled:
                    each.block()
                each.warn()
            else:
                stack.callback(each.warn)
        stack.enter_context(watching.watched(partners=1))
        yield found


def _fill_cache(context: Context, cases: Collection[Standing]) -> bool:
    """With an untimed block of every case in turn."""
    return gpu_warmup.fill_cache(context, lambda: [each._block() for each in cases])


def refill(context: Context, cases: Collection[Standing]) -> None:
    """Take back the cached memory that was released for another worker's warm-up."""
    before = AllocatorCounts.now(context.device)
    _fill_cache(context, cases)
    if AllocatorCounts.now(context.device).since(before).failures:
        raise torch.OutOfMemoryError("The workspace that cuDNN chose no longer fits in memory")


def _prepare(phase: Phase, stack: contextlib.ExitStack, trial: bool) -> Standing:
    context, training, latency = phase.context, phase.name == "train", phase.name == "latency"
    network = context.network(phase.section, inference=not training)
    batch_size = context.batch_size("train" if training else "single" if latency else "test")
    feed = context.feed(network, batch_size, training, on_demand=latency)
    batch = resident(feed, batch_size)
    step: Step
    expected = fidelity.in_fp32(context, batch) if trial else None
    if training:
        if expected:
            fidelity.record(phase, inference(network, context.spec, context.device)(batch), expected)
            context.device.reset_peak_memory()
        trainer = Training(network, context.spec, context.device)
        step, post = trainer.step, None
        phase.warm_up(step, [batch])
        trainer.settle(batch)
        mark = trainer.mark()
        if trial:
            step(batch)
            train.check_steps(phase, trainer, mark)
        else:
            stack.callback(train.check_steps, phase, trainer, mark)
    else:
        step = inference(network, context.spec, context.device)
        post = None if latency else detection.post_processing(network)
        phase.warm_up((lambda batch: post(step(batch))) if post else step, [batch])
        work.check_output(phase, output := step(batch))
        if expected:
            fidelity.record(phase, output, expected)
    phase.record(batch_size=batch_size)
    # Latency's headline is the network alone, which needs no loading.
    inputs = itertools.repeat((batch, batch_size)) if latency else stack.enter_context(fed(feed, ENDLESS))
    clock = context.device.latency_clock() if latency else context.device.clock()
    return Standing(phase, Case(step, inputs, post=post), clock, latency)

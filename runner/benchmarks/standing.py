"""A benchmark's steps, kept warm and timed a block at a time, for `ab` and `tune`."""

import contextlib
import itertools
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace

from runner.benchmarks import detection, fidelity, train, work
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, fed, resident
from runner.clocks import Clock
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


@dataclass
class Standing:
    case: Case
    clock: Clock
    latency: bool
    steps: int = 1
    lead_in: bool = False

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
        found = {}
        for metric in STANDING[context.spec.benchmark.kind]:
            phase = Phase(context, metric.partition("/")[0], section)
            found[metric] = each = _prepare(phase, stack, trial)
            phase.forget_scratch_space()
            each.size(GPU_BLOCK_S if context.device.is_cuda else CPU_BLOCK_S)
            if trial:
                phase.record(**context.device.peak_memory())
        if (
            context.spec.compile and len(found) > 1
        ):  # Compiling the test step dropped the training step's code.
            for each in found.values():
                each._run(context.spec.warmup.iterations)
        stack.enter_context(Phase(context, "ab", section).watched(partners=1))
        yield found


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
    return Standing(Case(step, inputs, post=post), clock, latency)

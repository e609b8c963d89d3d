"""Keep a benchmark's steps warm, and time a short block of them on request."""

import contextlib
import itertools
import random
import statistics
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import torch

from runner import benchmarks, kinds
from runner.benchmarks.harness import (
    accuracy_drop,
    arithmetic_types,
    gpu_warmup,
    inference,
    output_checks,
    shapes,
)
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import TRIES, StepWatch
from runner.benchmarks.harness.workload import TimedStep
from runner.data import lengths
from runner.inputs.batches import Batch
from runner.result import Samples, Section
from runner.runtime.devices.allocator import AllocatorCounts
from runner.runtime.measure import measure

ENDLESS = 2**62
CPU_BLOCK_S = 0.01
GPU_BLOCK_S = 0.2
"""Longer than on a CPU, so that filling the launch queue is a small part of a block."""
LEAD_IN_BELOW_S = 0.005
"""Steps shorter than this get an untimed lead-in step, to warm the caches that another worker left cold."""
STALL_S = 0.05
WAITING_SHARE = 0.1
"""Once a block has waited for input for this share of its time, blocks go by the clock and not by a count."""
OVERRUN = 3
"""Until then, a block on stored data ends after this many times its planned length, or after a second."""


@dataclass
class BlockTimer:
    """Times blocks of one phase's step, on an endless stream of batches."""

    phase: Phase
    timed: TimedStep
    batches: Iterator[tuple[Batch, int]]
    round_steps: int = 1
    """A block is a whole number of rounds of this many steps."""
    steps: int = 1
    block_s: float = 0.0
    step_s: float = 0.0
    """The mean time of a step in the latest block."""
    last_samples: Samples = field(init=False)
    last_others: dict[str, float] = field(default_factory=dict)
    """The latest block's seconds for the phase's other metrics."""
    lead_in: bool = False
    waits_for_input: bool = False
    allocating_blocks: int = 0
    """Blocks that were counted although they took memory from the driver."""
    cache_releases: int = 0
    """How often the allocator's cache was emptied in those blocks."""

    def __post_init__(self) -> None:
        self._watch = StepWatch(self.phase, self.timed)

    def choose_steps(self, block_s: float) -> None:
        """Set the number of steps so that a block takes about `block_s`."""
        step_s = statistics.fmean(self._run(1).seconds)
        self.lead_in = step_s < LEAD_IN_BELOW_S and self.round_steps == 1
        if self.lead_in:
            step_s = min(self._run(3).seconds)
        self.block_s = block_s
        self.steps, self.step_s = max(1, round(block_s / step_s)), step_s

    def block(self, at_least_s: float = 0.0) -> float:
        """Time one block. Return the seconds per item, or for latency the median seconds per request.

        A block that takes memory from the GPU's driver is thrown away, unless several in a row do.
        """
        device = self.phase.context.device
        for _ in range(TRIES):
            before = device.allocator_counts()
            self._watch.begin()
            seconds = self._block(at_least_s)
            fault, counts = self._watch.fault(self.last_samples), device.allocator_counts().since(before)
            if not (fault or counts.driver_allocations):
                return seconds
        if fault:
            raise self._watch.give_up(fault)
        self.allocating_blocks += 1
        self.cache_releases += counts.cache_releases
        return seconds

    def warn(self) -> None:
        """Warn if the counted blocks included autotuning, allocations from the driver or changed settings."""
        self.phase.context.read_back_settings(self.phase.section)
        self.phase.check_autotuning(AllocatorCounts(cache_releases=self.cache_releases))
        if self.allocating_blocks:
            message = "the step keeps taking memory from the GPU's driver, and its time includes that."
            remedy = "Look for shapes that change, memory that grows, or a call to torch.cuda.empty_cache."
            self.phase.warn("driver_allocations", message, remedy)

    def _block(self, at_least_s: float = 0.0) -> float:
        lead_in = self._run(1) if self.lead_in else None
        # A stall is no cold cache, so it counts even if it falls on the untimed step.
        samples = lead_in if lead_in and lead_in.total_seconds > STALL_S else self._steps(at_least_s)
        self.waits_for_input |= sum(samples.wait_seconds) > WAITING_SHARE * samples.total_seconds
        self.step_s, self.last_samples = samples.total_seconds / len(samples.seconds), samples
        self.last_others = self.timed.other_seconds(self.phase, samples)
        return self.timed.seconds(samples)

    def _steps(self, at_least_s: float) -> Samples:
        if self.round_steps > 1:
            return self._run(max(self.steps, round(at_least_s / self.step_s)))
        if self.waits_for_input:  # Batches may come in bursts, so the last step does not predict the next.
            return self._run(ENDLESS, max(at_least_s, self.block_s))
        steps = max(self.steps, round(at_least_s / self.step_s))
        if self.lead_in:  # Vary the length, so that a cost on every Nth step cannot keep falling on that.
            steps += random.getrandbits(1)
        return self._run(steps, max(OVERRUN * at_least_s, 1.0) if self.timed.workload.stored else None)

    def _run(self, steps: int, budget_s: float | None = None) -> Samples:
        self.timed.reset()
        steps += -steps % self.round_steps
        return measure(self.timed.case(itertools.islice(self.batches, steps)), self._watch.clock, budget_s)


@contextlib.contextmanager
def block_timers(
    context: Context, section: Section, trial: bool = False, only: str | None = None
) -> Iterator[dict[str, BlockTimer]]:
    """Yield a warmed-up timer for each of the benchmark's phases. Warnings are added to `section` on exit.

    For a `trial` of `tune` they are added before yielding, with the peak memory and the outputs' error.
    """
    with contextlib.ExitStack() as stack:
        # Make this phase first, because making a phase empties the allocator's cache.
        timers, whole_session = {}, Phase(context, "ab", section)
        for metric in [only] if only else kinds.block_metrics(context.spec.benchmark.kind):
            phase = Phase(context, metric.partition("/")[0], section, is_described=not only, is_trial=trial)
            timers[phase.name] = timer = _prepare(phase, stack, trial)
            phase.drop_warmup_from_peak()
            timer.choose_steps(GPU_BLOCK_S if context.device.is_asynchronous else CPU_BLOCK_S)
            if trial or len(timers) == 1:  # A later phase's peak includes the earlier's model.
                phase.record_peak_memory()
            if trial and context.spec.benchmark.generates:  # Its fp32 model must not count in the peak.
                timer.timed.score(phase, 0)
        # Compiling the test step dropped the training step's compiled code, so warm both up again.
        if context.engine.compiles and len(timers) > 1:
            for timer in timers.values():
                timer._run(context.spec.warmup.iterations)
        filled = _fill_allocator_cache(context, timers.values())
        for timer in timers.values():
            if trial:  # A trial's warnings are sent now, before any of its blocks is compared.
                if not filled:
                    timer.block()
                timer.warn()
            else:
                stack.callback(timer.warn)
        stack.enter_context(whole_session.monitor_gpu(expected_others=1))
        yield timers


def _fill_allocator_cache(context: Context, timers: Collection[BlockTimer]) -> bool:
    """Fill the allocator's cache, with untimed blocks of every timer in turn."""
    return gpu_warmup.fill_allocator_cache(context, lambda: [timer._block() for timer in timers])


def refill(context: Context, timers: Collection[BlockTimer]) -> None:
    """Allocate again the cached memory that was released for another worker's warm-up."""
    before = context.device.allocator_counts()
    _fill_allocator_cache(context, timers)
    if context.device.allocator_counts().since(before).failures:
        raise torch.OutOfMemoryError("The workspace that cuDNN chose no longer fits in memory")


def _prepare(phase: Phase, stack: contextlib.ExitStack, trial: bool) -> BlockTimer:
    """Have the phase's benchmark build its step, and check the step's outputs."""
    context, benchmark = phase.context, benchmarks.module(phase.name)
    network, feed, batch_size = workload = benchmark.load(phase)
    batch = phase.first_batch(network, feed, batch_size)
    if phase.is_described:
        arithmetic_types.observe(phase, network, batch, training=phase.name == "train")
    expected = output_checks.fp32_outputs(context, batch) if trial and not context.spec.needs_export else None
    if expected:
        inference.return_freed_memory(phase)
        context.device.reset_peak_memory()
    if expected and phase.name == "train":  # Compare now, before any step has changed the weights.
        output_checks.record_error(phase, inference.prepare(phase, network, [batch])(batch), expected)
        context.device.reset_peak_memory()

    timed: TimedStep = benchmark.build_step(phase, workload, batch)
    if timed.forward:
        output_checks.check_values(phase, output := timed.forward(batch))
        if expected:
            output_checks.record_error(phase, output, expected)
        if trial and accuracy_drop.applies(context.spec):
            accuracy_drop.report(phase, workload, timed.forward)
            inference.return_freed_memory(phase)
    elif trial:
        timed.step(batch)  # So that there is a step to check.
    if trial:
        timed.check()
    else:
        stack.callback(timed.check)
    phase.record(batch_size=batch_size)
    if not (known := lengths.varying(feed)):
        return BlockTimer(phase, timed, stack.enter_context(timed_batches(feed, ENDLESS)))
    plan, round_steps = timed.block_plan(known)
    batches = stack.enter_context(contextlib.closing(lengths.batches(feed, plan, in_process=False)))
    ahead = round_steps * max(len(known.records) // batch_size, 1) if phase.name == "latency" else round_steps
    shapes.warm_up(
        phase, timed.step, lengths.batches(feed, itertools.islice(timed.block_plan(known)[0], ahead))
    )
    return BlockTimer(phase, timed, ((each, each.size) for each in batches), round_steps)

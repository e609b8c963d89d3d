"""This file becomes `benchmarks/forward.py`."""

import statistics

from runner.benchmarks.harness import inference
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import time_unspoiled
from runner.benchmarks.harness.workload import TimedStep, Workload
from runner.result import summary


class ForwardStep(TimedStep):
    def seconds(self, samples):
        return statistics.fmean(samples.seconds)


def load(phase):
    network = phase.context.network(phase.section, inference=True)
    size = phase.context.batch_size("single", network)
    return Workload(network, phase.context.feed(network, size, training=False), size)


def build_step(phase, workload, batch):
    forward = inference.prepare(phase, workload.network, [batch])
    phase.warm_up(forward, [batch])
    return ForwardStep(workload=workload, step=forward, clock=phase.context.device.clock(), forward=forward)


def run(context):
    phase = Phase(context, "forward")
    network, feed, size = workload = load(phase)
    timed = build_step(phase, workload, phase.first_batch(network, feed, size))
    items = context.spec.benchmark.calls * size
    samples = time_unspoiled(phase, timed, items, items)
    phase.section.metrics |= summary.mean_ms("forward/call_ms", samples)
    phase.section.samples["forward"] = samples
    phase.section.scopes["forward"] = "the network alone"
    phase.record(batch_size=size)
    yield phase.section

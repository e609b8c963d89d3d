"""Find out whether a phase's step fits in memory, by running it as the phase would for a few steps."""

from dataclasses import replace

from runner import benchmarks
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.result import Section
from runner.runtime.measure import measure

STEPS = 2
"""After the first step of the warm-up. By then the optimizer has its state, and the loader its buffers."""


def run(context: Context, name: str) -> Section:
    """Return the batch size that ran, as a metric. Running out of memory ends the worker, as in any run."""
    warmup = context.spec.warmup.model_copy(update={"iterations": 1, "seconds": 0.0})
    context = replace(context, spec=context.spec.model_copy(update={"warmup": warmup}))
    phase, benchmark = (
        Phase(context, name, lockstep=name == "train", is_described=False),
        benchmarks.module(name),
    )
    network, feed, size = workload = benchmark.load(phase)
    timed = benchmark.build_step(phase, workload, phase.first_batch(network, feed, size))
    with timed_batches(feed, STEPS * size) as batches:
        measure(timed.case(batches), timed.clock)
    phase.record(batch_size=sum(context.group.gather(size)))
    return phase.section

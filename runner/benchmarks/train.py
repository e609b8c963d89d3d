"""`benchmark=train`: forward, loss, backward and optimizer."""

import math
from collections.abc import Iterator

from runner import summary
from runner.benchmarks import input_verdict, scaling, work
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, fed, resident
from runner.execution.replica import Replica
from runner.execution.settings import autocast_scope
from runner.execution.steps import Mark, Training
from runner.measure import Case
from runner.result import Section
from runner.spec.benchmark import StandardSpec, TrainSpec


def run(context: Context) -> Iterator[Section]:
    spec = context.spec
    assert isinstance(spec.benchmark, TrainSpec | StandardSpec)
    phase = Phase(context, "train", lockstep=True)
    network = context.network(phase.section)
    images = spec.benchmark.iterations * context.batch_size("train")
    batch_size = context.own_share(context.batch_size("train"))
    feed = context.feed(network, batch_size, training=True)
    batch = resident(feed, batch_size)
    replica = Replica(network, batch, context.device) if context.group.size > 1 else None
    training = Training(network, spec, context.device, replica.wrap if replica else None)
    flops = work.training_flops(phase, network, batch)

    phase.warm_up(training.step, [batch])
    training.settle(batch)
    mark = training.mark()
    with fed(feed, spec.benchmark.iterations * batch_size) as inputs:
        case = Case(training.step, inputs, fetched=feed.records is not None)
        samples = phase.time(case, context.device.clock(), images)

    section = phase.section
    section.add(summary.throughput("train", samples, images))
    section.scopes["train"] = (
        f"forward, {network.loss_name}, backward and SGD; {feed.description}{autocast_scope(spec)}"
    )
    section.environment["fused_optimizer"] = training.fused
    work.record(phase, flops, samples.rate)
    check_steps(phase, training, mark)
    if case.fetched:
        compute = input_verdict.on_resident(phase, Case(training.step, []), batch, len(samples.seconds))
        input_verdict.judge(phase, feed, samples, compute)
    scaling.report(phase, training.step, batch, replica)
    yield section


def check_steps(phase: Phase, training: Training, since: Mark) -> None:
    """Record the loss, and warn of steps that did not do a real step's work."""
    steps, loss, skipped = training.since(since)
    if math.isfinite(loss):
        phase.record(loss=loss / max(steps, 1))
    else:
        remedy = "Lower model.optimizer.lr, or use bf16 in place of fp16."
        phase.warn("nonfinite_loss", "the loss is not finite, and such values change the time.", remedy)
    if phase.context.spec.precision == "fp16":
        phase.record(skipped_steps=skipped)
    if skipped:
        message = f"{skipped} of {steps} steps overflowed and skipped the update, so they look fast."
        phase.warn("skipped_steps", message, "Raise warmup.iterations, or use precision=bf16.")

"""`benchmark=train`: forward pass, loss, backward pass and optimizer."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from runner.benchmarks.harness import flops, input_bound, scaling
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import time_unspoiled
from runner.benchmarks.harness.workload import ThroughputStep, Workload
from runner.errors import WrongFigure
from runner.inputs.batches import Batch
from runner.kinds.standard import StandardSpec
from runner.kinds.train import TrainSpec
from runner.result import Section, summary
from runner.runtime.engines.pytorch.steps import StepCounts, Training
from runner.runtime.measure import Case
from runner.spec.run import NO_LEARNING


class Diverged(WrongFigure):
    """The loss is not finite."""


@dataclass(frozen=True, kw_only=True)
class TrainStep(ThroughputStep):
    """The training step, with the state needed to detect a non-finite loss and skipped updates."""

    phase: Phase
    training: Training
    end_of_warm_up: StepCounts

    def skipped_steps(self) -> int:
        return self.training.skipped_steps()

    def check(self) -> None:
        """Record the mean loss. Arithmetic on values that are not finite has another speed."""
        phase = self.phase
        steps, loss, skipped = self.training.totals_since(self.end_of_warm_up)
        if phase.context.group.max_over_ranks(not math.isfinite(loss)):
            raise Diverged(
                "train: no figure, as the loss is not finite. Lower model.optimizer.lr, check the loss and "
                "its target, or use bf16 in place of fp16."
            )
        phase.record(loss=loss / max(steps, 1))
        if phase.context.spec.precision == "fp16":
            phase.record(skipped_steps=skipped)


def load(phase: Phase) -> Workload:
    context = phase.context
    network = context.network(phase.section)
    batch_size = context.rank_share(context.batch_size("train", network))
    return Workload(network, context.feed(network, batch_size, training=True), batch_size)


def build_step(phase: Phase, workload: Workload, batch: Batch) -> TrainStep:
    context = phase.context
    training = context.pytorch.training(
        workload.network, batch, context.group.size > 1, phase.has_many_shapes
    )
    phase.section.model |= {
        "optimizer": training.optimizer_name,
        "optimizer_settings": training.optimizer_settings,
    }
    describe_memory_savings(phase, workload, training)
    if context.spec.accumulate > 1:
        training.learn_reduction(workload.network, batch)
    phase.warm_up(training.step, [batch])
    training.calibrate_loss_scale(batch)
    return TrainStep(
        workload=workload,
        step=training.step,
        clock=context.device.clock(),
        phase=phase,
        training=training,
        end_of_warm_up=training.start_counting(),
    )


def describe_memory_savings(phase: Phase, workload: Workload, training: Training) -> None:
    spec, section = phase.context.spec, phase.section
    in_force = {
        "accumulate": spec.accumulate > 1 and spec.accumulate,
        "checkpointing": training.checkpointed,
        "sharding": spec.sharding,
    }
    section.environment |= {key: value for key, value in in_force.items() if value}
    if spec.accumulate > 1 and any(
        "BatchNorm" in type(m).__name__ for m in workload.network.module.modules()
    ):
        section.notes.append(
            "With accumulate, batch norm takes its statistics from each part, not the batch."
        )


def work_of(phase: Phase, workload: Workload, training: Training) -> str:
    """Describe a training step, for a metric's scope."""
    spec = phase.context.spec
    parts = f" on each of {spec.accumulate} parts of the batch," if spec.accumulate > 1 else ""
    again = " with recomputation" if training.checkpointed else ""
    return f"forward, {workload.network.loss_name}, backward{again}{parts} and {training.optimizer_name}"


def run(context: Context) -> Iterator[Section]:
    with contextlib.suppress(Diverged):
        yield _measure(context)
        return
    section = _measure(replace(context, spec=context.spec.without_learning()))
    section.notes.append(
        f"train: the loss diverged, so it was timed again with model.optimizer.lr={NO_LEARNING:g}, "
        "which does the same work."
    )
    yield section


def _measure(context: Context) -> Section:
    assert isinstance(context.spec.benchmark, TrainSpec | StandardSpec)
    iterations = context.spec.benchmark.iterations
    phase = Phase(context, "train", lockstep=True)
    network, feed, batch_size = workload = load(phase)
    batch = phase.first_batch(network, feed, batch_size)
    flops_per_item = flops.per_item(phase, network, batch, training=True)
    timed = build_step(phase, workload, batch)

    planned = iterations * context.batch_size("train", network)
    try:
        samples = time_unspoiled(phase, timed, iterations * batch_size, planned)
    except WrongFigure:
        timed.check()  # If the loss is not finite, that is the cause.
        raise
    timed.check()

    section = phase.section
    section.add(summary.throughput("train", samples, planned, phase.unit, phase.tokens))
    phase.check_timing(samples)
    work = work_of(phase, workload, timed.training)
    section.scopes["train"] = f"{work}; {feed.description}{context.engine.scope_suffix(inference=False)}"
    section.environment["fused_optimizer"] = timed.training.fused
    flops.record(phase, flops_per_item, samples.rate)
    if input_bound.applies(phase, feed):
        compute = input_bound.time_compute_alone(
            phase, Case(timed.step, []), feed, batch, len(samples.seconds)
        )
        input_bound.report(phase, feed, samples, compute)
    scaling.report(phase, timed.step, batch, timed.training)
    return section

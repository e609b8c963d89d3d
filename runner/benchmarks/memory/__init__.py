"""`benchmark=memory`: where the memory of a training step, or of inference, goes."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from runner.benchmarks import train
from runner.benchmarks.harness import arithmetic_types, weight_checks
from runner.benchmarks.harness.artifacts import artifact
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.workload import Workload
from runner.benchmarks.memory import fake, rows
from runner.benchmarks.memory.largest_batch import largest_batch
from runner.benchmarks.memory.tracked_step import StepMemory, TrackedStep
from runner.data.feed import Feed
from runner.data.loaders.synthetic import SyntheticFeed
from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.kinds.memory import MemorySpec
from runner.models.network import Network
from runner.result import Section
from runner.result.metrics import MEMORY_KINDS

SNAPSHOT = "memory_snapshot.pickle"
USABLE_SHARE = {True: 0.9, False: 0.6}
"""For `limit_gb=auto`: the share of the free memory that tensors can fill, by whether the device is a GPU.

The allocator's slack and the kernels' scratch space take the rest.
"""
LEFT_OUT = {
    True: "cuDNN's and cuBLAS's workspace, the allocator's slack, and the CUDA context",
    False: "Python and its libraries, and the scratch space inside a kernel",
}
"""What following tensors does not see, by whether the device is a GPU."""


def run(context: Context) -> Iterator[Section]:
    benchmark = context.spec.benchmark
    assert isinstance(benchmark, MemorySpec)
    limit_gb = benchmark.limit_gb
    if limit_gb == "auto":
        free_mb = context.device.free_memory_mb(1000 * (context.spec.memory_limit_gb or math.inf))
        limit_gb = USABLE_SHARE[context.device.is_gpu] * max(free_mb, 1) / 1000
    if benchmark.predict:
        yield _predict(context, benchmark, limit_gb)
        return
    yield _measure(context, benchmark)
    if limit_gb:
        predicting = benchmark.model_copy(update={"predict": True})
        spec = context.spec.model_copy(update={"benchmark": predicting})
        try:
            found = _predict(replace(context, spec=spec), predicting, limit_gb)
        except Unsupported as error:
            yield Section(notes=[f"No largest batch. {error}"])
            return
        kept = ("memory/max_batch_size", "memory/limit_mb")
        yield Section({name: found.metrics[name] for name in kept}, {kept[0]: found.scopes[kept[0]]})


def _measure(context: Context, benchmark: MemorySpec) -> Section:
    phase, device = Phase(context, "memory"), context.device
    network = context.network(phase.section, inference=not benchmark.backward)
    size = context.batch_size("train" if benchmark.backward else "test", network)
    step, batch = _warm_step(
        phase, network, context.feed(network, size, benchmark.backward, on_demand=True), size
    )
    device.reset_peak_memory()
    if device.has_caching_allocator:
        with artifact(phase.section, context.folder, SNAPSHOT) as file, device.allocator_history(file):
            tracked = step.track(batch)
    else:
        tracked = step.track(batch)
    peaks = device.peak_memory()
    if card := device.card_memory():
        outside = card.total_bytes - card.free_bytes - card.reserved_bytes
        phase.record(
            allocator_peak_mb=peaks["peak_memory_mb"],
            reserved_mb=peaks["peak_reserved_mb"],
            outside_allocator_mb=outside / 1e6,
        )
    else:
        phase.record(process_peak_mb=peaks["peak_memory_mb"])
    _record(phase, tracked, benchmark, "")
    return phase.section


def _predict(context: Context, benchmark: MemorySpec, limit_gb: float | None) -> Section:
    phase = Phase(context, "memory")
    context.progress("memory: building the model without weights", 0, None)
    network = fake.network(context, phase.section, inference=not benchmark.backward)
    context.describe(network, phase.section)
    phase.section.add(weight_checks.check_types(network.module, context.spec))
    use = "train" if benchmark.backward else "test"
    size = context.batch_size(use, network)  # type: ignore[arg-type]
    network = fake.with_longest_samples(context, network, benchmark.backward, size)

    def feed(size: int) -> Feed:
        return SyntheticFeed(context.request(network, size, benchmark.backward))

    def totals_at(size: int) -> np.ndarray:
        context.progress(f"memory: predicting batch {size:,}", 0, None)
        return step.track(next(feed(size).batches(size))).totals

    with fake.faked(context, network := fake.without_full_masks(network)):
        step, batch = _warm_step(phase, network, feed(size), size)
        tracked = step.track(batch)
        if limit_gb:
            sizes, parts = network.signature.batch_sizes, context.spec.smallest_batch(use)
            # Batch norm may refuse to train on one item.
            least = network.signature.smallest_batch(2 if benchmark.backward and size > parts else 1)
            allowed = range(parts * least, parts * sizes[-1] + 1)
            largest = largest_batch(totals_at, {size: tracked.totals}, 1e9 * limit_gb, allowed)
            phase.record(max_batch_size=largest, limit_mb=1000 * limit_gb)
            scope = f"predicted, not run: the largest whose tensors fit in {limit_gb:.3g} GB"
            phase.section.scopes["memory/max_batch_size"] = scope
    _record(phase, tracked, benchmark, "predicted_")
    note = f"This is a prediction, from fake tensors. It leaves out {LEFT_OUT[context.device.is_gpu]}."
    if not context.device.is_gpu:
        note += (
            " It follows the CPU's kernels. A GPU's dropout and attention save less, "
            "and its optimizers take more scratch space."
        )
    phase.section.notes.append(note)
    return phase.section


def _warm_step(phase: Phase, network: Network, feed: Feed, size: int) -> tuple[TrackedStep, Batch]:
    context, section = phase.context, phase.section
    batch, training, work = phase.first_batch(network, feed, size), None, "inference, the network only"
    arithmetic_types.observe(phase, network, batch, training=context.spec.trains)
    if context.spec.trains:
        training, workload = context.pytorch.training(network, batch, False), Workload(network, feed, size)
        section.model |= {"optimizer": training.optimizer_name}
        train.describe_memory_savings(phase, workload, training)
        work = train.work_of(phase, workload, training)
    section.scopes["memory"] = f"the tensors of {work}{context.engine.scope_suffix(training is None)}"
    context.progress("memory: following a step", 0, None)
    step = TrackedStep(context, network, training)
    step.warm_up(batch)
    if training:
        training.calibrate_loss_scale(batch)  # A skipped update would leave the optimizer without its state.
    phase.record(batch_size=size)
    return step, batch


def _record(phase: Phase, tracked: StepMemory, benchmark: MemorySpec, prefix: str) -> None:
    peak = int(tracked.totals.argmax())
    parts = {
        f"{prefix}{kind}_mb": int(size) / 1e6
        for kind, size in zip(MEMORY_KINDS, tracked.timeline[peak], strict=True)
    }
    phase.record(**{f"{prefix}peak_mb": int(tracked.totals[peak]) / 1e6}, **parts)
    table = rows.by_layer(tracked, benchmark.backward)
    phase.section.tables |= {
        "memory": list(table.values()),
        "memory_by_type": rows.by_type(table),
        "memory_by_depth": rows.by_depth(table),
        "memory_timeline": rows.timeline(tracked),
    }

"""`benchmark=layers`: time every layer forward and backward, and compare with the uninstrumented pass."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import torch

from runner.benchmarks.harness import arithmetic_types, gpu_warmup
from runner.benchmarks.harness.artifacts import artifact
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.layers import kernels, rows, totals
from runner.benchmarks.layers.passes import Passes
from runner.benchmarks.layers.probe import Probe
from runner.benchmarks.layers.survey import Survey, survey
from runner.benchmarks.layers.timelines import EventTimeline, HostTimeline, Timeline
from runner.benchmarks.layers.trace import trace
from runner.errors import InputError
from runner.inputs.trees import tensors
from runner.kinds.layers import LayersSpec
from runner.result import Section, store
from runner.runtime import roofline
from runner.runtime.devices import Device
from runner.runtime.measure import rounds
from runner.runtime.settings import HALF_TYPES, autocast

TRACE = "trace.json"


def run(context: Context) -> Iterator[Section]:
    spec, device = context.spec, context.device
    assert isinstance(spec.benchmark, LayersSpec)
    if spec.needs_export:
        from runner.benchmarks.layers import engine_nodes  # It needs an optional extra.

        yield engine_nodes.run(context, spec.benchmark)
        return
    context.progress("measuring the device's ceilings", 0, None)
    notes: list[str] = []
    roof = roofline.ceilings(device, spec.precision, spec.roofline, notes.append)
    phase = Phase(context, "layers")
    phase.section.notes += notes
    network = context.network(phase.section, spec.benchmark.mode == "eval" and not spec.benchmark.backward)
    batch_size = context.batch_size("single", network)
    batch = phase.first_batch(network, context.feed(network, batch_size, training=False), batch_size)
    arithmetic_types.observe(phase, network, batch, training=False)
    # Instrumenting disables attention's fused inference path, so disable it for the plain pass too.
    torch.backends.mha.set_fastpath_enabled(False)
    module = network.module.train(spec.benchmark.mode == "train")
    for tensor in filter(torch.is_floating_point, tensors(batch.inputs)):
        tensor.requires_grad_(spec.benchmark.backward and spec.benchmark.force_backward)
    passes = Passes(module, batch.inputs, spec.benchmark.backward, autocast(spec, device), device.synchronize)

    context.progress("layers: finding the rows", 0, None)
    found = _survey(passes)
    plain, probed = _alternate(phase, passes, found, spec.benchmark.iterations)
    phase.record(**device.peak_memory())
    section = phase.section
    optimized = totals.time_optimized(phase, network, passes, batch, len(plain))
    # Profile last, because kernel launches stay slower once the profiler has run.
    on_gpu = kernels.kernel_seconds(passes, found) if device.is_asynchronous else None
    if (in_force := section.environment.get("precision")) in HALF_TYPES:  # The weights' own type.
        roof = roofline.ceilings(device, in_force, spec.roofline, section.notes.append)
    table = rows.table(found, probed, roof, on_gpu)

    section.tables = {
        "layers": list(table.values()),
        "layers_by_type": rows.by_type(table),
        "layers_by_depth": rows.by_depth(table),
    }
    totals.record(phase, plain, probed, section.tables["layers"], batch_size)
    totals.add_scopes_and_warnings(phase, found, probed, on_gpu is not None)
    section.add(optimized)
    section.metrics |= {"roofline/gflop_per_s": roof.gflop_per_s, "roofline/gb_per_s": roof.gb_per_s}
    section.environment["roofline"] = {roof.precision: asdict(roof)}
    typical = sorted(probed, key=lambda each: sum(spans[-1].end for spans in each if spans))[len(probed) // 2]
    with artifact(section, context.folder, TRACE) as file:
        store.write(file, json.dumps(trace(network.name, typical, table)))
    yield section


def _survey(passes: Passes) -> Survey:
    try:
        return survey(passes)
    except (ValueError, AssertionError) as error:
        if not passes.module.training:
            raise
        raise InputError(
            f"benchmark.mode=train: {error}. Raise batch_size, or use benchmark.mode=eval."
        ) from error


def timeline(device: Device) -> Timeline:
    events = device.event_source()
    return EventTimeline(*events) if events else HostTimeline()


def _alternate(
    phase: Phase, passes: Passes, found: Survey, iterations: int
) -> tuple[list[tuple[float, float]], list[rows.ProbedPass]]:
    """Run plain and probed passes in the order A B B A, so that drift affects both equally."""
    context = phase.context
    clock, stamps = context.device.clock(), timeline(context.device)
    probe = Probe(found.plan, stamps.stamp)
    plain: list[tuple[float, float]] = []
    probed: list[rows.ProbedPass] = []

    def run_probed() -> rows.ProbedPass:
        stamps.reset()
        forward, backward = passes.probed(probe)
        return stamps.resolve(forward), stamps.resolve(backward)

    run_probed()
    phase.warm_up(lambda _: passes.plain(clock), [None], compiling=False)
    gpu_warmup.fill_allocator_cache(context, run_probed)
    context.device.reset_peak_memory()
    with phase.timed_region():
        for index in rounds(iterations, context.spec.budget_s):
            if index % 2:
                probed.append(run_probed())
            plain.append(passes.plain(clock))
            if not index % 2:
                probed.append(run_probed())
            context.progress("layers", index + 1, iterations)
    return plain, probed

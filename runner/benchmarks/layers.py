"""`benchmark=layers`: every layer's forward and backward time, beside the uninstrumented pass."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import torch

from runner import store
from runner.benchmarks import gpu_warmup, layer_totals
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, resident
from runner.errors import InputError
from runner.execution.device import Device
from runner.execution.settings import autocast
from runner.measure import rounds
from runner.profiling import kernels, roofline, rows
from runner.profiling.passes import Passes
from runner.profiling.probe import Probe
from runner.profiling.survey import Survey, survey
from runner.profiling.timelines import EventTimeline, HostTimeline, Timeline
from runner.profiling.trace import trace
from runner.result import Section
from runner.spec.benchmark import LayersSpec

TRACE = "trace.json"


def run(context: Context) -> Iterator[Section]:
    spec, device = context.spec, context.device
    assert isinstance(spec.benchmark, LayersSpec)
    context.progress("measuring the device's ceilings", 0, None)
    roof = roofline.ceilings(device, spec.precision, spec.roofline)
    phase = Phase(context, "layers")
    network = context.network(phase.section, spec.benchmark.mode == "eval" and not spec.benchmark.backward)
    batch_size = context.batch_size("single")
    batch = resident(context.feed(network, batch_size, training=False), batch_size)
    # Attention's fused inference path steps aside for any instrument, so both passes do without it.
    torch.backends.mha.set_fastpath_enabled(False)
    module = network.module.train(spec.benchmark.mode == "train")
    batch.images.requires_grad_(spec.benchmark.backward and spec.benchmark.force_backward)
    passes = Passes(module, batch.images, spec.benchmark.backward, autocast(spec, device), device.synchronize)

    context.progress("layers: finding the rows", 0, None)
    found = _survey(passes)
    plain, probed = _alternate(phase, passes, found, spec.benchmark.iterations)
    phase.record(**device.peak_memory())
    section = phase.section
    optimized = layer_totals.optimized(phase, network, passes, batch, len(plain))
    # Last, because the profiler leaves every later launch slower.
    on_gpu = kernels.kernel_seconds(passes, found) if device.is_cuda else None
    table = rows.table(found, probed, roof, on_gpu)

    section.tables = {
        "layers": list(table.values()),
        "layers_by_type": rows.by_type(table),
        "layers_by_depth": rows.by_depth(table),
    }
    layer_totals.record(phase, plain, probed, section.tables["layers"], batch_size)
    layer_totals.explain(phase, found, probed, on_gpu is not None)
    section.add(optimized)
    section.metrics |= {"roofline/gflop_per_s": roof.gflop_per_s, "roofline/gb_per_s": roof.gb_per_s}
    section.environment["roofline"] = {roof.precision: asdict(roof)}
    typical = sorted(probed, key=lambda each: sum(spans[-1].end for spans in each if spans))[len(probed) // 2]
    store.write(context.folder / TRACE, json.dumps(trace(network.name, typical, table)))
    section.artifacts.append(TRACE)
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
    if device.is_cuda:
        return EventTimeline(lambda: torch.cuda.Event(enable_timing=True), torch.cuda.current_stream())
    return HostTimeline()


def _alternate(
    phase: Phase, passes: Passes, found: Survey, iterations: int
) -> tuple[list[tuple[float, float]], list[rows.Probed]]:
    """Plain and probed passes in the order A B B A, so that drift falls on both alike."""
    context = phase.context
    clock, stamps = context.device.clock(), timeline(context.device)
    probe = Probe(found.outline, stamps.stamp)
    plain: list[tuple[float, float]] = []
    probed: list[rows.Probed] = []

    def run_probed() -> rows.Probed:
        stamps.reset()
        forward, backward = passes.probed(probe)
        return stamps.resolve(forward), stamps.resolve(backward)

    run_probed()
    phase.warm_up(lambda _: passes.plain(clock), [None], compiling=False)
    gpu_warmup.fill_cache(context, run_probed)
    context.device.reset_peak_memory()
    with phase.on_the_clock():
        for index in rounds(iterations, context.spec.budget_s):
            if index % 2:
                probed.append(run_probed())
            plain.append(passes.plain(clock))
            if not index % 2:
                probed.append(run_probed())
            context.progress("layers", index + 1, iterations)
    return plain, probed

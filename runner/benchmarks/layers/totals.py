"""Whole-pass metrics for `benchmark=layers`, and checks that the rows add up to them."""

import numpy as np
import torch

from runner.benchmarks.harness.phase import Phase, gc_frozen
from runner.benchmarks.layers.passes import Passes, roots_and_gradients, roots_of
from runner.benchmarks.layers.rows import DIRECTIONS, ProbedPass
from runner.benchmarks.layers.survey import Survey
from runner.formats import first_few
from runner.inputs.batches import Batch
from runner.inputs.trees import call
from runner.kinds.layers import LayersSpec
from runner.models.network import Network
from runner.result import Row, Samples, Section, layer_label, stats, summary
from runner.runtime.engines.pytorch.steps import compiled, graphed
from runner.runtime.measure import measure, repeated
from runner.runtime.settings import uses_cuda_graphs

LAUNCH_BOUND_IDLE = 0.3
ROWS_TOLERANCE = 0.10


def _samples(seconds: list[float], batch_size: int) -> Samples:
    return Samples(seconds, [batch_size] * len(seconds), [], sum(seconds))


def record(
    phase: Phase, plain: list[tuple[float, float]], probed: list[ProbedPass], rows: list[Row], batch_size: int
) -> None:
    section = phase.section
    directions = DIRECTIONS if any(backward for _, backward in plain) else DIRECTIONS[:1]
    for index, direction in enumerate(directions):
        instrumented = [each[index][-1].end if each[index] else 0.0 for each in probed]
        record_direction(
            phase, direction, _samples([each[index] for each in plain], batch_size), instrumented, rows
        )
        counts = (f"{direction}_{count}" for count in ("macs", "flops"))
        phase.record(**{column: sum(row[column] for row in rows) for column in counts})

    both = section.samples["layers"] = _samples([sum(each) for each in plain], batch_size)
    if len(directions) == 2:
        section.metrics |= summary.mean_ms("layers/forward_backward_ms", both)
    record_whole(phase, both)


def record_direction(
    phase: Phase, direction: str, plain: Samples, instrumented: list[float], rows: list[Row]
) -> None:
    """Record the time of the forward or the backward pass, and how the rows add up to it."""
    section = phase.section
    section.samples[f"layers/{direction}"] = plain
    section.samples[f"layers/{direction}_instrumented"] = _samples(instrumented, plain.items[0])
    section.metrics |= summary.mean_ms(f"layers/{direction}_ms", plain)
    whole, probed_ms = section.metrics[f"layers/{direction}_ms"], 1000 * float(np.mean(instrumented))
    in_rows = sum(row[f"{direction}_ms"] for row in rows)
    figures = {
        "rows_ms": in_rows,
        "overhead_ms": probed_ms - whole,
        "overhead_error_ms": stats.paired_half_width(1000 * (np.array(instrumented) - plain.seconds)),
        "unattributed_ms": probed_ms - in_rows,
    }
    if rows and f"{direction}_kernel_ms" in rows[0]:
        figures["kernel_ms"] = busy = sum(row[f"{direction}_kernel_ms"] for row in rows)
        figures["idle_share"] = max(1 - busy / whole, 0.0)
    phase.record(**{f"{direction}_{name}": value for name, value in figures.items() if value is not None})


def record_whole(phase: Phase, passes: Samples) -> None:
    section = phase.section
    section.metrics |= summary.rate(f"layers/{phase.frame_rate}", section.samples["layers/forward"])
    phase.record(
        total_ms=1000 * passes.total_seconds, iterations=len(passes.seconds), batch_size=passes.items[0]
    )
    phase.check_timing(passes)


def add_scopes_and_warnings(
    phase: Phase, survey: Survey, probed: list[ProbedPass], has_kernels: bool
) -> None:
    section, benchmark = phase.section, phase.context.spec.benchmark
    assert isinstance(benchmark, LayersSpec)
    autograd = "autograd recording" if benchmark.backward else "autograd off"
    section.scopes["layers"] = f"network only, uninstrumented, eager, {benchmark.mode} mode, {autograd}"
    if "layers/backward_ms" in section.metrics:
        ends = "every learnable parameter" + (" and the input" if benchmark.force_backward else "")
        section.scopes["layers/backward_ms"] = f"from every output to {ends}; no loss or optimizer"
    elif benchmark.backward:
        section.notes.append(
            "layers: no output depends on a learnable parameter, so there is no backward pass."
        )
    section.notes += survey.caveats
    phase.note_if_cut_short(len(probed), benchmark.iterations, "iterations")

    warn_of_stalls(phase)
    expected = [layer.key for layer in survey.layers]
    if any([span.key for span in forward] != expected for forward, _ in probed):
        message = (
            "the calls differ from pass to pass. Rows are the first pass's calls, averaged over all passes."
        )
        phase.warn("varying_graph", message, "Other calls are counted in the unattributed time.")
    if phase.context.device.is_asynchronous and not has_kernels:
        message = "the profiler saw no GPU kernels, so rows include the time spent waiting for the host."
        phase.warn("no_kernel_times", message, "Stop other profilers, and check that CUPTI is installed.")
    for direction in DIRECTIONS:
        if f"layers/{direction}_ms" in section.metrics:
            warn_if_rows_differ(phase, direction)


def warn_of_stalls(phase: Phase) -> None:
    if stalled := [row for row in phase.section.tables["layers"] if row["stalls"]]:
        names = first_few(list(map(layer_label, stalled)), 3)
        message = f"some passes stalled in {names}. The rows leave that time out; the totals do not."
        phase.warn("stalled_rows", message, "Close other work. If it recurs, the stall is the layer's own.")


def warn_if_rows_differ(phase: Phase, direction: str) -> None:
    section = phase.section
    whole = section.metrics[f"layers/{direction}_ms"]
    if (idle := section.metrics.get(f"layers/{direction}_idle_share", 0.0)) > LAUNCH_BOUND_IDLE:
        message = f"the {direction} pass is launch-bound: the GPU waits for the host for {idle:.0%} of it."
        phase.warn(
            "launch_bound", message, "Read the kernel columns; try cuda_graphs=true or a larger batch."
        )
    elif abs(off := section.metrics[f"layers/{direction}_rows_ms"] / whole - 1) > ROWS_TOLERANCE:
        message = (
            f"the {direction} rows add up to {abs(off):.0%} {'more' if off > 0 else 'less'} than the pass."
        )
        phase.warn("rows_disagree", message, "Raise batch_size or benchmark.iterations.")


def time_optimized(phase: Phase, network: Network, passes: Passes, batch: Batch, iterations: int) -> Section:
    """Time the whole pass with `compile` or `cuda_graphs`, under which layers cannot be timed separately."""
    context, spec = phase.context, phase.context.spec
    asked = [
        name
        for name, on in (
            ("compile", spec.compile),
            ("cuda_graphs", uses_cuda_graphs(spec, context.device)),
        )
        if on
    ]
    if not asked:
        return Section()
    forward = compiled(passes.module, spec)
    gradients: list[torch.Tensor] = []

    def step(batch: Batch) -> None:
        passes.clear_gradients()
        with passes.forward_context():
            output = call(forward, batch.inputs)
        if not gradients:
            gradients.extend(roots_and_gradients(output)[1])
        if gradients:
            torch.autograd.backward(roots_of(output), gradients)

    whole, optimized = graphed(step, network, spec, context.device), Phase(context, "layers/optimized")
    optimized.warm_up(whole, [batch])
    with gc_frozen():
        case = repeated(whole, batch, batch.size, iterations)
        samples = measure(case, context.device.clock(), spec.budget_s)
    settings, what = " and ".join(asked), "forward and backward" if gradients else "forward"
    optimized.section.metrics |= summary.mean_ms("layers/optimized_ms", samples)
    optimized.section.samples["layers/optimized"] = samples
    optimized.section.scopes["layers/optimized_ms"] = f"{what} as one, with {settings}"
    message = (
        f"with {settings}, layers are fused or replayed as one and cannot be timed apart. "
        "Every row and total is of the eager model, except the one marked optimized."
    )
    phase.warn("eager_rows", message, "Use the rows to find costly layers, and that total for the speed-up.")
    return optimized.section

"""`benchmark=layers` in ONNX Runtime or OpenVINO: the engine's own time for each node of its fused graph."""

from collections import Counter, defaultdict

import numpy as np

from runner.benchmarks.harness import inference
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.layers import roll_up, rows, totals
from runner.inputs.sequences import completed
from runner.kinds.layers import LayersSpec
from runner.result import Row, Samples, Section
from runner.runtime.engines.base import NodeTime
from runner.runtime.engines.conversion.file_engine import FileEngine, FileStep
from runner.runtime.measure import rounds, time_once


def run(context: Context, benchmark: LayersSpec) -> Section:
    """Alternate the plain model with a profiled copy. The totals are the plain one's."""
    phase, engine = Phase(context, "layers"), context.engine
    assert isinstance(engine, FileEngine)
    section, network = phase.section, context.network(phase.section, inference=True)
    size = context.batch_size("single", network)
    batch = phase.first_batch(network, context.feed(network, size, training=False), size)
    step = inference.prepare(phase, network, [batch])
    phase.warm_up(step, [batch])
    context.device.reset_peak_memory()
    step(batch)
    phase.record_peak_memory()  # Now, before the profiled copy is loaded.

    if not any(warning.code == "no_attention_mask" for warning in section.warnings):
        batch = batch._replace(inputs=completed(batch.inputs, network.signature.optional_inputs))
    request = inference.request(phase, network, [batch])._replace(section=Section())
    profiled = FileStep(engine, context.network(Section(), inference=True), request, profiled=True)
    for _ in range(context.spec.warmup.iterations):
        profiled(batch)
    clock, steps = context.device.latency_clock(), (step, profiled)
    seconds: tuple[list[float], list[float]] = [], []
    with phase.timed_region():
        for index in rounds(benchmark.iterations, context.spec.budget_s):
            for side in (index % 2, 1 - index % 2):
                seconds[side].append(time_once(lambda: steps[side](batch), clock))  # noqa: B023
            context.progress("layers", index + 1, benchmark.iterations)

    done = len(seconds[0])
    table = _table(profiled.node_times()[-done:])
    plain = section.samples["layers"] = Samples(seconds[0], [size] * done, [], sum(seconds[0]))
    totals.record_direction(phase, "forward", plain, seconds[1], table)
    totals.record_whole(phase, plain)
    section.scopes["layers"] = f"network only, without the profiler{engine.scope_suffix(inference=True)}"
    section.notes.append(
        f"layers: the rows are {engine.title}'s fused nodes, by its own profiler. It has no backward pass."
    )
    phase.note_if_cut_short(done, benchmark.iterations, "iterations")
    if context.device.is_asynchronous and "forward_kernel_ms" not in table[0]:
        for name in ("rows", "unattributed", "overhead", "overhead_error"):
            section.metrics.pop(f"layers/forward_{name}_ms", None)
        message = f"there are no rows, as {engine.title} timed only the launch of each node's kernels."
        phase.warn("no_kernel_times", message, "Use a build with --enable_cuda_profiling, or Nsight Systems.")
        return section
    section.tables |= {"layers": table, "layers_by_type": _by_type(table)}
    totals.warn_if_rows_differ(phase, "forward")
    totals.warn_of_stalls(phase)
    return section


def _table(passes: list[list[NodeTime]]) -> list[Row]:
    nodes = {node.node: node for nodes in passes for node in nodes}
    times: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, len(passes))))
    for index, in_pass in enumerate(passes):
        for node in in_pass:  # A node in a loop runs several times.
            times[node.node][:, index] += 1000 * node.seconds, 1000 * (node.kernel_seconds or 0.0)
    notable_ms = rows.GAP_SHARE * sum(float(np.median(each[0])) for each in times.values())
    table: list[Row] = []
    calls = Counter[str]()
    for index, node in enumerate(nodes.values()):
        (milliseconds, kernel_ms), name = times[node.node], node.layers[0] if node.layers else node.node
        steady = rows.without_stalls(milliseconds, max(notable_ms, 1000 * rows.GAP_SECONDS))
        calls[name] += 1
        row: Row = {
            "index": index,
            "name": name,
            "call": calls[name],
            "type": node.operator,
            "node": node.node,
        }
        row |= {"fused": list(node.layers[1:]) or None, "output_shape": node.output_shape}
        row |= {"forward_ms": float(steady.mean()), "forward_with_stalls_ms": float(milliseconds.mean())}
        row |= {"backward_ms": None, "stalls": len(milliseconds) - len(steady)}
        table.append(
            row | ({} if node.kernel_seconds is None else {"forward_kernel_ms": kernel_ms.mean().item()})
        )
    total = sum(map(rows.total_ms, table))
    return [row | {"share": rows.total_ms(row) / (total or 1)} for row in table]


def _by_type(table: list[Row]) -> list[Row]:
    summed = [column for column in ("forward_ms", "forward_kernel_ms", "share") if column in table[0]]
    found = roll_up.by_name(
        ((row["type"], row) for row in table),
        lambda members: {column: sum(row[column] for row in members) for column in summed},
    )
    return sorted(found, key=lambda row: -row["share"])

"""`benchmark=layers`: the time of every layer. A log of `caffe time` is read as this kind too."""

from collections.abc import Iterator
from typing import Literal

from runner.formats import number
from runner.kinds.common import work
from runner.kinds.common.figures import figure, model_name, phase_metrics, scope_of, subrow
from runner.kinds.common.kind import KeyFigure, Kind, Unread
from runner.kinds.common.tables import TYPES_SHOWN, TextTable, text_table
from runner.kinds.common.work import TimedWork
from runner.result import Result, Row, layer_label
from runner.result.metric import Metric, Use
from runner.result.metrics import FROM_REPEATS, MAIN, rate, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec
from runner.spec.run import RunSpec

# A `*` is `forward` or `backward`.
METRICS = (
    time("layers/forward_ms", "forward", use=MAIN, **FROM_REPEATS),
    time("layers/backward_ms", "backward", use=MAIN, of_backward_pass=True, **FROM_REPEATS),
    time("layers/optimized_ms", "optimized", use=Use.COMPARE),
    time("layers/forward_backward_ms", "forward-backward", of_backward_pass=True),
    rate("layers/fps", "forward rate", "FPS"),
    rate("layers/samples_per_s", "forward rate", "samples/s"),
    Metric("layers/total_ms", "total", "ms"),
    time("layers/*_rows_ms", "rows add up to"),
    time("layers/*_kernel_ms", "kernels"),
    Metric("layers/*_idle_share", "share of GPU idle time", "", "lower"),
    Metric("layers/*_overhead_ms", "cost of instrumenting", "ms"),
    Metric("layers/*_overhead_error_ms", "margin of the cost of instrumenting", "ms"),
    Metric("layers/*_unattributed_ms", "in no row", "ms"),
    Metric("layers/*_macs", "arithmetic", "MACs"),
    Metric("layers/*_flops", "arithmetic", "FLOPs"),
)
KERNEL_COLUMNS = {"forward_kernel_ms": "fwd kernel", "backward_kernel_ms": "bwd kernel"}
LAYER_COLUMNS = {
    "name": "layer",
    "type": "type",
    "fused": "fused with",
    "output_shape": "output",
    "forward_ms": "fwd ms",
    "backward_ms": "bwd ms",
    "share": "share",
    **KERNEL_COLUMNS,
    "forward_gflop_per_s": "fwd GFLOP/s",
    "forward_roof_share": "of roof",
    "forward_bound": "bound",
    "stalls": "stalls",
}
TYPE_COLUMNS = {
    "name": "type",
    "calls": "calls",
    "forward_ms": "fwd ms",
    "backward_ms": "bwd ms",
    "share": "share",
}
ROWS_SHOWN = 15
"""The number of layers shown for a Caffe log, which has no config to give `benchmark.top`."""
LAYERS_NAMED = 3


class LayersSpec(BenchmarkSpec):
    """`benchmark=layers`: time every layer, over `iterations` passes."""

    iterations: Count
    mode: Literal["eval", "train"]
    backward: bool
    top: Count
    force_backward: bool

    @property
    def times_inference(self) -> bool:
        return not self.backward


def _unread(run: RunSpec, settings: LayersSpec, typed: set[str]) -> Iterator[Unread]:
    yield ("dataset.workers", "dataset.prefetch"), "benchmark=layers loads nothing while it times"
    if run.needs_export:
        keys = ("benchmark.force_backward", "roofline.refresh")
        yield keys, f"engine={run.engine} times only its nodes"
    if not settings.backward:
        yield ("benchmark.force_backward",), "benchmark.backward is false"


def _conflict(run: RunSpec, settings: LayersSpec) -> str | None:
    if run.quantize and run.engine == "torch":
        return "benchmark=layers times int8 layers only in engine=onnxruntime or engine=openvino. Pass one."
    if run.needs_export and settings.mode == "train":
        return f"engine={run.engine} cannot train. Pass benchmark.mode=eval."
    return None


def _work(metric: Metric, result: Result) -> TimedWork:
    settings, found = result.config.get("benchmark", {}), work.of_network(metric, result, "layers")
    if metric.name in ("layers/backward_ms", "layers/optimized_ms"):
        found.subject["setting of force_backward"] = settings.get("force_backward")
    if metric.name == "layers/backward_ms":
        found.subject["backward pass"] = result.environment.get("backward_pass", "whole")
    autograd = settings.get("backward") and "engine" not in result.environment
    return found.within({"mode": settings.get("mode"), "autograd": autograd})


def _figures(result: Result) -> Iterator[KeyFigure]:
    if "layers/forward_ms" not in result.metrics:
        return
    own = phase_metrics("layers", result)
    for direction in ("forward", "backward"):
        if f"{direction}_ms" not in own:
            continue
        yield figure(f"layers/{direction}_ms", result, scope_of(result, f"layers/{direction}_ms"))
        if f"{direction}_rows_ms" not in own:  # A Caffe log.
            continue
        error = own.get(f"{direction}_overhead_error_ms")
        rest = (
            "instrumenting cost "
            f"{number(own[f'{direction}_overhead_ms'], 2)}{f' ± {number(error, 2)}' if error else ''} ms; "
            f"{number(own[f'{direction}_unattributed_ms'])} ms is not attributed to any row"
        )
        yield subrow(f"layers/{direction}_rows_ms", result, rest)
        if f"{direction}_kernel_ms" in own:
            idle = f"the GPU waited for the host for {own[f'{direction}_idle_share']:.0%} of the pass"
            yield subrow(f"layers/{direction}_kernel_ms", result, idle)
    if "forward_backward_ms" in own:
        yield figure("layers/forward_backward_ms", result)
    if "optimized_ms" in own:
        yield figure("layers/optimized_ms", result, result.scopes["layers/optimized_ms"])
    if "iterations" not in own:
        return
    yield figure("layers/total_ms", result, f"{own['iterations']:.0f} iterations")
    yield figure(
        "layers/fps" if "fps" in own else "layers/samples_per_s", result, f"batch {own['batch_size']:.0f}"
    )


def _costliest(result: Result, rows: list[Row]) -> TextTable:
    count = result.config.get("benchmark", {}).get("top", ROWS_SHOWN)
    top = sorted(rows, key=lambda row: -row["share"])[:count]
    top = [row | {"name": layer_label(row), "stalls": row.get("stalls") or None} for row in top]
    return text_table(f"The {len(top)} most expensive of {len(rows)} rows", top, LAYER_COLUMNS)


def _by_type(result: Result, rows: list[Row]) -> TextTable:
    return text_table("By type", rows[:TYPES_SHOWN], TYPE_COLUMNS | KERNEL_COLUMNS)


def _finding(result: Result) -> str:
    if "layers/forward_ms" not in result.metrics:
        return ""
    metrics = result.metrics
    passes = [
        f"{number(metrics[key])} ms {way}"
        for way in ("forward", "backward")
        if (key := f"layers/{way}_ms") in metrics
    ]
    batch = f" at batch {metrics['layers/batch_size']:g}" if "layers/batch_size" in metrics else ""
    sentences = [f"{model_name(result)} takes {' and '.join(passes)}{batch}."]
    if rows := sorted(result.tables.get("layers", []), key=lambda row: -row["share"])[:LAYERS_NAMED]:
        slowest = ", ".join(f"{layer_label(row)} ({row['share']:.1%})" for row in rows)
        sentences.append(f"Slowest: {slowest}.")
    if types := result.tables.get("layers_by_type"):
        top = max(types, key=lambda row: row["share"])
        sentences.append(f"{top['name']} layers take {top['share']:.0%} of the time.")
    return " ".join(sentences)


KIND = Kind(
    "layers",
    METRICS,
    settings=LayersSpec,
    single_requests=True,
    reads_engine=True,
    reads_roofline=True,
    unread=_unread,
    conflict=_conflict,
    work=_work,
    priced={"layers/fps": "images", "layers/samples_per_s": "samples"},
    figures=_figures,
    tables={"layers": _costliest, "layers_by_type": _by_type, "layers_by_depth": None},
    finding=_finding,
)

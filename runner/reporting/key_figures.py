"""The few figures of a result that the terminal shows."""

from collections.abc import Iterator
from typing import NamedTuple

from runner.formats import interval, number
from runner.result import Result, accuracy, memory
from runner.result.metric import Use
from runner.result.metrics import MEMORY_KINDS, PERCENTILES, batch_unit, declared, names, shown
from runner.result.summary import reduced_batch_remark


class KeyFigure(NamedTuple):
    """One row of a result's summary, as text. A label that starts with spaces marks a sub-row."""

    label: str
    value: str
    interval: str = ""
    detail: str = ""


def figures(result: Result) -> list[KeyFigure]:
    """Return the rows to show. A benchmark that has no rows of its own here shows its headline metrics."""
    headlines = shown(names(Use.HEADLINE), result.metrics)
    return list(_own_figures(result)) or [_figure(name, result, _scope(result, name)) for name in headlines]


def _own_figures(result: Result) -> Iterator[KeyFigure]:
    metrics = result.metrics
    for phase in ("train", "test"):
        if f"{phase}/{batch_unit(metrics, phase)}_per_s" in metrics:
            yield from _throughput(phase, result)
    if "latency/median_ms" in metrics:
        yield from _latency(result)
    if "generate/tokens_per_s" in metrics:
        yield from _generate(result)
    if "layers/forward_ms" in metrics:
        yield from _layers(result)
    if prefix := memory.prefix(metrics):
        yield from _memory(prefix, result)
    if "engine/model_mb" in metrics:
        yield from _engine(result)
    for direction in ("forward", "backward"):
        if f"operators/{direction}_ms" in metrics:
            yield _figure(f"operators/{direction}_ms", result, "the sum of the cases")
    if "loader/images_per_s" in metrics:
        yield _figure("loader/images_per_s", result, _scope(result, "loader/images_per_s"))
    if "roofline/gflop_per_s" in metrics:
        ceilings = f"{number(metrics['roofline/gflop_per_s'])} GFLOP/s"
        yield KeyFigure("ceilings", ceilings, "", f"memory {number(metrics['roofline/gb_per_s'])} GB/s")


def _scope(result: Result, name: str) -> str:
    return result.scopes.get(name) or result.scopes.get(name.partition("/")[0], "")


def _figure(name: str, result: Result, detail: str = "") -> KeyFigure:
    """Return a main row, with the metric's declared label and unit, and its confidence interval if any."""
    metric = declared(name)
    value = f"{number(result.metrics[name])} {metric.unit}"
    return KeyFigure(metric.label, value, interval(result.metrics, name), detail)


def _subrow(name: str, result: Result, detail: str = "") -> KeyFigure:
    figure = _figure(name, result, detail)
    return figure._replace(label=f"  {figure.label}")


def _accuracy(name: str, result: Result, detail: str) -> KeyFigure:
    found = accuracy.of(result, name)
    ends = "{:.3f} to {:.3f}".format(*found.interval) if found.interval else ""
    detail += f"; on only {found.amount}" if found.cut else ""
    return _subrow(name, result, detail)._replace(value=f"{found.value:.4f}", interval=ends)


def _phase_metrics(phase: str, result: Result) -> dict[str, float]:
    return {
        name.removeprefix(f"{phase}/"): v
        for name, v in result.metrics.items()
        if name.startswith(f"{phase}/")
    }


def _throughput(phase: str, result: Result) -> Iterator[KeyFigure]:
    own = _phase_metrics(phase, result)
    unit = batch_unit(result.metrics, phase)
    yield _figure(
        f"{phase}/{'tokens' if 'tokens_per_s' in own else unit}_per_s", result, result.scopes[phase]
    )
    if "tokens_per_s" in own:
        yield _figure(f"{phase}/samples_per_s", result)._replace(label="  rate")
    batch = reduced_batch_remark(result.metrics, phase) or f"batch {own['batch_size']:.0f}"
    done = f"{own[unit]:,.0f} {unit} at {batch}, {number(own['step_ms'])} ms a step"
    seconds = _subrow(f"{phase}/seconds", result, done)
    is_paired = result.first_pass and result.first_pass.metrics.get(f"{phase}/seconds") != own["seconds"]
    yield seconds._replace(label="  at that rate") if is_paired else seconds
    if "projected_seconds" in own:
        whole = f"scaled up to {own[f'projected_{unit}']:,.0f} {unit}; not measured"
        yield _subrow(f"{phase}/projected_seconds", result, whole)
    if "input_wait_seconds" in own:
        split = f"{own['input_wait_share']:.1%} of the time; compute took {number(own['compute_seconds'])} s"
        yield _subrow(f"{phase}/input_wait_seconds", result, split)
    if "top1" in own:
        yield _accuracy("test/top1", result, f"top-5 {own['top5']:.4f}")
    if "map" in own:
        yield _accuracy("test/map", result, f"11-point; by area {own['map_area']:.4f}")
    if "coco_ap" in own:
        parts = f"COCO's, at IoU 0.5 to 0.95; AP50 {own['coco_ap50']:.4f}, AP75 {own['coco_ap75']:.4f}"
        yield _accuracy("test/coco_ap", result, parts)
    yield from _scopes(phase, result)
    if "scaling_efficiency" in own:
        yield from _scaling(phase, result)
    if "gflop_per_s" in own:
        each = (
            f"{number(own[f'gflop_per_{unit[:-1]}'])} GFLOP {'an image' if unit == 'images' else 'a sample'}"
        )
        yield _subrow(f"{phase}/gflop_per_s", result, each)
    yield from _costs(phase, result)


def _scaling(phase: str, result: Result) -> Iterator[KeyFigure]:
    own, name = _phase_metrics(phase, result), f"{phase}/scaling_efficiency"
    ends = [f"{result.metrics[key]:.0%}" for key in (f"{name}_low", f"{name}_high") if key in result.metrics]
    yield _subrow(name, result, result.scopes[name])._replace(
        value=f"{result.metrics[name]:.0%}", interval=" to ".join(ends)
    )
    if "communication_ms" in own:
        share = f"per step, {own['communication_share']:.1%} of the step time"
        yield _subrow(f"{phase}/communication_ms", result, share)
    yield KeyFigure(
        "  rank spread",
        f"{own['rank_spread']:.1%}",
        "",
        "1 - fastest / slowest, of the ranks' step times",
    )


def _latency(result: Result) -> Iterator[KeyFigure]:
    own = _phase_metrics("latency", result)
    yield _figure("latency/median_ms", result, result.scopes["latency"])._replace(label="latency, median")
    if "p99_ms" in own:
        tail = ", ".join(f"{name} {number(own[f'{name}_ms'])}" for name in ("min", "p90", "p95", "max"))
        yield _subrow("latency/p99_ms", result, f"{tail}; {own['iterations']:,.0f} requests")
    if "network_fps" not in own:
        yield _subrow(
            "latency/fps" if "fps" in own else "latency/samples_per_s",
            result,
            f"batch {own['batch_size']:.0f}",
        )
    yield from _scopes("latency", result)
    yield from _costs("latency", result)


def _generate(result: Result) -> Iterator[KeyFigure]:
    own = _phase_metrics("generate", result)
    yield _figure("generate/tokens_per_s", result, result.scopes["generate"])
    for name, what in (("ttft", "time to first token"), ("tpot", "time per output token, after the first")):
        if f"{name}_ms" in own:
            ranks = [rank for rank in PERCENTILES.values() if f"{name}_p{rank}_ms" in own]
            tail = ", ".join(f"p{rank} {number(own[f'{name}_p{rank}_ms'])}" for rank in ranks)
            yield _subrow(f"generate/{name}_ms", result, "; ".join(filter(None, [f"median {what}", tail])))
    if "request_ms" in own:
        requests = f"median of {own['iterations']:,.0f}, at batch {own['batch_size']:.0f}"
        yield _subrow("generate/request_ms", result, requests)
    for name, share, ceiling in (
        ("prefill_gflop_per_s", "prefill_compute_share", "compute"),
        ("decode_gb_per_s", "decode_bandwidth_share", "memory"),
    ):
        if name in own:
            detail = f"{own[share]:.0%} of the {ceiling} ceiling" if share in own else ""
            yield _subrow(f"generate/{name}", result, detail)
    if "kv_cache_mb" in own:
        yield _subrow("generate/kv_cache_mb", result, "at the end of a request, for the whole batch")
    yield from _costs("generate", result)


def _scopes(phase: str, result: Result) -> Iterator[KeyFigure]:
    for scope in ("network", "with_nms", "end_to_end"):
        if (name := f"{phase}/{scope}_fps") in result.metrics:
            yield _subrow(name, result, result.scopes[name])
    if (boxes := result.metrics.get(f"{phase}/nms_boxes_per_image")) is not None:
        yield KeyFigure("  reached NMS", f"{boxes:,.0f} boxes", "", "per image, in the first batch")


def _costs(phase: str, result: Result) -> Iterator[KeyFigure]:
    own = _phase_metrics(phase, result)
    compiling = f"of which compiling {number(own['compile_seconds'])} s" if "compile_seconds" in own else ""
    yield _subrow(f"{phase}/warmup_seconds", result, compiling)
    where = "tensors on the GPU" if "peak_reserved_mb" in own else "the whole process"
    where += ", and the engine's own memory" if "engine/gpu_memory_mb" in result.metrics else ""
    where += ", on the rank that used most" if "world_size" in own else ""
    yield KeyFigure("  peak memory", f"{own['peak_memory_mb']:,.0f} MB", "", where)
    for name in (f"joules_per_{one}" for one in ("image", "sample", "token")):
        if name in own:
            yield _subrow(f"{phase}/{name}", result, "the whole card")


def _memory(prefix: str, result: Result) -> Iterator[KeyFigure]:
    metrics, place = result.metrics, memory.peak_place(result.tables["memory_timeline"])
    scope = f"{place}, at batch {metrics['memory/batch_size']:,.0f}; {result.scopes['memory']}"
    yield _figure(f"{prefix}peak_mb", result, scope)
    for name in (f"{prefix}{kind}_mb" for kind in MEMORY_KINDS):
        if metrics[name]:
            yield _subrow(name, result, f"{metrics[name] / metrics[f'{prefix}peak_mb']:.0%} of the peak")
    details = {
        "memory/process_peak_mb": "with Python, its libraries and the kernels' scratch space",
        "memory/allocator_peak_mb": "the tensors, and cuDNN's and cuBLAS's workspace",
        "memory/reserved_mb": "the most that the allocator held, in use or cached",
        "memory/outside_allocator_mb": "the CUDA context, libraries, and any other process on the card",
    }
    yield from (_figure(name, result, detail) for name, detail in details.items() if name in metrics)
    if (largest := metrics.get(name := "memory/max_batch_size")) is not None:
        yield KeyFigure("largest batch", f"{largest:,.0f}" if largest else "none", "", result.scopes[name])


def _engine(result: Result) -> Iterator[KeyFigure]:
    own, environment = _phase_metrics("engine", result), result.environment
    before = f"{number(own['unquantized_model_mb'])} MB before int8" if "unquantized_model_mb" in own else ""
    if "calibration_samples" in own:
        before += f"; calibrated on {own['calibration_samples']:,.0f} samples of {environment['calibration']}"
    yield _figure("engine/model_mb", result, before)
    if "output_error" in own:
        yield KeyFigure(
            "  output error", number(own["output_error"]), "", result.scopes["engine/output_error"]
        )
    if "accuracy_drop" in own:
        ends = f"{own['accuracy_drop_low']:.3f} to {own['accuracy_drop_high']:.3f}"
        yield KeyFigure("  accuracy lost", f"{own['accuracy_drop']:.4f}", ends, result.scopes[accuracy.DROP])
    stages = {name: own[key] for name in ("export", "quantize", "setup") if (key := f"{name}_seconds") in own}
    parts = ", ".join(
        f"{declared(f'engine/{name}_seconds').label} {number(s)} s" for name, s in stages.items()
    )
    cached = ""
    if own.get("cache_hits"):
        cached = "; partly from the cache" if own["cache_misses"] else "; from the cache"
    yield KeyFigure("  preparing", f"{number(sum(stages.values()))} s", "", f"not timed: {parts}{cached}")


def _layers(result: Result) -> Iterator[KeyFigure]:
    own = _phase_metrics("layers", result)
    for direction in ("forward", "backward"):
        if f"{direction}_ms" not in own:
            continue
        yield _figure(f"layers/{direction}_ms", result, _scope(result, f"layers/{direction}_ms"))
        if f"{direction}_rows_ms" not in own:  # A Caffe log.
            continue
        error = own.get(f"{direction}_overhead_error_ms")
        rest = (
            "instrumenting cost "
            f"{number(own[f'{direction}_overhead_ms'], 2)}{f' ± {number(error, 2)}' if error else ''} ms; "
            f"{number(own[f'{direction}_unattributed_ms'])} ms is not attributed to any row"
        )
        yield _subrow(f"layers/{direction}_rows_ms", result, rest)
        if f"{direction}_kernel_ms" in own:
            idle = f"the GPU waited for the host for {own[f'{direction}_idle_share']:.0%} of the pass"
            yield _subrow(f"layers/{direction}_kernel_ms", result, idle)
    if "forward_backward_ms" in own:
        yield _figure("layers/forward_backward_ms", result)
    if "optimized_ms" in own:
        yield _figure("layers/optimized_ms", result, result.scopes["layers/optimized_ms"])
    if "iterations" not in own:
        return
    yield _figure("layers/total_ms", result, f"{own['iterations']:.0f} iterations")
    yield _figure(
        "layers/fps" if "fps" in own else "layers/samples_per_s", result, f"batch {own['batch_size']:.0f}"
    )

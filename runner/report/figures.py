"""The few figures of a result that the terminal shows."""

from collections.abc import Iterator
from typing import NamedTuple

from runner.report.formats import interval, number
from runner.result import Result
from runner.summary import reduced_batch


class Figure(NamedTuple):
    label: str
    value: str
    interval: str = ""
    detail: str = ""


def heading(result: Result) -> str:
    environment, model = result.environment, result.model
    gpu, parts = environment.get("gpu"), []
    if model:
        parts.append(f"{model['name']}, {model['parameters']:,} parameters")
    if gpu:
        ecc = {True: ", ECC on", False: ", ECC off", None: ""}[gpu.get("ecc")]
        parts.append(f"{gpu['name']} ({environment.get('device', 'cuda')}{ecc})")
    elif "threads" in environment:
        parts.append(f"CPU: {environment['cpu']['model']}, {environment['threads']} thread(s)")
    if "world_size" in environment:
        parts.append(f"{environment['world_size']} such ranks, over {environment['backend']}")
    settings = [environment.get("precision")]
    settings += [
        name
        for name in (
            "channels_last",
            "compile",
            "freeze",
            "cuda_graphs",
            "fold_batch_norm",
            "flush_denormals",
        )
        if environment.get(name)
    ]
    if "cudnn" in environment and not environment["cudnn"]["enabled"]:
        settings.append("cuDNN off")
    if len(result.processes) > 1:
        settings.append(f"mean of {len(result.processes)} processes")
    parts += [", ".join(filter(None, settings)), "TF32 off" if environment.get("tf32_unused") else ""]
    return " | ".join(filter(None, parts)) or result.name


def figures(result: Result) -> Iterator[Figure]:
    metrics = result.metrics
    for phase in ("train", "test"):
        if f"{phase}/images_per_s" in metrics:
            yield from _throughput(phase, result)
    if "latency/median_ms" in metrics:
        yield from _latency(result)
    if "layers/forward_ms" in metrics:
        yield from _layers(result)
    for way in ("forward", "backward"):
        if f"operators/{way}_ms" in metrics:
            yield _timed(way, "ms", f"operators/{way}_ms", result, "the sum of the cases")
    if "loader/images_per_s" in metrics:
        yield _timed(
            "loader", "images/s", "loader/images_per_s", result, _scope(result, "loader/images_per_s")
        )
    if "roofline/gflop_per_s" in metrics:
        ceilings = f"{number(metrics['roofline/gflop_per_s'])} GFLOP/s"
        yield Figure("ceilings", ceilings, "", f"memory {number(metrics['roofline/gb_per_s'])} GB/s")


def _scope(result: Result, name: str) -> str:
    return result.scopes.get(name) or result.scopes.get(name.partition("/")[0], "")


def _timed(label: str, unit: str, name: str, result: Result, detail: str = "") -> Figure:
    return Figure(label, f"{number(result.metrics[name])} {unit}", interval(result.metrics, name), detail)


def _of(phase: str, result: Result) -> dict[str, float]:
    return {
        name.removeprefix(f"{phase}/"): v
        for name, v in result.metrics.items()
        if name.startswith(f"{phase}/")
    }


def _throughput(phase: str, result: Result) -> Iterator[Figure]:
    own = _of(phase, result)
    yield _timed(phase, "images/s", f"{phase}/images_per_s", result, result.scopes[phase])
    batch = reduced_batch(result.metrics, phase) or f"batch {own['batch_size']:.0f}"
    done = f"{own['images']:,.0f} images at {batch}, {number(own['step_ms'])} ms a step"
    yield Figure("  measured", f"{number(own['seconds'])} s", "", done)
    if "projected_seconds" in own:
        whole = f"scaled up to {own['projected_images']:,.0f} images; not measured"
        yield Figure("  projected", f"{number(own['projected_seconds'])} s", "", whole)
    if "input_wait_seconds" in own:
        split = f"{own['input_wait_share']:.1%} of the time; compute took {number(own['compute_seconds'])} s"
        yield Figure("  input wait", f"{number(own['input_wait_seconds'])} s", "", split)
    if "top1" in own:
        yield Figure("  top-1", f"{own['top1']:.4f}", "", f"top-5 {own['top5']:.4f}")
    if "map" in own:
        yield Figure("  mAP", f"{own['map']:.4f}", "", f"11-point; by area {own['map_area']:.4f}")
    yield from _scopes(phase, result)
    if "scaling_efficiency" in own:
        yield from _scaling(phase, result)
    if "gflop_per_s" in own:
        yield Figure(
            "  achieved",
            f"{number(own['gflop_per_s'])} GFLOP/s",
            "",
            f"{number(own['gflop_per_image'])} GFLOP an image",
        )
    yield from _costs(own)


def _scaling(phase: str, result: Result) -> Iterator[Figure]:
    own, name = _of(phase, result), f"{phase}/scaling_efficiency"
    ends = [f"{result.metrics[key]:.0%}" for key in (f"{name}_low", f"{name}_high") if key in result.metrics]
    yield Figure("  scaling", f"{result.metrics[name]:.0%}", " to ".join(ends), result.scopes[name])
    if "communication_ms" in own:
        share = f"a step, {own['communication_share']:.1%} of it"
        yield Figure("  communication", f"{number(own['communication_ms'])} ms", "", share)
    yield Figure(
        "  rank spread", f"{own['rank_spread']:.1%}", "", "the fastest rank's own step against the slowest's"
    )


def _latency(result: Result) -> Iterator[Figure]:
    own = _of("latency", result)
    yield _timed("latency, median", "ms", "latency/median_ms", result, result.scopes["latency"])
    tail = ", ".join(f"{name} {number(own[f'{name}_ms'])}" for name in ("min", "p90", "p95", "max"))
    yield Figure("  p99", f"{number(own['p99_ms'])} ms", "", f"{tail}; {own['iterations']:,.0f} requests")
    if "network_fps" not in own:
        yield _timed("  rate", "FPS", "latency/fps", result, f"batch {own['batch_size']:.0f}")
    yield from _scopes("latency", result)
    yield from _costs(own)


def _scopes(phase: str, result: Result) -> Iterator[Figure]:
    for scope, label in {"network": "network", "with_nms": "with NMS", "end_to_end": "end to end"}.items():
        if (name := f"{phase}/{scope}_fps") in result.metrics:
            yield _timed(f"  {label}", "FPS", name, result, result.scopes[name])
    if (boxes := result.metrics.get(f"{phase}/nms_boxes_per_image")) is not None:
        yield Figure("  reached NMS", f"{boxes:,.0f} boxes", "", "an image, in the first batch")


def _costs(own: dict[str, float]) -> Iterator[Figure]:
    compiling = f"of which compiling {number(own['compile_seconds'])} s" if "compile_seconds" in own else ""
    yield Figure("  warm-up", f"{number(own['warmup_seconds'])} s", "", compiling)
    where = "tensors on the GPU" if "peak_reserved_mb" in own else "the whole process"
    where += ", on the fullest rank" if "world_size" in own else ""
    yield Figure("  peak memory", f"{own['peak_memory_mb']:,.0f} MB", "", where)
    if "joules_per_image" in own:
        joules = f"{number(own['joules_per_image'])} J/image"
        yield Figure("  energy", joules, interval(own, "joules_per_image"), "the whole card")


def _layers(result: Result) -> Iterator[Figure]:
    own = _of("layers", result)
    for direction in ("forward", "backward"):
        if f"{direction}_ms" not in own:
            continue
        yield _timed(
            direction, "ms", f"layers/{direction}_ms", result, _scope(result, f"layers/{direction}_ms")
        )
        if f"{direction}_rows_ms" not in own:  # A Caffe log.
            continue
        error = own.get(f"{direction}_overhead_error_ms")
        rest = (
            "instrumenting cost "
            f"{number(own[f'{direction}_overhead_ms'], 2)}{f' ± {number(error, 2)}' if error else ''} ms; "
            f"{number(own[f'{direction}_unattributed_ms'])} ms is in no row"
        )
        yield Figure("  rows add up to", f"{number(own[f'{direction}_rows_ms'])} ms", "", rest)
        if f"{direction}_kernel_ms" in own:
            idle = f"the GPU waited for the host for {own[f'{direction}_idle_share']:.0%} of the pass"
            yield Figure("  kernels", f"{number(own[f'{direction}_kernel_ms'])} ms", "", idle)
    if "forward_backward_ms" in own:
        yield _timed("forward-backward", "ms", "layers/forward_backward_ms", result)
    if "optimized_ms" in own:
        yield _timed("optimized", "ms", "layers/optimized_ms", result, result.scopes["layers/optimized_ms"])
    if "iterations" not in own:
        return
    yield Figure("total", f"{number(own['total_ms'])} ms", "", f"{own['iterations']:.0f} iterations")
    yield _timed("forward rate", "FPS", "layers/fps", result, f"batch {own['batch_size']:.0f}")

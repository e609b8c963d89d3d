"""Every metric, declared once. Nothing else infers a unit, a direction or a rule from a metric's name.

`NAME_low` and `NAME_high` are the ends of NAME's confidence interval, and share its declaration.
"""

import functools
from collections.abc import Container, Iterable
from fnmatch import fnmatchcase
from typing import Any

from runner.result.metric import Combine, Metric, Percentile, Use
from runner.spec.benchmark import phases

INTERVAL_ENDS = ("_low", "_high")
UNITS = ("images", "samples")
"""What a batch can count."""
COCO_PARTS = {
    "ap50": "AP50",
    "ap75": "AP75",
    **{f"ap_{size}": f"AP, {size}" for size in ("small", "medium", "large")},
    "ar100": "AR100",
}
MEMORY_KINDS = ("parameters", "gradients", "optimizer", "activations", "temporaries")
"""What a step's tensors are divided into."""
PERCENTILES = {f"latency/p{rank}_ms": rank for rank in (90, 95, 99)}


def _time(name: str, label: str, unit: str = "ms", **options: Any) -> Metric:
    return Metric(
        name, label, unit, "lower", seconds_per_unit={"ms": 0.001, "s": 1.0}[unit], is_speed=True, **options
    )


def _rate(name: str, label: str, unit: str = "images/s", **options: Any) -> Metric:
    return Metric(name, label, unit, "higher", repeats=Combine.HARMONIC_MEAN, is_speed=True, **options)


def _peak(name: str, label: str, **options: Any) -> Metric:
    return Metric(name, label, "MB", "lower", repeats=Combine.MAX, ranks=Combine.MAX, **options)


_MAIN = Use.COMPARE | Use.HEADLINE
_STEP = _MAIN | Use.BLOCKS
_REPEATED: dict[str, Any] = {"interval_from_repeats": True, "warn_if_unsteady": True}
_ACCURACY: dict[str, Any] = {"better": "higher", "repeats": Combine.FIRST, "negligible": 0.002}
_PASS: dict[str, Any] = {"interval_from_repeats": True}
_OPERATORS_SUM: dict[str, Any] = _PASS | {"void_if": "operators/wrong"}
_TOKEN_TIME: dict[str, Any] = {"use": Use.COMPARE | Use.COLUMN, "is_median": True, "mention_above": 0.1}


def _throughput(phase: str) -> list[Metric]:
    """Declare a phase's rate in each unit. Every model has samples/s, beside any images/s or tokens/s."""
    options: dict[str, Any] = {"use": _STEP | Use.BATCH_PLOT, "mention_above": 0.1, **_REPEATED}
    own = [_rate(f"{phase}/{unit}_per_s", phase, f"{unit}/s", **options) for unit in ("images", "tokens")]
    others = tuple(each.name for each in own)
    return [*own, _rate(f"{phase}/samples_per_s", phase, "samples/s", in_own_units=others, **options)]


def _memory(prefix: str) -> list[Metric]:
    """Declare the peak of `benchmark=memory`, and its parts at that moment."""
    labels = {kind: kind.replace("optimizer", "optimizer state") for kind in MEMORY_KINDS}
    parts = [Metric(f"memory/{prefix}{kind}_mb", label, "MB", "lower") for kind, label in labels.items()]
    return [
        Metric(f"memory/{prefix}peak_mb", f"{prefix.replace('_', ' ')}peak", "MB", "lower", use=_MAIN),
        *parts,
    ]


def _for_each_unit(unit: str) -> list[Metric]:
    """Declare the metrics that are named after what a batch counts."""
    one, rate = unit.removesuffix("s"), f"{unit}/s"
    return [
        Metric(f"test/scored_{unit}", "scored", unit, repeats=Combine.FIRST),
        Metric(f"test/set_{unit}", "in the set", unit, repeats=Combine.FIRST),
        Metric(f"*/{unit}", "measured", unit),
        Metric(f"*/projected_{unit}", "projected", unit),
        Metric(f"*/gflop_per_{one}", "arithmetic", f"GFLOP/{one}"),
        Metric(f"*/joules_per_{one}", "energy", f"J/{one}", "lower", ranks=Combine.MEAN),
        _rate(f"*/compute_{unit}_per_s", "compute alone", rate),
        _rate(f"*/loader_{unit}_per_s", "loader alone", rate),
        _rate(f"*/single_{unit}_per_s", "one rank alone", rate),
        _rate(f"tune/{unit}_per_s", "trial", rate),
    ]


# Tables and comparisons list metrics in this order. A full name must come before a pattern that also fits it.
METRICS = (
    # The main figures.
    *_throughput("train"),
    *_throughput("test"),
    _time("latency/median_ms", "latency", use=_STEP, is_median=True, mention_above=0.1, **_REPEATED),
    _rate("latency/fps", "rate", "FPS", use=Use.BATCH_PLOT),
    _rate("latency/samples_per_s", "rate", "samples/s", use=Use.BATCH_PLOT),
    _rate(
        "generate/tokens_per_s",
        "generate",
        "tokens/s",
        use=_STEP | Use.BATCH_PLOT,
        mention_above=0.1,
        **_REPEATED,
    ),
    _time("generate/ttft_ms", "first token", **_TOKEN_TIME, **_REPEATED),
    _time("generate/tpot_ms", "per token", **_TOKEN_TIME, **_REPEATED),
    _time("layers/forward_ms", "forward", use=_MAIN, **_PASS),
    _time("layers/backward_ms", "backward", use=_MAIN, of_backward_pass=True, **_PASS),
    _time("layers/optimized_ms", "optimized", use=Use.COMPARE),
    _time("operators/forward_ms", "forward", use=_MAIN, **_OPERATORS_SUM),
    _time("operators/backward_ms", "backward", use=Use.COMPARE, of_backward_pass=True, **_OPERATORS_SUM),
    _rate("loader/images_per_s", "loader", use=_MAIN | Use.BATCH_PLOT, **_REPEATED),
    Metric("tune/speedup", "speed-up", "", "higher", use=Use.HEADLINE),
    # Accuracy, from 0 to 1. Repeats score the same images, so they add nothing to the first.
    Metric("test/top1", "top-1", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    Metric("test/top5", "top-5", "", differs_above=0, **_ACCURACY),
    Metric("test/map", "mAP", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    Metric("test/map_area", "mAP by area", "", **_ACCURACY),
    Metric("test/coco_ap", "AP", "", use=Use.ACCURACY, differs_above=0, mention_above=0.01, **_ACCURACY),
    *(Metric(f"test/coco_{name}", label, "", **_ACCURACY) for name, label in COCO_PARTS.items()),
    # A detector in each scope.
    _time("latency/network_median_ms", "network", is_median=True),
    _time("latency/with_nms_median_ms", "with NMS", use=Use.COMPARE, is_median=True),
    _time("latency/end_to_end_median_ms", "end to end", use=Use.COMPARE, is_median=True),
    _rate("test/network_fps", "network", "FPS", use=Use.COMPARE),
    _rate("latency/network_fps", "network", "FPS"),
    _rate("latency/network_samples_per_s", "network", "samples/s"),
    _rate("latency/end_to_end_samples_per_s", "end to end", "samples/s"),
    _rate("*/with_nms_fps", "with NMS", "FPS"),
    _rate("*/end_to_end_fps", "end to end", "FPS"),
    Metric("*/nms_boxes_per_image", "reached NMS", "boxes"),
    Metric("*/detections_per_image", "detections an image", ""),
    # A sweep's job. In `sweep/*/speed`, the `*` is a phase.
    Metric("sweep*/speed", "speed", "", "higher"),
    Metric("sweep*/rank", "rank", "", "lower"),
    Metric("sweep/paired", "timed in pairs", ""),
    *(_rate(f"*/first_pass_{unit}_per_s", "first pass", f"{unit}/s") for unit in (*UNITS, "tokens")),
    _time("latency/first_pass_median_ms", "first pass", is_median=True),
    # What a phase measured.
    *(metric for unit in UNITS for metric in _for_each_unit(unit)),
    Metric("*/batch_size", "batch", ""),
    Metric("*/reference_batch_size", "reference batch", ""),
    Metric("*/iterations", "iterations", ""),
    Metric("*/seconds", "measured", "s"),
    Metric("*/wall_seconds", "wall clock", "s"),
    _time("*/projected_seconds", "projected", "s"),
    _time("*/step_ms", "step"),
    *(_rate(f"{phase}/gflop_per_s", "achieved", "GFLOP/s") for phase in ("train", "test")),
    Metric("train/loss", "loss", "", ranks=Combine.MEAN),
    Metric("train/skipped_steps", "skipped updates", "", "lower"),
    Metric("*/output_error", "distance from fp32's outputs", "", "lower"),
    # The distribution of latency.
    _time("latency/mean_ms", "mean"),
    _time("latency/min_ms", "min", repeats=Combine.MIN),
    _time("latency/p90_ms", "p90", percentile=Percentile(90, "latency")),
    _time("latency/p95_ms", "p95", percentile=Percentile(95, "latency")),
    _time("latency/p99_ms", "p99", percentile=Percentile(99, "latency"), mention_above=0.5),
    _time("latency/max_ms", "max", repeats=Combine.MAX),
    # benchmark=generate.
    *(
        _time(
            f"generate/{name}_p{rank}_ms",
            f"{label}, p{rank}",
            percentile=Percentile(rank, f"generate/{name}"),
        )
        for name, label in (("ttft", "first token"), ("tpot", "per token"))
        for rank in PERCENTILES.values()
    ),
    _time("generate/request_ms", "whole request", is_median=True),
    _rate("generate/decode_tokens_per_s", "decoding", "tokens/s"),
    _rate("generate/prefill_gflop_per_s", "prefill", "GFLOP/s"),
    _rate("generate/decode_gb_per_s", "decoding", "GB/s"),
    Metric("generate/prefill_compute_share", "share of the compute ceiling", "", "higher"),
    Metric("generate/decode_bandwidth_share", "share of the memory ceiling", "", "higher"),
    Metric("generate/kv_cache_mb", "KV cache", "MB", "lower"),
    Metric("generate/prompt_tokens", "prompt", "tokens"),
    Metric("generate/new_tokens", "output", "tokens"),
    Metric("generate/joules_per_token", "energy", "J/token", "lower"),
    # Before the clock starts.
    _time("model/build_seconds", "building", "s"),
    Metric("model/folded_layers", "batch norms folded", ""),
    Metric("*/warmup_seconds", "warm-up", "s"),
    Metric("*/warmup_iterations", "warm-up", "steps"),
    _time("*/first_step_seconds", "first step", "s"),
    _time("*/compile_seconds", "compiling", "s"),
    Metric("*/compile_cache_hits", "hits in the compiler's cache", ""),
    # An exported or quantized model. Only the first of several repeats finds the cache cold.
    _time("engine/export_seconds", "exporting", "s", repeats=Combine.FIRST),
    _time("engine/quantize_seconds", "quantizing", "s", repeats=Combine.FIRST),
    _time("engine/setup_seconds", "the engine's set-up", "s", repeats=Combine.FIRST),
    Metric("engine/cache_hits", "stages found in the cache", "", repeats=Combine.FIRST),
    Metric("engine/cache_misses", "stages not in the cache", "", repeats=Combine.FIRST),
    Metric("engine/model_mb", "model size", "MB", "lower"),
    Metric("engine/unquantized_model_mb", "model size before int8", "MB"),
    Metric("engine/calibration_samples", "calibrated on", "samples"),
    Metric("engine/accuracy_drop", "accuracy lost", "", repeats=Combine.FIRST),
    Metric("engine/fp32_accuracy", "accuracy in fp32", "", repeats=Combine.FIRST),
    Metric("engine/int8_accuracy", "accuracy in int8", "", repeats=Combine.FIRST),
    Metric("engine/accuracy_samples", "scored in both", "samples", repeats=Combine.FIRST),
    Metric("engine/cpu_nodes", "nodes left on the CPU", "", "lower"),
    _peak("engine/gpu_memory_mb", "the engine's own memory"),
    # Memory.
    _peak("train/peak_memory_mb", "peak memory", use=Use.SWEEP_CSV, mention_above=0.1),
    _peak("test/peak_memory_mb", "peak memory", use=Use.SWEEP_CSV, mention_above=0.1),
    _peak("latency/peak_memory_mb", "peak memory", mention_above=0.1),
    _peak("generate/peak_memory_mb", "peak memory", use=Use.SWEEP_CSV, mention_above=0.1),
    _peak("*/peak_memory_mb", "peak memory"),
    _peak("*/peak_reserved_mb", "peak reserved memory"),
    _peak("*/peak_host_memory_mb", "peak host memory"),
    Metric("*/driver_allocations", "calls to cudaMalloc", "", "lower", ranks=Combine.MAX),
    *(metric for prefix in ("", "predicted_") for metric in _memory(prefix)),
    _peak("memory/allocator_peak_mb", "the allocator's peak"),
    _peak("memory/reserved_mb", "reserved"),
    _peak("memory/outside_allocator_mb", "outside the allocator"),
    _peak("memory/process_peak_mb", "the whole process"),
    Metric("memory/max_batch_size", "largest batch", "", "higher", use=Use.COLUMN),
    Metric("memory/limit_mb", "limit", "MB"),
    Metric("*/batch_size_tries", "tries to find the batch", ""),
    # Other work on the CPU.
    Metric("*/cpu_wait_share", "share of CPU time lost to other processes", "", "lower", ranks=Combine.MAX),
    Metric("*/cpu_steal_share", "share of CPU time stolen by the host", "", "lower", ranks=Combine.MAX),
    # The GPU's state.
    Metric("*/gpu_sm_clock_mhz", "SM clock", "MHz", differs_above=0.02),
    Metric("*/gpu_min_sm_clock_mhz", "lowest SM clock", "MHz", repeats=Combine.MIN, ranks=Combine.MIN),
    Metric("*/gpu_memory_clock_mhz", "memory clock", "MHz", differs_above=0.02),
    Metric("*/gpu_max_temperature_c", "highest temperature", "°C", repeats=Combine.MAX, ranks=Combine.MAX),
    Metric("*/gpu_power_w", "power", "W", ranks=Combine.SUM),
    # Input against compute, with stored images.
    _time("*/input_wait_seconds", "input wait", "s"),
    Metric("*/input_wait_share", "share of input wait", "", "lower"),
    _time("*/compute_seconds", "compute", "s"),
    _time("*/first_batch_seconds", "first batch", "s"),
    Metric("*/input_bound", "input-bound", ""),
    # Several ranks.
    Metric("*/world_size", "ranks", ""),
    Metric("*/scaling_efficiency", "scaling", "", "higher"),
    Metric("*/rank_spread", "rank spread", "", "lower"),
    _time("train/communication_ms", "communication"),
    Metric("train/communication_share", "share of communication", "", "lower"),
    # benchmark=layers. A `*` is `forward` or `backward`.
    _time("layers/forward_backward_ms", "forward-backward", of_backward_pass=True),
    _rate("layers/fps", "forward rate", "FPS"),
    _rate("layers/samples_per_s", "forward rate", "samples/s"),
    Metric("layers/total_ms", "total", "ms"),
    _time("layers/*_rows_ms", "rows add up to"),
    _time("layers/*_kernel_ms", "kernels"),
    Metric("layers/*_idle_share", "share of GPU idle time", "", "lower"),
    Metric("layers/*_overhead_ms", "cost of instrumenting", "ms"),
    Metric("layers/*_overhead_error_ms", "margin of the cost of instrumenting", "ms"),
    Metric("layers/*_unattributed_ms", "in no row", "ms"),
    Metric("layers/*_macs", "arithmetic", "MACs"),
    Metric("layers/*_flops", "arithmetic", "FLOPs"),
    # The roofline.
    _rate("roofline/gflop_per_s", "compute ceiling", "GFLOP/s"),
    _rate("roofline/gb_per_s", "memory ceiling", "GB/s"),
    # benchmark=operators. A `*` is a case.
    _time("operators/*/median_ms", "forward", is_median=True, **_REPEATED),
    _time("operators/*/backward_median_ms", "backward", is_median=True, of_backward_pass=True),
    Metric("operators/cases", "cases", ""),
    Metric("operators/wrong", "wrong cases", "", "lower"),
    Metric("operators/unsupported", "cases that did not run", "", "lower"),
    # benchmark=loader. Names go on with the split, and with a stage, a kind of access or a worker count.
    _rate("loader/*/images_per_s", "loader", **_REPEATED),
    _rate("loader*/cold_images_per_s", "loader, cold"),
    _rate("loader/*/mb_per_s", "reading", "MB/s"),
    _time("loader/*/sample_ms", "reading a record"),
    _time("loader/*/submit_ms", "submitting the reads"),
    _time("loader/*/complete_ms", "completing the reads"),
    _time("loader/*/stages/*_ms", "stage"),
    Metric("loader*/workers", "workers", ""),
    Metric("loader*/records", "records", ""),
    Metric("loader*/size_mb", "size", "MB"),
    Metric("loader*/share_of_ram", "size over memory", ""),
    Metric("loader*/cached_share", "share in the page cache", ""),
    Metric("loader/ram_mb", "memory", "MB"),
    # ab, tune and a sweep's parent run. In `ab/*/ratio`, the `*` is the metric that was compared.
    Metric("ab*/ratio", "time B/A", "", "lower"),
    Metric("ab/pairs", "pairs of processes", ""),
    _time("tune/p99_ms", "p99"),
    Metric("tune/confirmed_speedup", "confirmed speed-up", "", "higher"),
    Metric("tune/winner", "the winner", ""),
    Metric("tune/trials", "trials", ""),
    *(Metric(f"sweep/{count}", count, "") for count in ("jobs", "ok", "skipped")),
)

COLUMN_REPEATS = {
    **dict.fromkeys(("error", "backward_error", "peak_memory_mb"), Combine.MAX),
    **dict.fromkeys(("min_ms", "backward_min_ms"), Combine.MIN),
    **dict.fromkeys(("images_per_s", "cold_images_per_s", "mb_per_s"), Combine.HARMONIC_MEAN),
    **dict.fromkeys(("forward_gflop_per_s", "backward_gflop_per_s"), Combine.HARMONIC_MEAN),
    **dict.fromkeys(("forward_gb_per_s", "backward_gb_per_s"), Combine.HARMONIC_MEAN),
}
"""How repeats combine in a table's column, where it is not by their mean."""
TIMED_COLUMNS = ("median_ms", "backward_median_ms", "images_per_s")
"""The columns of tables that hold a speed with a confidence interval."""


def is_interval_end(name: str) -> bool:
    return name.endswith(INTERVAL_ENDS)


def without_interval_end(name: str) -> str:
    return name.rpartition("_")[0] if is_interval_end(name) else name


@functools.cache
def find(name: str) -> Metric | None:
    """Return the declaration, or None for a name that this release does not know."""
    estimate = without_interval_end(name)
    return next((metric for metric in METRICS if fnmatchcase(estimate, metric.name)), None)


def declared(name: str) -> Metric:
    """Return the declaration of a metric that this release produces."""
    if metric := find(name):
        return metric
    raise KeyError(f"The metric {name} is not declared in {__name__}.")


def names(use: Use) -> list[str]:
    """Return the metrics that have any of these uses, in the order of their declarations."""
    return [metric.name for metric in METRICS if metric.use & use]


def timed_in_blocks(benchmark_kind: str) -> list[str]:
    """Return the benchmark's metrics that come from repeating one step, one for each of its phases."""
    by_phase = {name.partition("/")[0]: name for name in names(Use.BLOCKS)}  # samples/s is declared last.
    return [by_phase[phase] for phase in phases(benchmark_kind) if phase in by_phase]


def shown(wanted: Iterable[str], measured: Container[str]) -> list[str]:
    """Return the `wanted` metrics that were `measured`, with a throughput only in the model's own unit."""
    present = (name for name in wanted if name in measured)
    return [
        name
        for name in present
        if not any(own in measured for own in getattr(find(name), "in_own_units", ()))
    ]


def batch_unit(measured: Container[str], phase: str) -> str:
    """Return what the batches of `train` or `test` counted."""
    return "samples" if f"{phase}/samples" in measured or f"{phase}/scored_samples" in measured else "images"

"""The metrics that any phase may have, and the helpers with which a kind declares its own.

`NAME_low` and `NAME_high` are the ends of NAME's confidence interval, and share its declaration.
"""

from collections.abc import Container
from typing import Any

from runner.result.metric import Combine, Metric, Use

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


def time(name: str, label: str, unit: str = "ms", **options: Any) -> Metric:
    return Metric(
        name, label, unit, "lower", seconds_per_unit={"ms": 0.001, "s": 1.0}[unit], is_speed=True, **options
    )


def rate(name: str, label: str, unit: str = "images/s", **options: Any) -> Metric:
    return Metric(name, label, unit, "higher", repeats=Combine.HARMONIC_MEAN, is_speed=True, **options)


def peak(name: str, label: str, **options: Any) -> Metric:
    return Metric(name, label, "MB", "lower", repeats=Combine.MAX, ranks=Combine.MAX, **options)


def peak_memory(phase: str, **options: Any) -> Metric:
    return peak(f"{phase}/peak_memory_mb", "peak memory", of_process="on a CPU", **options)


MAIN = Use.COMPARE | Use.HEADLINE
"""The uses of a benchmark's main figure."""
MAIN_STEP = MAIN | Use.BLOCKS
"""The same, if it comes from repeating one step."""
FROM_REPEATS: dict[str, Any] = {"interval_from_repeats": True}
REPEATED: dict[str, Any] = FROM_REPEATS | {"warn_if_unsteady": True}


def _for_each_unit(unit: str) -> list[Metric]:
    """Declare the metrics that are named after what a batch counts."""
    one, per_s = unit.removesuffix("s"), f"{unit}/s"
    return [
        Metric(f"*/{unit}", "measured", unit),
        Metric(f"*/projected_{unit}", "projected", unit),
        Metric(f"*/gflop_per_{one}", "arithmetic", f"GFLOP/{one}"),
        Metric(f"*/joules_per_{one}", "energy", f"J/{one}", "lower", ranks=Combine.MEAN),
        rate(f"*/compute_{unit}_per_s", "compute alone", per_s),
        rate(f"*/loader_{unit}_per_s", "loader alone", per_s),
        rate(f"*/single_{unit}_per_s", "one rank alone", per_s),
    ]


# A full name must come before a pattern that also fits it.
SHARED_METRICS = (
    # A detector in each scope.
    rate("*/with_nms_fps", "with NMS", "FPS"),
    rate("*/end_to_end_fps", "end to end", "FPS"),
    Metric("*/nms_boxes_per_image", "reached NMS", "boxes"),
    Metric("*/detections_per_image", "detections an image", ""),
    # A sweep's job. In `sweep/*/speed`, the `*` is a phase.
    Metric("sweep*/speed", "speed", "", "higher"),
    Metric("sweep*/rank", "rank", "", "lower"),
    Metric("sweep/paired", "timed in pairs", ""),
    # What a phase measured.
    Metric("*/arithmetic_share/*", "share of the multiply-adds", "", repeats=Combine.FIRST),
    *(metric for unit in UNITS for metric in _for_each_unit(unit)),
    Metric("*/cost_per_million", "cost of a million", "", "lower", is_speed=True),
    Metric("*/tokens", "measured", "tokens"),
    Metric("*/padding_share", "padding", "", "lower"),
    Metric("*/truncated_samples", "truncated", "texts"),
    Metric("*/truncated_tokens", "lost to truncation", "tokens"),
    Metric("*/shapes_warmed_up", "shapes in the warm-up", ""),
    Metric("*/batch_size", "batch", ""),
    Metric("*/reference_batch_size", "reference batch", ""),
    Metric("*/iterations", "iterations", ""),
    Metric("*/seconds", "measured", "s"),
    Metric("*/wall_seconds", "wall clock", "s"),
    time("*/projected_seconds", "projected", "s"),
    time("*/step_ms", "step"),
    Metric("*/output_error", "distance from fp32's outputs", "", "lower"),
    # Before the clock starts.
    time("model/build_seconds", "building", "s"),
    Metric("model/folded_layers", "batch norms folded", ""),
    Metric("*/warmup_seconds", "warm-up", "s"),
    Metric("*/warmup_iterations", "warm-up", "steps"),
    time("*/first_step_seconds", "first step", "s", of_steps=False),
    time("*/compile_seconds", "compiling", "s", of_steps=False),
    Metric("*/compile_cache_hits", "hits in the compiler's cache", ""),
    # An exported or quantized model. Only the first of several repeats finds the cache cold.
    time("engine/export_seconds", "exporting", "s", repeats=Combine.FIRST),
    time("engine/quantize_seconds", "quantizing", "s", repeats=Combine.FIRST),
    time("engine/setup_seconds", "the engine's set-up", "s", repeats=Combine.FIRST),
    Metric("engine/cache_hits", "stages found in the cache", "", repeats=Combine.FIRST),
    Metric("engine/cache_misses", "stages not in the cache", "", repeats=Combine.FIRST),
    Metric("engine/model_mb", "model size", "MB", "lower"),
    Metric("engine/unquantized_model_mb", "model size before quantizing", "MB"),
    Metric("engine/weight_share/*", "share of the products' weights", "", repeats=Combine.FIRST),
    Metric("engine/calibration_samples", "calibrated on", "samples"),
    Metric("engine/accuracy_drop", "accuracy lost", "", repeats=Combine.FIRST),
    Metric("engine/fp32_accuracy", "accuracy in fp32", "", repeats=Combine.FIRST),
    Metric("engine/int8_accuracy", "accuracy in int8", "", repeats=Combine.FIRST),
    Metric("engine/accuracy_samples", "scored in both", "samples", repeats=Combine.FIRST),
    Metric("engine/cosine", "cosine with fp32", "", "higher", repeats=Combine.FIRST, negligible=0.0005),
    Metric("engine/min_cosine", "lowest cosine with fp32", "", "higher", repeats=Combine.FIRST),
    Metric("engine/agreement_samples", "compared with fp32", "samples", repeats=Combine.FIRST),
    Metric("engine/cpu_nodes", "nodes left on the CPU", "", "lower"),
    peak("engine/gpu_memory_mb", "the engine's own memory"),
    # Memory.
    peak_memory("*"),
    peak("*/peak_reserved_mb", "peak reserved memory"),
    peak("*/peak_host_memory_mb", "peak host memory", of_process="always"),
    Metric("*/driver_allocations", "calls to cudaMalloc", "", "lower", ranks=Combine.MAX),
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
    time("*/input_wait_seconds", "input wait", "s"),
    Metric("*/input_wait_share", "share of input wait", "", "lower"),
    time("*/compute_seconds", "compute", "s"),
    time("*/first_batch_seconds", "first batch", "s"),
    Metric("*/input_bound", "input-bound", ""),
    # Several ranks.
    Metric("*/world_size", "ranks", ""),
    Metric("*/scaling_efficiency", "scaling", "", "higher"),
    Metric("*/rank_spread", "rank spread", "", "lower"),
    # The roofline.
    rate("roofline/gflop_per_s", "compute ceiling", "GFLOP/s"),
    rate("roofline/gb_per_s", "memory ceiling", "GB/s"),
    # A sweep's parent run.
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


def batch_unit(measured: Container[str], phase: str) -> str:
    """Return what the batches of `train` or `test` counted."""
    return "samples" if f"{phase}/samples" in measured or f"{phase}/scored_samples" in measured else "images"

"""Every warning's code, declared once. docs/warnings.md explains them."""

from typing import Literal

WarningCode = Literal[
    # Too little was measured.
    "few_samples",
    "small_set",
    # The timing is unsteady.
    "contended",
    "noisy",
    "drift",
    "unsteady",
    # Values that distort the time.
    "nonfinite_output",
    "nonfinite_metric",
    "denormals",
    "untrained_nms",
    "synthetic_nms",
    # The accuracy may not be the model's.
    "class_order",
    "near_chance",
    "annotation_size",
    "padding_matters",
    # A setting does not do what you asked.
    "no_effect",
    "settings_changed",
    "weight_type",
    "little_autocast",
    "emulated_precision",
    "oversubscribed",
    "compile_unchecked",
    "graph_breaks",
    # From an engine or int8.
    "output_mismatch",
    "synthetic_calibration",
    "no_attention_mask",
    "little_quantized",
    "no_accuracy_to_lose",
    "nodes_on_cpu",
    # Files.
    "not_saved",
    # On a GPU.
    "gpu_unusable",
    "batch_reduced",
    "autotuned",
    "driver_allocations",
    "throttled",
    "gpu_shared",
    "no_nvml",
    # From `benchmark=layers`.
    "rows_disagree",
    "stalled_rows",
    "launch_bound",
    "no_kernel_times",
    "varying_graph",
    "eager_rows",
    # From `benchmark=serve`.
    "backlog_grows",
    "generator_late",
    "limit_not_met",
    "not_confirmed",
    # From `benchmark=operators`.
    "wrong_result",
    # From `benchmark=loader`.
    "synthetic",
    "short_pass",
    "larger_than_memory",
    "not_cold",
]
Codes = tuple[WarningCode, ...]

SYMPTOMS: Codes = ("noisy", "drift", "unsteady", "rows_disagree", "stalled_rows", "short_pass")
"""The warnings that other work on the CPU brings about. `contended` then stands for them."""
NOISE_WARNINGS: Codes = (*SYMPTOMS, "contended", "few_samples")
"""The warnings that are about one process's own timing, and do not apply to `ab`."""
REMEDIED_BY_PAIRING: Codes = ("contended", "unsteady", "few_samples")
"""The warnings about a job's first pass that do not apply to its paired figure."""
NOT_FIT_TO_DEPLOY: Codes = ("synthetic_calibration", "no_attention_mask")
"""The warnings about an exported file whose speed holds all the same."""
NO_FIGURE: dict[WarningCode, str] = {
    "limit_not_met": "no rate meets the limit",
    "not_confirmed": "no rate was confirmed",
    "backlog_grows": "its backlog grows",
}
"""The warnings that may stand in place of a job's main figure, each with the reason in a few words."""

"""Decide from a trial's warm-up whether it is worth timing."""

import math

from runner.result import Section, quality
from runner.result.accuracy import DROP
from runner.result.warning_codes import WarningCode
from runner.spec.run import RunSpec
from runner.workflows.tune.trial import Limits, Trial

DISQUALIFYING: dict[WarningCode, str] = {
    "no_effect": "it has no effect here",
    "nonfinite_output": "its output is not finite",
    "output_mismatch": "its outputs do not match fp32's",
    "little_quantized": "little of it is in int8",
}
"""Warnings that rule a candidate out, unless the starting point has them too."""


def record(trial: Trial, spec: RunSpec, section: Section) -> None:
    """Fill in the trial's batch, peak memory, output error and loss of accuracy."""
    kind, metrics = spec.benchmark.kind, section.metrics
    trial.batch_size = int(metrics[f"{kind}/batch_size"])  # An exported model may fix its own.
    trial.unit = "images" if section.model.get("unit", "images") == "images" else "samples"
    trial.peak_memory_mb = metrics[f"{kind}/peak_memory_mb"]
    trial.accuracy_drop = metrics.get(DROP)
    trial.model_mb = metrics.get("engine/model_mb")
    trial.cosine = metrics.get("engine/cosine")
    is_reference = quality.is_reference(spec.model_dump(), section.model)
    trial.kl_divergence = 0.0 if is_reference else metrics.get(quality.KL)
    trial.top_token_agreement = metrics.get(quality.AGREEMENT)
    if f"{quality.KL}_low" in metrics:
        trial.kl_interval = metrics[f"{quality.KL}_low"], metrics[f"{quality.KL}_high"]
    if spec.needs_export or trial.cosine is not None:
        error = metrics.get("engine/output_error", math.inf)
    else:
        error = metrics.get(f"{kind}/output_error", 0.0)
    trial.output_error = error if math.isfinite(error) else None


def why_rejected(
    trial: Trial, spec: RunSpec, section: Section, limits: Limits, starting_warnings: set[WarningCode]
) -> str | None:
    codes = {warning.code for warning in section.warnings}
    is_scored = spec.quantize and limits.allow_quantization
    allowed = starting_warnings | ({"output_mismatch"} if is_scored else set())
    if faults := (codes - allowed) & DISQUALIFYING.keys():
        return DISQUALIFYING[min(faults)]
    if "channels_last" in trial.changes and section.model.get("unit") == "tokens":
        return DISQUALIFYING["no_effect"]
    if trial.output_error is None:
        return "its outputs, or fp32's, are not finite or differ in shape"
    if limits.kl_divergence is not None:  # One that is over it is still timed, to show what it would gain.
        return (
            None
            if trial.kl_divergence is not None
            else f"it has no KL divergence: {section.scopes[quality.KL]}"
        )
    if spec.quantize:  # int8 is always further from fp32 than rounding is, so its accuracy decides.
        if limits.output_error is not None and trial.output_error > limits.output_error:
            return f"its outputs are {trial.output_error:.2%} from fp32's, past --max-output-error"
        return _why_too_inaccurate(trial, codes, limits.accuracy_drop)
    if spec.model.kind == "onnx" and "int8" in section.model.get("weight_type", ""):
        return None  # The user's file has no fp32 form to be near.
    if trial.output_error > limits.tolerance:
        return f"its outputs are {trial.output_error:.2%} from fp32's, past --tolerance"
    return None


def _why_too_inaccurate(trial: Trial, warning_codes: set[WarningCode], limit: float | None) -> str | None:
    if limit is None:
        return None
    if trial.accuracy_drop is None:
        return "the data has no labels that the model can be scored on"
    if "no_accuracy_to_lose" in warning_codes:
        return "the model is near chance in fp32, so its loss of accuracy is not known"
    if trial.accuracy_drop > limit:
        return f"it loses {trial.accuracy_drop:.4f} of accuracy, past --max-accuracy-drop"
    return None

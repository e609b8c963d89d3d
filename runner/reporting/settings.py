"""Describe the settings that were in force in a run, in the same words everywhere."""

from typing import Any

from runner.result import Result, environment, flattened

ENGINES = {"onnxruntime": "ONNX Runtime", "openvino": "OpenVINO"}
PROVIDERS = {"CUDAExecutionProvider": "CUDA", "TensorrtExecutionProvider": "TensorRT"}
DESCRIBED_KEYS = {
    *("engine", "provider", "quantize", "precision", "weights_dtype", "model.attention"),
    "model.optimizer.name",
    *(key.name for key in environment.KEYS if key.is_setting),
}
"""The config keys whose effect `describe` shows."""


def describe(result: Result) -> list[str]:
    """Name the engine unless it is PyTorch, the types that it computes in, and every unusual setting."""
    model, entries = result.model, flattened(result.environment)
    parts = _engine_and_precision(entries)
    if "weight_type" in model:
        parts.append(f"{model['weight_type']} weights")
    if "attention" in model:
        parts.append(f"{model['attention']} attention")
    if model.get("optimizer", "SGD") != "SGD":
        parts.append(model["optimizer"])
    for key in environment.KEYS:
        value = entries.get(key.name)
        if key.is_setting and value is not None and value != key.usual:
            parts.append(key.text.format(value) or _as_override(key.name, value))
    return parts


def _as_override(name: str, value: object) -> str:
    return name if value is True else f"{name}={str(value).lower()}"


def _engine_and_precision(entries: dict[str, Any]) -> list[str]:
    engine, precision = ENGINES.get(entries.get("engine", "")), entries.get("precision")
    if provider := PROVIDERS.get(entries.get("provider", "")):
        engine = f"{engine} with {provider}"
    if method := entries.get("quantization"):
        precision = f"{method} int8" + (f" and {precision}" if precision != "fp32" else "")
    return [part for part in (engine, precision) if part]

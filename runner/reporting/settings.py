"""Describe the settings that were in force in a run, in the same words everywhere."""

from typing import Any

from runner.result import Result, arithmetic, environment, flattened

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
    parts = [part for part in (_engine(entries), _precision(result)) if part]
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


def _engine(entries: dict[str, Any]) -> str | None:
    engine = ENGINES.get(entries.get("engine", ""))
    provider = PROVIDERS.get(entries.get("provider", ""))
    return f"{engine} with {provider}" if provider else engine


def _precision(result: Result) -> str | None:
    """Name the types that were observed, or if none was, those that the settings give."""
    precision, method = result.environment.get("precision"), result.environment.get("quantization")
    observed = {
        phase: _observed_types(shares, method)
        for phase, shares in arithmetic.by_phase(result.metrics).items()
    }
    if len(texts := set(observed.values())) > 1:
        return ", ".join(f"{text} in {phase}" for phase, text in observed.items())
    if texts:
        return texts.pop()
    if method:
        others = [name for name in str(precision).split("+") if name not in ("fp32", "int8")]
        return " and ".join([f"{method} int8", *others])
    return precision


def _observed_types(shares: dict[str, float], method: str | None) -> str:
    names = arithmetic.notable(shares)
    labels = [f"{method} int8" if method and name == "int8" else name for name in names]
    if len(names) > 1:
        labels = [f"{shares[name]:.0%} {label}" for name, label in zip(names, labels, strict=True)]
    return " and ".join(labels) + (" with int8 weights" if method == "weight-only" else "")

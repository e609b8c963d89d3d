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
    weights = _quantized_weights(result)
    observed = {
        phase: _observed_types(shares, method, weights)
        for phase, shares in arithmetic.by_phase(result.metrics).items()
    }
    if len(texts := set(observed.values())) > 1:
        return ", ".join(f"{text} in {phase}" for phase, text in observed.items())
    if texts:
        return texts.pop()
    if method:
        others = [name for name in str(precision).split("+") if name not in ("fp32", "int8")]
        return " and ".join([f"{method} {weights}", *others])
    return precision


def _quantized_weights(result: Result) -> str:
    prefix = arithmetic.WEIGHT_SHARE
    shares = {
        name.removeprefix(prefix): each for name, each in result.metrics.items() if name.startswith(prefix)
    }
    return _with_shares(shares, {}) or "int8"


def _observed_types(shares: dict[str, float], method: str | None, weights: str) -> str:
    types = _with_shares(shares, {"int8": f"{method} int8"} if method else {})
    return f"{types} with {weights} weights" if method == "weight-only" or weights != "int8" else types


def _with_shares(shares: dict[str, float], labels: dict[str, str]) -> str:
    names = arithmetic.notable(shares)
    if len(names) == 1:
        return labels.get(names[0], names[0])
    return " and ".join(f"{shares[name]:.0%} {labels.get(name, name)}" for name in names)

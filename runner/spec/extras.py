"""The optional extras that engines and quantization need. Nothing here imports their libraries."""

import importlib.util
import os
import sys

from runner.errors import MissingExtra
from runner.spec.run import RunSpec

MODULES = {
    "onnxruntime": ("onnxruntime", "onnx", "onnxscript"),
    "openvino": ("openvino", "nncf", "onnx", "onnxscript"),
    "onnxruntime-genai": ("onnxruntime_genai", "onnxruntime", "onnx", "onnxscript", "transformers"),
    "openvino-genai": ("openvino_genai", "openvino", "nncf", "onnx", "onnxscript", "transformers"),
    "torchao": ("torchao",),
    "transformers": ("transformers",),
}


def is_installed(extra: str) -> bool:
    return all(map(importlib.util.find_spec, MODULES[extra]))


def install_command(extra: str) -> str:
    return f"pip install '.[{extra}]'"


def of_engine(engine: str, spec: RunSpec) -> str:
    return f"{engine}-genai" if spec.benchmark.generates else engine


def needed(spec: RunSpec) -> dict[str, str]:
    """Return each setting that needs an extra, with that extra."""
    by_setting = {
        "model=onnx": "onnxruntime" if spec.model.kind == "onnx" else None,
        "dataset=text": "transformers" if spec.dataset.kind == "text" else None,
        f"engine={spec.engine}": of_engine(spec.engine, spec) if spec.engine != "torch" else None,
        f"quantize={spec.quantize} in PyTorch": "torchao"
        if spec.quantize and spec.engine == "torch"
        else None,
    }
    return {setting: extra for setting, extra in by_setting.items() if extra}


def check(spec: RunSpec) -> None:
    """Raise MissingExtra unless everything that the run's engine needs is installed."""
    for setting, extra in needed(spec).items():
        if not is_installed(extra):
            raise MissingExtra(f"{setting} needs an optional extra. Run: {install_command(extra)}")


def disable_telemetry() -> None:
    """Call this before importing ONNX Runtime, OpenVINO or NNCF, which otherwise report on their use."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

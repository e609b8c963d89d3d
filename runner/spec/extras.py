"""The optional extras that engines and int8 need. Nothing here imports their libraries."""

import importlib.util
import os
import sys

from runner.errors import MissingExtra
from runner.spec.run import RunSpec

MODULES = {
    "onnxruntime": ("onnxruntime", "onnx", "onnxscript"),
    "openvino": ("openvino", "nncf", "onnx", "onnxscript"),
    "torchao": ("torchao",),
}


def is_installed(extra: str) -> bool:
    return all(map(importlib.util.find_spec, MODULES[extra]))


def install_command(extra: str) -> str:
    return f"pip install '.[{extra}]'"


def check(spec: RunSpec) -> None:
    """Raise MissingExtra unless everything that the run's engine needs is installed."""
    needed = {
        "model=onnx": "onnxruntime" if spec.model.kind == "onnx" else None,
        f"engine={spec.engine}": spec.engine if spec.engine != "torch" else None,
        "quantize=int8 in PyTorch": "torchao" if spec.quantize and spec.engine == "torch" else None,
    }
    for setting, extra in needed.items():
        if extra and not is_installed(extra):
            raise MissingExtra(f"{setting} needs an optional extra. Run: {install_command(extra)}")


def disable_telemetry() -> None:
    """Call this before importing ONNX Runtime, OpenVINO or NNCF, which otherwise report on their use."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

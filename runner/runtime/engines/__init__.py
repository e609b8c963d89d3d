"""Engines, which turn a network into the step that is timed. Each is one package here."""

from runner.runtime.devices import Device
from runner.runtime.engines.base import Engine
from runner.runtime.engines.pytorch.engine import PyTorchEngine
from runner.spec.run import RunSpec


def select(spec: RunSpec, device: Device) -> Engine:
    """Return the run's engine. One that needs an optional extra is imported only if it is chosen."""
    if spec.engine == "onnxruntime":
        from runner.runtime.engines.onnxruntime.engine import OnnxRuntimeEngine

        return OnnxRuntimeEngine(spec, device)
    if spec.engine == "openvino":
        from runner.runtime.engines.openvino.engine import OpenVinoEngine

        return OpenVinoEngine(spec, device)
    return PyTorchEngine(spec, device)

"""Engines, which turn a network into the step that is timed. Each is one module or package here."""

from runner.runtime.devices import Device
from runner.runtime.engines.base import Engine
from runner.runtime.engines.pytorch.engine import PyTorchEngine
from runner.spec.run import RunSpec


def select(spec: RunSpec, device: Device) -> Engine:
    """Return the run's engine. PyTorch is the only one."""
    return PyTorchEngine(spec, device)

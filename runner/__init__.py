"""Time neural networks from YAML, on GPU or CPU, into MLflow."""

from runner.api import ab, frame, load, run, sweep
from runner.errors import InputError

__all__ = ["InputError", "ab", "frame", "load", "run", "sweep"]

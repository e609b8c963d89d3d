"""`model=onnx`, and what the engines read from an ONNX graph."""

from runner.spec.extras import disable_telemetry

disable_telemetry()

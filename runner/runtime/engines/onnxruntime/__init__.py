"""ONNX Runtime as an engine, on a CPU or through its CUDA or TensorRT provider."""

from runner.spec.extras import disable_telemetry

disable_telemetry()

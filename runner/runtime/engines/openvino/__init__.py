"""OpenVINO as an engine, on a CPU."""

from runner.spec.extras import disable_telemetry

disable_telemetry()

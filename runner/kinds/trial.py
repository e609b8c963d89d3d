"""One setting that `tune` tried."""

from runner.kinds.common.kind import Kind
from runner.result.metric import Metric, Use
from runner.result.metrics import UNITS, rate, time
from runner.spec.benchmark import BenchmarkSpec

METRICS = (
    Metric("tune/speedup", "speed-up", "", "higher", use=Use.HEADLINE),
    time("tune/p99_ms", "p99"),
    Metric("tune/winner", "the winner", ""),
    *(rate(f"tune/{unit}_per_s", "trial", f"{unit}/s") for unit in UNITS),
)

KIND: Kind[BenchmarkSpec] = Kind("trial", METRICS)

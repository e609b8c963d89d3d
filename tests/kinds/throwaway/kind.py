"""`benchmark=forward`: a benchmark that exists only in a test. This file becomes `kinds/forward.py`."""

from runner.kinds.common.kind import Kind
from runner.result.metrics import MAIN_STEP, REPEATED, time
from runner.spec.base import Count
from runner.spec.benchmark import BenchmarkSpec


class ForwardSpec(BenchmarkSpec):
    calls: Count


KIND = Kind(
    "forward",
    (time("forward/call_ms", "one call", use=MAIN_STEP, **REPEATED),),
    settings=ForwardSpec,
    single_requests=True,
    conflict=lambda run, settings: "It cannot compile." if run.compile else None,
    finding=lambda result: f"A call takes {result.metrics['forward/call_ms']:.0f} ms.",
)

"""Each row's time inside GPU kernels, from a few extra passes under PyTorch's profiler.

Events around a layer measure its kernels plus any time that the GPU sat waiting for them to be launched.
The profiler gives kernel durations alone. A kernel belongs to the row in which the host launched it.
"""

import bisect
import itertools
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from torch import profiler

from runner import scratch
from runner.benchmarks.layers.passes import Passes
from runner.benchmarks.layers.probe import Probe, Span, SpanKey
from runner.benchmarks.layers.survey import Survey

MARK = "runner.mark"
"""The name of the profiler annotation that is recorded at each stamp."""
PASSES = 3
ON_DEVICE = ("kernel", "gpu_memcpy", "gpu_memset")
LAUNCHES = ("cuda_runtime", "cuda_driver")

KernelSeconds = tuple[dict[SpanKey, float], dict[SpanKey, float]]
"""Each span's kernel time in the forward pass, and in the backward pass."""


def kernel_seconds(passes: Passes, survey: Survey) -> KernelSeconds | None:
    """Profile some passes, and return each span's kernel time.

    Return None if the profiler saw no kernels, as when CUPTI is missing or in use by another profiler.
    """
    activities = [profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.CUDA]
    return attribute(*record(passes, survey, activities))


def record(
    passes: Passes, survey: Survey, activities: list[profiler.ProfilerActivity]
) -> tuple[list[dict[str, Any]], list[tuple[list[Span], list[Span]]]]:
    """Return the profiler's events and each pass's spans. A span's stamps index the `MARK` events."""
    numbers = itertools.count()

    def stamp() -> int:
        # Recording the mark calls a torch function, which the probe must not count as a row.
        with torch._C.DisableTorchFunction(), profiler.record_function(MARK):
            return next(numbers)

    probe = Probe(survey.plan, stamp)
    with profiler.profile(activities=activities) as profile:
        spans = [passes.probed(probe) for _ in range(PASSES)]
    with scratch.folder() as folder:
        profile.export_chrome_trace(str(trace := folder / "trace.json"))
        return json.loads(trace.read_text(encoding="utf-8", errors="replace"))["traceEvents"], spans


def attribute(
    events: list[dict[str, Any]], passes: list[tuple[list[Span], list[Span]]]
) -> KernelSeconds | None:
    """Assign each kernel's time to the span that launched it, and average over the passes."""
    marks = sorted(e["ts"] for e in events if e.get("cat") == "user_annotation" and e["name"] == MARK)
    launched = {
        e["args"]["correlation"]: e["ts"]
        for e in events
        if e.get("cat") in LAUNCHES and "correlation" in e["args"]
    }
    after_mark: dict[int, float] = defaultdict(float)
    for correlation, busy in busy_seconds(events):
        if correlation in launched:
            after_mark[bisect.bisect_right(marks, launched[correlation]) - 1] += busy
    last_stamp = max(span.end for directions in passes for spans in directions for span in spans)
    if not after_mark or len(marks) != last_stamp + 1:
        return None
    found: KernelSeconds = (defaultdict(float), defaultdict(float))
    for directions in passes:
        for seconds, spans in zip(found, directions, strict=True):
            for key, start, end in spans:
                seconds[key] += sum(after_mark[mark] for mark in range(start, end)) / len(passes)
    return found


def busy_seconds(events: list[dict[str, Any]]) -> Iterator[tuple[int | None, float]]:
    """Yield each kernel's correlation ID, and its duration minus any overlap with earlier kernels.

    Kernels can overlap, as when cuDNN runs a convolution's groups on separate streams.
    """
    free_at = -math.inf
    for event in sorted((e for e in events if e.get("cat") in ON_DEVICE), key=lambda e: e["ts"]):
        overlap = max(free_at - event["ts"], 0.0)
        yield event["args"].get("correlation"), max(event["dur"] - overlap, 0.0) / 1e6
        free_at = max(free_at, event["ts"] + event["dur"])

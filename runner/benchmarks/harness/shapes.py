"""Warm a step up on every shape that it will meet, so that none is compiled or autotuned on the clock."""

import contextlib
import statistics
import time
from collections.abc import Iterable, Iterator

from runner.benchmarks.harness.phase import Phase
from runner.data.feed import Feed
from runner.errors import Unsupported
from runner.inputs.batches import Batch, all_tensors
from runner.runtime.engines.base import Step
from runner.runtime.measure import time_once
from runner.runtime.settings import uses_cuda_graphs
from runner.spec.run import GRAPH_MODES

COMPARED, NEGLIGIBLE = 7, 1.05
"""If the first step on each of so many shapes takes less than this multiple of the second, no more run."""
MOST_GRAPHS = 1024


def warm_up_on_feed(phase: Phase, step: Step, feed: Feed, items: int) -> None:
    """Warm up on the shapes of the feed's first `items` samples, if lengths vary."""
    if phase.shortest_batches:
        with contextlib.closing(feed.batches(items)) as batches:
            warm_up(phase, step, batches)


def warm_up(phase: Phase, step: Step, batches: Iterable[Batch]) -> None:
    """Run the step once on each shape. Unless each needs a set-up of its own, stop at `warmup.limit_s`."""
    context, spec = phase.context, phase.context.spec
    captures = uses_cuda_graphs(spec, context.device) or (
        context.device.is_gpu and spec.compile in GRAPH_MODES
    )
    must_finish = captures or _sets_up_each_size(phase)
    agree = context.group.max_over_ranks if phase.lockstep else float
    clock, ratios = context.device.latency_clock(), list[float]()
    seconds, compiling_s, count = 0.0, 0.0, 0
    for count, batch in enumerate(_new_shapes(phase, batches), 1):
        if captures and count > MOST_GRAPHS:
            raise Unsupported(
                f"The batches have over {MOST_GRAPHS:,} shapes, and each needs a CUDA graph of its own. "
                "Lower dataset.max_length, or run without CUDA graphs."
            )
        context.progress(f"{phase.name}: warming up on each shape", count, None)
        compiled = context.engine.watch_compiler(phase.name)
        first = time_once(lambda: step(batch), clock)  # noqa: B023
        seconds += first
        compiling_s += first if compiled().happened else 0.0
        if count <= COMPARED or captures:  # A compiled step records its graph on the second call.
            ratios.append(first / (second := time_once(lambda: step(batch), clock)))  # noqa: B023
            seconds += second
        is_cheap = count == COMPARED and statistics.median(ratios) < NEGLIGIBLE
        is_enough = is_cheap and not (context.device.is_gpu or spec.compile)
        if not must_finish and agree(is_enough or seconds - compiling_s > spec.warmup.limit_s):
            break
    metrics = phase.section.metrics
    for name, more in {"shapes_warmed_up": count, "warmup_seconds": seconds}.items():
        phase.record(**{name: metrics.get(f"{phase.name}/{name}", 0) + more})


def _sets_up_each_size(phase: Phase) -> bool:
    """Whether each batch size is exported, lowered or autotuned apart. None is if the lengths vary."""
    spec = phase.context.spec
    is_converted_apart = spec.needs_export and (spec.engine == "torch" or not phase.open_axes)
    return not phase.shortest_batches and (phase.context.device.is_gpu or is_converted_apart)


def _new_shapes(phase: Phase, batches: Iterable[Batch]) -> Iterator[Batch]:
    """Ranks in lockstep all get a batch if it is new to any of them. Reading data has `warmup.limit_s`."""
    context, seen, reading_s = phase.context, set(), 0.0
    agree = context.group.max_over_ranks if phase.lockstep else float
    began = time.perf_counter()
    for batch in batches:
        reading_s += time.perf_counter() - began
        shape = tuple(each.shape for each in all_tensors(batch))
        if agree(shape not in seen):
            seen.add(shape)
            yield batch
        if phase.shortest_batches and agree(reading_s > context.spec.warmup.limit_s):
            return
        began = time.perf_counter()

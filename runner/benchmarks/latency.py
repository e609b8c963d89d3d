"""`benchmark=latency`: one request at a time, each timed until its result is ready."""

from collections.abc import Iterator

import numpy as np

from runner import summary
from runner.benchmarks import detection, work
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, fed, resident
from runner.execution.settings import autocast_scope
from runner.execution.steps import inference
from runner.measure import Case
from runner.result import Samples, Section
from runner.spec.benchmark import LatencySpec

PERCENTILES = (90, 95, 99)


def run(context: Context) -> Iterator[Section]:
    assert isinstance(context.spec.benchmark, LatencySpec)
    iterations = context.spec.benchmark.iterations
    phase = Phase(context, "latency")
    network = context.network(phase.section, inference=True)
    batch_size = context.batch_size("single")
    feed = context.feed(network, batch_size, training=False, on_demand=True)
    batch = resident(feed, batch_size)
    infer, post = inference(network, context.spec, context.device), detection.post_processing(network)

    phase.warm_up((lambda batch: post(infer(batch))) if post else infer, [batch])
    work.check_output(phase, infer(batch))
    stored = feed.records is not None
    with fed(feed, iterations * batch_size) as inputs:
        case = Case(infer, inputs, fetched=stored, post=post)
        samples = phase.time(case, context.device.latency_clock(), iterations * batch_size)

    section = phase.section
    scopes = detection.by_scope(samples, samples if stored else None)
    _distribution(phase, scopes["network"])
    precision = autocast_scope(context.spec, inference=True)
    section.scopes["latency"] = f"network only, on input already on the device; {feed.description}{precision}"
    section.samples["latency"] = samples
    section.warnings.extend(summary.cautions("latency", samples))
    if (done := len(samples.seconds)) < iterations:
        section.warnings.append(summary.cut_short("latency", done, iterations, "iterations"))
    if len(scopes) > 1:
        for scope, part in scopes.items():
            section.metrics.update(_median_and_fps(f"latency/{scope}_", part))
            section.scopes[f"latency/{scope}_fps"] = f"{detection.SCOPES[scope]}, batch {batch_size}"
    if post:
        detection.report_candidates(phase, network, post(infer(batch)), stored)
    yield section


def _median_and_fps(prefix: str, samples: Samples) -> dict[str, float]:
    median = summary.median_ms(f"{prefix}median_ms", samples)
    inverse = {"": "", "_low": "_high", "_high": "_low"}
    return median | {
        f"{prefix}fps{inverse[name.removeprefix(f'{prefix}median_ms')]}": 1000 * samples.items[0] / value
        for name, value in median.items()
    }


def _distribution(phase: Phase, samples: Samples) -> None:
    times = 1000 * np.array(samples.seconds)
    phase.section.metrics.update(_median_and_fps("latency/", samples))
    phase.record(
        mean_ms=float(times.mean()),
        min_ms=float(times.min()),
        max_ms=float(times.max()),
        iterations=len(times),
        batch_size=samples.items[0],
        **{f"p{rank}_ms": float(np.percentile(times, rank)) for rank in PERCENTILES},
    )
    if thin := [f"p{rank}" for rank in PERCENTILES if len(times) * (100 - rank) < 100]:
        phase.section.notes.append(
            f"latency: {len(times)} requests are too few to tell {', '.join(thin)} from the maximum."
        )

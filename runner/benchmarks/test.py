"""`benchmark=test`: one pass over a validation set."""

from collections.abc import Iterator
from typing import Any

from runner import summary
from runner.benchmarks import detection, input_verdict, scaling, scoring, work
from runner.benchmarks.context import Context
from runner.benchmarks.phase import Phase, fed, resident
from runner.data.feed import Feed
from runner.data.synthetic import head
from runner.execution.settings import autocast_scope
from runner.execution.steps import inference
from runner.inputs import Batch
from runner.measure import Case
from runner.result import Section
from runner.spec.benchmark import StandardSpec, TestSpec


def run(context: Context) -> Iterator[Section]:
    phase = Phase(context, "test")
    network = context.network(phase.section, inference=True)
    batch_size = context.batch_size("test")
    feed = context.feed(network, context.own_share(batch_size), training=False)
    images = _images(phase, feed)
    if images < batch_size:
        phase.warn("small_set", f"{images} images do not fill a batch of {batch_size}.", "Lower batch_size.")
    own_images = context.own_share(images, "benchmark.images")
    batch = resident(feed, min(context.own_share(batch_size), own_images))
    flops = work.inference_flops(phase, network, batch)
    infer, post = inference(network, context.spec, context.device), detection.post_processing(network)
    scorer = scoring.scorer(network, feed, context.device)

    def step(batch: Batch) -> Any:
        output = infer(batch)
        return scorer.add(batch, post(output) if post else output) if scorer else output

    rest = own_images % len(batch.images)
    whole = step if scorer or not post else lambda batch: post(step(batch))
    # Every rank warms up as many shapes, since they keep time together.
    phase.warm_up(
        whole, [batch, head(batch, rest or len(batch.images))] if context.group.largest(rest) else [batch]
    )
    work.check_output(phase, infer(batch))
    if scorer:
        scorer.reset()
    stored = feed.records is not None
    with fed(feed, own_images) as inputs:
        case = Case(step, inputs, fetched=stored, post=None if scorer else post)
        samples = phase.time(case, context.device.clock(), images)

    section = phase.section
    section.add(summary.throughput("test", samples, images))
    work_done = "network, box decoding and NMS" if post else "network" if stored else "network only"
    scope = f"end to end: loading, {work_done}" if stored else work_done
    section.scopes["test"] = f"{scope}; {feed.description}{autocast_scope(context.spec, inference=True)}"
    work.record(phase, flops, samples.rate)
    if scorer:
        scorer.report(phase, phase.own_images)
    compute = samples
    if stored:
        compute = input_verdict.on_resident(phase, Case(infer, [], post=post), batch, len(samples.seconds))
        input_verdict.judge(phase, feed, samples, compute)
    if post:
        detection.report_throughput(phase, compute, samples if stored else None)
        detection.report_candidates(phase, network, post(infer(batch)), stored)
    scaling.report(phase, (lambda batch: post(infer(batch))) if post else infer, batch)
    yield section


def _images(phase: Phase, feed: Feed) -> int:
    spec = phase.context.spec
    assert isinstance(spec.benchmark, TestSpec | StandardSpec)
    asked = spec.benchmark.images
    if asked == "auto":
        return feed.records or spec.model.protocol.test_images
    if feed.records is not None and asked > feed.records:
        message = f"the set has {feed.records:,} images, not {asked:,}; each was tested once."
        phase.warn("small_set", message, "Pass benchmark.images=auto.")
        return feed.records
    return asked

"""`benchmark=test`: one pass over a validation set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from runner.benchmarks.harness import (
    accuracy_drop,
    detection,
    flops,
    inference,
    input_bound,
    output_checks,
    scaling,
    scoring,
)
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.spoiled_steps import time_unspoiled
from runner.benchmarks.harness.workload import ThroughputStep, Workload
from runner.data.feed import Feed
from runner.errors import Unsupported
from runner.inputs.batches import Batch, head
from runner.kinds.standard import StandardSpec
from runner.kinds.test import TestSpec
from runner.result import Section, summary
from runner.runtime.engines.base import Step
from runner.runtime.measure import Case


@dataclass(frozen=True, kw_only=True)
class TestStep(ThroughputStep):
    """The network, a detector's decoding and NMS, and scoring if the data has labels."""

    forward: Step
    scorer: scoring.Scorer | None

    def score(self, phase: Phase, images: int) -> None:
        if self.scorer and (records := self.workload.feed.records):
            self.reset()
            network, feed, batch_size = self.workload
            images = min(images, records)
            if network.signature.smallest_batch() > 1:
                images = max(images // batch_size, 1) * batch_size
            for batch in feed.batches(images):
                self.step(batch)
            scoring.report(phase, self.workload, self.scorer)

    def reset(self) -> None:
        if self.scorer:
            self.scorer.reset()


def load(phase: Phase) -> Workload:
    context = phase.context
    network = context.network(phase.section, inference=True)
    batch_size = context.rank_share(context.batch_size("test", network))
    return Workload(network, context.feed(network, batch_size, training=False, sampled=True), batch_size)


def build_step(phase: Phase, workload: Workload, batch: Batch, others: Sequence[Batch] = ()) -> TestStep:
    """Build the step, and warm it up on `batch` and on any `others` of a different size."""
    context, network = phase.context, workload.network
    forward = inference.prepare(phase, network, [batch, *others])
    post = detection.post_processing(network)
    predict = detection.followed_by(forward, post)
    scorer = scoring.scorer(workload, context.device)

    def predict_and_score(batch: Batch) -> Any:
        assert scorer
        scorer.add(batch, predict(batch))

    phase.warm_up(predict_and_score if scorer else predict, [batch, *others])
    return TestStep(
        workload=workload,
        step=predict_and_score if scorer else forward,
        post=None if scorer else post,
        clock=context.device.clock(),
        forward=forward,
        scorer=scorer,
    )


def run(context: Context) -> Iterator[Section]:
    phase = Phase(context, "test")
    network, feed, rank_batch_size = workload = load(phase)
    images, batch_size = _images(phase, feed), context.batch_size("test", network)
    unit = network.signature.batch_unit
    if network.signature.smallest_batch() > 1 and images % batch_size:
        images = _in_whole_batches(phase, workload, images, batch_size)
    if images < batch_size:
        phase.warn("small_set", f"{images} {unit} do not fill a batch of {batch_size}.", "Lower batch_size.")
    rank_items = context.rank_share(images, "benchmark.images")
    batch = phase.first_batch(network, feed, min(rank_batch_size, rank_items))
    flops_per_item = flops.per_item(phase, network, batch, training=False)
    # The ranks warm up in lockstep, so if any has a partial last batch, all warm up on a second batch.
    rest = rank_items % batch.size
    last = [head(batch, rest or batch.size)] if context.group.max_over_ranks(rest) else []
    timed = build_step(phase, workload, batch, last)
    output_checks.check_values(phase, timed.forward(batch))

    samples = time_unspoiled(phase, timed, rank_items, images)

    section, stored, post = phase.section, workload.stored, detection.post_processing(network)
    section.add(summary.throughput("test", samples, images, phase.unit, phase.tokens))
    phase.check_timing(samples)
    work = "network, box decoding and NMS" if post else "network" if stored else "network only"
    loading = "padding" if context.spec.dataset.kind == "text" else "end to end: loading"
    scope = f"{loading}, {work}" if stored else work
    section.scopes["test"] = f"{scope}; {feed.description}{context.engine.scope_suffix(inference=True)}"
    flops.record(phase, flops_per_item, samples.rate)
    if timed.scorer:
        scoring.report(phase, workload, timed.scorer)
    compute = samples
    if input_bound.applies(phase, feed):
        compute = input_bound.time_compute_alone(
            phase, Case(timed.forward, [], post=post), feed, batch, len(samples.seconds)
        )
        input_bound.report(phase, feed, samples, compute)
    if post:
        detection.report_throughput(phase, compute, samples if stored else None)
        detection.report_candidates(phase, network, post(timed.forward(batch)), stored)
    accuracy_drop.report(phase, workload, timed.forward, images)
    scaling.report(phase, detection.followed_by(timed.forward, post), batch)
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


def _in_whole_batches(phase: Phase, workload: Workload, images: int, batch_size: int) -> int:
    """Return how many items to test with a network that cannot take a smaller last batch."""
    if workload.stored and images < batch_size:
        raise Unsupported(
            f"{workload.network.name} takes batches of {batch_size}, and there are only {images}."
        )
    whole = max(images // batch_size, 1) * batch_size
    phase.section.notes.append(
        f"test: the model takes only whole batches, so {whole:,} were run, not {images:,}."
    )
    return whole

"""Measure the accuracy that int8 loses: score it and the original model on the very same samples."""

import contextlib
from dataclasses import replace
from functools import partial

from runner.benchmarks.harness import agreement, detection, label_checks, output_checks, scoring
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.workload import Workload
from runner.data.opening import open_feed
from runner.kinds.common.catalogue import declared
from runner.result import Section, paired_accuracy, summary
from runner.result.accuracy import DROP
from runner.result.paired_accuracy import SampleScores
from runner.runtime.engines.base import Step
from runner.runtime.measure import rounds
from runner.spec.run import RunSpec


def applies(spec: RunSpec) -> bool:
    """Whether the run is held against fp32 on its data: in int8, and on texts in any type but fp32."""
    is_plain = set(spec.number_types.values()) == {"fp32"}
    is_on_texts = spec.dataset.kind == "text" and not spec.benchmark.generates
    return bool(spec.quantize) or (is_on_texts and not is_plain)


def report(phase: Phase, workload: Workload, forward: Step, at_most: int | None = None) -> None:
    """Record both accuracies and their difference, if the run is quantized and its data has labels.

    Without labels, record the outputs' agreement with fp32.

    This is untimed, and has a `budget_s` of its own. With several ranks, the first does it alone.
    """
    context, (network, feed, batch_size) = phase.context, workload
    if not applies(context.spec) or context.group.rank:
        return
    scorers = [scoring.scorer(workload, context.device) for _ in range(2)]
    if not (scorers[0] and scorers[1] and feed.records):
        if feed.records:
            agreement.report(phase, workload, forward)
        if context.spec.quantize:
            phase.note("int8's loss of accuracy is not known, since this run scores no labels.")
        return
    if not context.spec.quantize or not label_checks.can_report_accuracy(phase, network, feed):
        return
    items = min(feed.records, at_most or feed.records)
    if len(network.signature.batch_sizes) == 1:
        items -= items % batch_size
    kept, post = (
        context.fp32_scores.get((batch_size, items, phase.held_out)),
        detection.post_processing(network),
    )
    steps = [(scorers[1], forward)]
    if not kept:
        original = context.network(Section(), inference=True)
        steps.append((scorers[0], partial(output_checks.eager_forward, original)))
    request = replace(context.request(network, batch_size, training=False), sampled=True, rank=0, ranks=1)
    reached, budget_s = 0, None if kept else context.spec.budget_s
    with contextlib.closing(open_feed(context.spec.dataset, request).batches(items)) as batches:
        for done, batch in zip(rounds(items, budget_s), batches, strict=False):
            context.progress(f"{phase.name}: accuracy beside fp32", done * batch_size, items)
            for scorer, step in steps:
                scorer.add(batch, detection.followed_by(step, post)(batch))
            reached += batch.size
            if kept and reached >= kept.items:
                break
    if not items or not (int8 := _scores(scorers[1], reached, phase.held_out)):
        return
    if fp32 := kept or _scores(scorers[0], reached, phase.held_out):
        context.fp32_scores[batch_size, items, phase.held_out] = fp32
        _record(phase, network.task.classes, fp32.metric, paired_accuracy.of_scores(fp32, int8))
        if reached < items:
            phase.section.scopes[DROP] += f"; budget_s left no time for all {items:,}"


def _scores(scorer: scoring.Scorer, items: int, held_out: frozenset[int]) -> SampleScores | None:
    """Return None if the images have no label or object."""
    if isinstance(scorer, scoring.TopK):
        hits = scorer.top1_hits(held_out).tolist()
        return SampleScores(items, "test/top1", hits) if hits else None
    jackknife = scorer.jackknife(held_out)
    return SampleScores(items, scorer.metric, jackknife) if jackknife else None


def _record(phase: Phase, classes: int, name: str, drop: paired_accuracy.Drop) -> None:
    section = phase.section
    section.metrics |= summary.with_interval(DROP, drop.value, drop.interval)
    section.metrics |= {
        "engine/fp32_accuracy": drop.before,
        "engine/int8_accuracy": drop.after,
        "engine/accuracy_samples": drop.samples,
    }
    section.scopes[DROP] = (
        f"{declared(name).label} {drop.before:.4f} in fp32 and {drop.after:.4f} in int8, "
        f"on the same {drop.samples:,} {phase.unit}"
    )
    if label_checks.is_near_chance(name, drop.before, classes):
        message = "the model is near chance in fp32 too, so this does not show what int8 would lose."
        phase.warn("no_accuracy_to_lose", message, "Load trained weights, and check the labels.")

"""Take the samples that static quantization is calibrated on, and say where they came from."""

import contextlib
import math
from dataclasses import replace
from typing import Any

import torch

from runner.benchmarks.harness.phase import Phase
from runner.data.feed import Feed
from runner.data.opening import also_tested, open_feed
from runner.inputs.trees import map_tensors
from runner.models.network import Network
from runner.models.synthetic_inputs import repeating
from runner.result import RunWarning, Section


def inputs(phase: Phase, network: Network, batch_size: int) -> list[Any]:
    """Return the inputs of whole batches from the training split, on the CPU. Every rank gets the same."""
    context, spec = phase.context, phase.context.spec
    request = replace(context.request(network, batch_size, training=True), rank=0, ranks=1)
    count = math.ceil(spec.calibration_samples / batch_size)
    feed = open_feed(spec.dataset, request)
    if feed.records is None:  # A synthetic feed repeats one batch, so use one feed for each.
        feeds = (open_feed(spec.dataset, replace(request, seed=spec.seed + 1 + n)) for n in range(count))
        found = [_copied(next(each.batches(batch_size)).inputs) for each in feeds]
        samples, source = count * batch_size, "synthetic data"
        message = "int8 was calibrated on synthetic data. Its speed holds, but it is not fit to deploy."
        warning = RunWarning("synthetic_calibration", message, "Give a dataset with a training split.")
        phase.section.add(Section(warnings=[warning]))
    else:
        with contextlib.closing(
            feed.batches(min(count, math.ceil(feed.records / batch_size)) * batch_size)
        ) as batches:
            taken = [(_copied(batch.inputs), batch.indices) for batch in batches]
        records = [index for _, indices in taken for index in indices]
        samples = _hold_out(phase, feed, records[: min(spec.calibration_samples, feed.records)])
        source = "the test set" if phase.held_out else "the training split"
        # A last batch that is not full repeats its samples.
        found = [
            each
            if samples - first >= batch_size
            else repeating(each, samples - first)(batch_size, torch.Generator())
            for (each, _), first in zip(taken, range(0, samples, batch_size), strict=False)
        ]
    phase.section.metrics["engine/calibration_samples"] = samples
    phase.section.environment["calibration"] = source
    return found


def _hold_out(phase: Phase, feed: Feed, records: list[int]) -> int:
    """Return how many of the records to use. Those in the test set too are held out of its accuracy.

    So they may be at most half of that set.
    """
    in_test, test_records = also_tested(phase.context.spec.dataset, feed, records)
    held: set[int] = set()
    used = []
    for index in records:
        if held and len(held.union(in_test.get(index, ()))) > max(test_records // 2, 1):
            break
        held.update(in_test.get(index, ()))
        used.append(index)
    phase.held_out |= held
    if phase.held_out:
        count = len(phase.held_out)
        phase.note(f"int8 was calibrated on {count:,} samples of the test set, which no accuracy counts.")
    return len(used)


def _copied(tree: Any) -> Any:
    return map_tensors(lambda each: each.detach().to("cpu", copy=True), tree)

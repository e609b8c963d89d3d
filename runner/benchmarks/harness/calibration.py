"""Take the samples that static quantization is calibrated on, and say where they came from."""

import contextlib
import math
from dataclasses import replace
from typing import Any

from runner.benchmarks.harness.phase import Phase
from runner.data.feed import Feed
from runner.data.opening import also_tested, open_feed
from runner.inputs.trees import map_tensors
from runner.models.network import Network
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
        source = "synthetic data"
        message = "int8 was calibrated on synthetic data. Its speed holds, but it is not fit to deploy."
        warning = RunWarning("synthetic_calibration", message, "Give a dataset with a training split.")
        phase.section.add(Section(warnings=[warning]))
    else:
        found, source = _from_dataset(
            phase, feed, min(count, math.ceil(feed.records / batch_size)), batch_size
        )
    phase.section.metrics["engine/calibration_samples"] = len(found) * batch_size
    phase.section.environment["calibration"] = source
    return found


def _from_dataset(phase: Phase, feed: Feed, count: int, batch_size: int) -> tuple[list[Any], str]:
    """Samples that are in the test set too are held out of its accuracy, so at most half of it is taken."""
    with contextlib.closing(feed.batches(count * batch_size)) as batches:
        taken = [(_copied(batch.inputs), batch.indices) for batch in batches]
    records = {index for _, indices in taken for index in indices}
    in_test, test_records = also_tested(phase.context.spec.dataset, feed, records)
    found: list[Any] = []
    held_out: set[int] = set()
    for each, indices in taken:
        more = held_out | {in_test[index] for index in indices if index in in_test}
        if found and 2 * len(more) > test_records:
            break
        found.append(each)
        held_out = more
    phase.held_out |= held_out
    if held_out:
        phase.note(
            f"int8 was calibrated on {len(held_out):,} samples of the test set, which no accuracy counts."
        )
    return found, "the test set" if held_out else "the training split"


def _copied(tree: Any) -> Any:
    return map_tensors(lambda each: each.detach().to("cpu", copy=True), tree)

"""Take the samples that static quantization is calibrated on, and say where they came from."""

import contextlib
import math
from dataclasses import replace
from typing import Any

from runner.benchmarks.harness.phase import Phase
from runner.data.opening import count_also_tested, open_feed
from runner.inputs.trees import map_tensors
from runner.models.network import Network
from runner.result import RunWarning, Section


def inputs(phase: Phase, network: Network, batch_size: int) -> list[Any]:
    """Return the inputs of whole batches from the training split, on the CPU. Every rank gets the same."""
    context, spec = phase.context, phase.context.spec
    request = replace(context.request(network, batch_size, training=True), rank=0, ranks=1)
    count, unit = math.ceil(spec.calibration_samples / batch_size), network.signature.batch_unit
    feed = open_feed(spec.dataset, request)
    if feed.records is None:  # A synthetic feed repeats one batch, so use one feed for each.
        feeds = (open_feed(spec.dataset, replace(request, seed=spec.seed + 1 + n)) for n in range(count))
        found = [_copied(next(each.batches(batch_size)).inputs) for each in feeds]
        source = "synthetic data"
        message = "int8 was calibrated on synthetic data. Its speed holds, but it is not fit to deploy."
        warning = RunWarning("synthetic_calibration", message, "Give a dataset with a training split.")
    else:
        count, found, records = min(count, math.ceil(feed.records / batch_size)), [], set[int]()
        with contextlib.closing(feed.batches(count * batch_size)) as batches:
            for batch in batches:
                found.append(_copied(batch.inputs))
                records |= set(batch.indices)
        tested = count_also_tested(spec.dataset, feed, records)
        source = "the test set" if tested else "the training split"
        message = f"int8 was calibrated on {tested:,} of the test {unit}, so its accuracy may be too high."
        remedy = "Give a dataset with a training split, or dataset.train_list."
        warning = RunWarning("calibrated_on_test_set", message, remedy)
    phase.section.add(
        Section(
            metrics={"engine/calibration_samples": count * batch_size},
            environment={"calibration": source},
            warnings=[] if source == "the training split" else [warning],
        )
    )
    return found


def _copied(tree: Any) -> Any:
    return map_tensors(lambda each: each.detach().to("cpu", copy=True), tree)

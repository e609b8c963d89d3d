"""Count a step's FLOPs, from which its achieved GFLOP/s is computed."""

import statistics

from runner.benchmarks.harness import arithmetic_types, counting
from runner.benchmarks.harness.context import Context
from runner.benchmarks.harness.counting import CountedPass
from runner.benchmarks.harness.phase import Phase
from runner.errors import first_line
from runner.inputs.batches import Batch, head
from runner.models.network import Network
from runner.result import stats
from runner.runtime.measure import rounds

MIN_PASSES, MAX_PASSES, MAX_SECONDS = 8, 400, 10.0
"""For a model that draws lots for its layers: the limits on counting further passes."""
WANTED_MARGIN, LARGEST_MARGIN = 0.02, 0.05
"""That stops once their mean is known to within the first. Beyond the second, it is left out."""
OF_ANY_DESIGN = ("transformers", "timm", "custom", "exported")
"""The kinds of model that may keep a cache, or do some work once for a batch."""


def per_item(phase: Phase, network: Network, batch: Batch, training: bool) -> float | None:
    """Return the FLOPs of one item, or None if they cannot be counted. Record the types that they ran in."""
    context = phase.context
    context.progress(f"{phase.name}: counting FLOPs", 0, None)
    if phase.shortest_batches:
        arithmetic_types.observe(phase, network, batch, training)
        _say_why_not(phase, "the lengths vary")
        return None
    if network.file:
        return _of_file(phase, network, batch)
    if not (found := _first_pass(phase, network, batch, training)):
        if not context.spec.needs_export:
            arithmetic_types.record(phase, None)
        return None
    counter, counted = found
    if not context.spec.needs_export:
        arithmetic_types.record(phase, counter.macs_by_type)
    flops: float | None = counter.total.flops
    if context.group.max_over_ranks(counter.drew_lots):
        flops = _mean_of_passes(phase, network, counted, training, counter.total.flops)
    if products := counter.unknown_products():
        _say_why_not(phase, f"it would leave out {', '.join(products)}")
        return None
    phase.section.notes += counter.caveats()
    if flops is None:
        return None
    try:
        return flops / counted.size * _scale_to_step(context, network, batch, counter, counted.size, training)
    except counting.PASS_ERRORS as error:
        _say_why_not(phase, f"a batch of {counted.size + 1} failed: {first_line(error)}")
        return None


def _first_pass(
    phase: Phase, network: Network, batch: Batch, training: bool
) -> tuple[CountedPass, Batch] | None:
    context, spec = phase.context, phase.context.spec
    if not counting.can_run_whole(context, training):
        _say_why_not(phase, "the whole model is never on one GPU")
        return None
    counted = counting.small_batch(context, network, batch, training)
    if spec.model.runs_users_code and not (training and (spec.checkpointing or spec.sharding)):
        # Its work may depend on the batch size in any way.
        counted = head(batch, max(_items_in_a_pass(context, batch, training), counted.size))
    try:
        if spec.model.runs_users_code or (spec.model.kind in OF_ANY_DESIGN and not training):
            counting.count(context, network, counted, training)  # The first call may fill a cache.
        return counting.count(context, network, counted, training), counted
    except counting.PASS_ERRORS as error:
        _say_why_not(phase, f"a batch of {counted.size} failed: {first_line(error)}")
        return None


def _items_in_a_pass(context: Context, batch: Batch, training: bool) -> int:
    return batch.size // (context.spec.accumulate if training else 1)


def _scale_to_step(
    context: Context, network: Network, batch: Batch, counter: CountedPass, size: int, training: bool
) -> float:
    """Return an item's FLOPs in the timed step over those in the counted pass, of `size` items.

    They are fewer if some work is done once for a batch, as DeBERTa's on its relative positions is.
    """
    items = _items_in_a_pass(context, batch, training)
    if (
        items <= size
        or context.spec.model.kind not in OF_ANY_DESIGN
        or size + 1 not in network.signature.batch_sizes
    ):
        return 1.0
    small = counter.total.flops
    if counter.drew_lots:  # Inference skips no layer.
        small, training = counting.count(context, network, head(batch, size), False).total.flops, False
    larger = counting.count(context, network, head(batch, size + 1), training).total.flops
    return _per_item_at(items, size, small, larger) * size / small if small else 1.0


def _per_item_at(items: int, size: int, at_size: int, at_one_more: int) -> float:
    return (at_size + (items - size) * (at_one_more - at_size)) / items


def _mean_of_passes(phase: Phase, network: Network, batch: Batch, training: bool, first: int) -> float | None:
    context, counts = phase.context, [float(first)]
    for _ in rounds(MAX_PASSES, MAX_SECONDS, context.group.now):
        counts.append(counting.count(context, network, batch, training).total.flops)
        if len(counts) >= MIN_PASSES and context.group.max_over_ranks(_margin(counts)) <= WANTED_MARGIN:
            break
    if (margin := _margin(counts)) > LARGEST_MARGIN:
        _say_why_not(phase, f"the layers that run vary, and {len(counts)} passes do not settle their mean")
        return None
    if margin:
        phase.section.notes.append(
            f"{phase.name}: the layers that run vary, so FLOPs are the mean of {len(counts)} passes, "
            f"to within {margin:.1%}."
        )
    return statistics.fmean(counts)


def _margin(counts: list[float]) -> float:
    """Return the half-width of the mean's confidence interval, as a share of the mean."""
    interval = stats.mean_interval(counts) if len(set(counts)) > 1 else None
    return interval[1] / statistics.fmean(counts) - 1 if interval else 0.0


def _of_file(phase: Phase, network: Network, batch: Batch) -> float | None:
    assert network.file
    small = head(batch, network.signature.smallest_batch())
    macs, uncounted = network.file.arithmetic(small.inputs)
    if uncounted:
        _say_why_not(phase, f"the file has {', '.join(uncounted)}")
        return None
    phase.section.notes.append("FLOPs are those of the file's convolutions and matrix products.")
    if batch.size == small.size:
        return 2 * sum(macs) / small.size
    larger, _ = network.file.arithmetic(head(batch, small.size + 1).inputs)
    return 2 * _per_item_at(batch.size, small.size, sum(macs), sum(larger))


def _say_why_not(phase: Phase, reason: str) -> None:
    phase.section.notes.append(f"{phase.name}: no FLOP count, as {reason}.")


def record(phase: Phase, flops: float | None, items_per_s: float) -> None:
    if flops is not None:
        each = {f"gflop_per_{phase.unit.removesuffix('s')}": flops / 1e9}
        phase.record(**each, gflop_per_s=flops / 1e9 * items_per_s)

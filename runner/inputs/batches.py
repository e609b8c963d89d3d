"""A batch as the harness sees it: trees of tensors, with a size and a unit."""

import itertools
from typing import Any, NamedTuple

from torch import Tensor

from runner.inputs import Batch, Truth, counted, object_counts
from runner.inputs.trees import map_tensors, tensors


class TreeBatch(NamedTuple):
    """A batch of any inputs. Every tensor in it has the batch as its first axis."""

    inputs: Any
    """A tree of tensors, which `trees.call` passes to the model."""
    target: Any
    size: int
    unit: str
    """What `size` counts, in the plural. Metrics are named after it, as in `images_per_s`."""
    indices: tuple[int, ...] = ()
    """The records that the batch came from."""


AnyBatch = Batch | TreeBatch
"""Code that is not about images uses only `inputs`, `target`, `size`, `unit` and `indices`."""


def all_tensors(batch: AnyBatch) -> list[Tensor]:
    return list(tensors((batch.inputs, batch.target)))


def head(batch: AnyBatch, size: int) -> AnyBatch:
    """Return the first items of a batch, as views."""
    if size >= batch.size:
        return batch
    inputs = map_tensors(lambda tensor: tensor[:size], batch.inputs)
    return _rebuilt(batch, inputs, first_targets(batch.target, size), size)


def parts(batch: AnyBatch, count: int) -> list[TreeBatch]:
    """Split a batch into `count` consecutive parts, as views, whose sizes differ by at most one."""
    edges = [batch.size * part // count for part in range(count + 1)]
    return [
        TreeBatch(_sliced(batch.inputs, slice(a, b)), _sliced(batch.target, slice(a, b)), b - a, batch.unit)
        for a, b in itertools.pairwise(edges)
        if b > a
    ]


def first_targets(target: Any, size: int) -> Any:
    """Return the targets of a batch's first items, as views."""
    return _sliced(target, slice(size))


def _sliced(tree: Any, items: slice) -> Any:
    if isinstance(tree, Truth):
        counts = object_counts(tree)
        return counted(tree.boxes[items], tree.labels[items], counts and counts[items])
    return map_tensors(lambda tensor: tensor[items], tree)


def cloned(batch: AnyBatch) -> AnyBatch:
    """Return a copy that shares no memory with the batch."""
    inputs, target = map_tensors(
        lambda tensor: tensor.detach().clone().requires_grad_(tensor.requires_grad),
        (batch.inputs, batch.target),
    )
    return _rebuilt(batch, inputs, target, batch.size)


def _rebuilt(batch: AnyBatch, inputs: Any, target: Any, size: int) -> AnyBatch:
    if isinstance(batch, Batch):
        return Batch(inputs, target, batch.indices[:size])
    return TreeBatch(inputs, target, size, batch.unit, batch.indices[:size])

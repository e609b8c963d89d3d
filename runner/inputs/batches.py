"""A batch as the harness sees it: trees of tensors, with a size and a unit."""

import itertools
from typing import Any, NamedTuple

from torch import Tensor

from runner.inputs import Target, Truth
from runner.inputs.trees import map_tensors, tensors


class Batch(NamedTuple):
    """A batch of any inputs. Every tensor in it has the batch as its first axis."""

    inputs: Any
    """A tree of tensors, which `trees.call` passes to the model."""
    target: Any
    size: int
    unit: str
    """What `size` counts, in the plural. Metrics are named after it, as in `images_per_s`."""
    indices: tuple[int, ...] = ()
    """The records that the batch came from."""
    tokens: int = 0
    """From a feed of sequences: the tokens or frames that are not padding."""
    padded_tokens: int = 0

    @classmethod
    def of_images(cls, images: Tensor, target: Target, indices: tuple[int, ...] = ()) -> "Batch":
        """The images are normalised. Their target is a `Truth` for a detector, and else int64 labels."""
        return cls(images, target, len(images), "images", indices)


def all_tensors(batch: Batch) -> list[Tensor]:
    return list(tensors((batch.inputs, batch.target)))


def head(batch: Batch, size: int) -> Batch:
    """Return the first items of a batch, as views."""
    if size >= batch.size:
        return batch
    inputs = map_tensors(lambda tensor: tensor[:size], batch.inputs)
    return Batch(inputs, first_targets(batch.target, size), size, batch.unit, batch.indices[:size])


def parts(batch: Batch, count: int) -> list[Batch]:
    """Split a batch into `count` consecutive parts, as views, whose sizes differ by at most one."""
    edges = [batch.size * part // count for part in range(count + 1)]
    return [
        Batch(_sliced(batch.inputs, slice(a, b)), _sliced(batch.target, slice(a, b)), b - a, batch.unit)
        for a, b in itertools.pairwise(edges)
        if b > a
    ]


def first_targets(target: Any, size: int) -> Any:
    """Return the targets of a batch's first items, as views."""
    return _sliced(target, slice(size))


def _sliced(tree: Any, items: slice) -> Any:
    if isinstance(tree, Truth):
        return Truth(tree.boxes[items], tree.labels[items], tree.counts and tree.counts[items])
    return map_tensors(lambda tensor: tensor[items], tree)


def cloned(batch: Batch) -> Batch:
    """Return a copy that shares no memory with the batch."""
    inputs, target = map_tensors(
        lambda tensor: tensor.detach().clone().requires_grad_(tensor.requires_grad),
        (batch.inputs, batch.target),
    )
    return batch._replace(inputs=inputs, target=target)

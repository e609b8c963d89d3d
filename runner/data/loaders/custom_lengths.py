"""Find the lengths of a user's items, if they are sequences."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from runner.data import order
from runner.data.lengths import Lengths
from runner.data.loaders.custom_items import MOST_SEQUENCE_AXES
from runner.inputs.sequences import MASK
from runner.inputs.signature import Example, has_text, sequence_length
from runner.inputs.trees import named_tensors, sample_shapes

FIRST_LOOK, SURVEYED = 64, 2048
"""If the first so many items vary, or are text, so many are read. Reading them all could take minutes."""
Shapes = dict[str, list[int]]


def survey(load: Callable[[int], Example], records: int, seed: int) -> tuple[Lengths, tuple[str, int]] | None:
    """Return their lengths, and the input and axis that has them. `load` returns a batch of one item."""
    chosen = order.sample_order(records, seed)[:SURVEYED]
    inputs = functools.cache(lambda index: _outline(load(int(index)).inputs))
    first = load(int(chosen[0])).inputs
    if not any(0 < len(shape) < MOST_SEQUENCE_AXES for shape in sample_shapes(first).values()):
        return None
    if (
        not has_text(first)
        and unmasked(first) is None
        and not varying_axis([inputs(each)[0] for each in chosen[:FIRST_LOOK]])
    ):
        return None
    shapes, masked = zip(*map(inputs, chosen), strict=True)
    if place := varying_axis(shapes):
        lengths = np.array([each[place[0]][place[1]] for each in shapes])
    else:
        place, lengths = ("", 0), np.full(len(chosen), sequence_length(first))
    tokens = lengths if None in masked else np.array(masked)
    return Lengths(chosen, lengths, tokens), place


def _outline(inputs: Any) -> tuple[Shapes, int | None]:
    return sample_shapes(inputs), unmasked(inputs)


def unmasked(inputs: Any) -> int | None:
    """Return the number of tokens that the inputs' own attention mask keeps, if they have one."""
    mask = dict(named_tensors(inputs)).get(MASK)
    return int(mask.count_nonzero()) if mask is not None and mask.shape[1:-1].numel() == 1 else None


def varying_axis(shapes: Sequence[Shapes]) -> tuple[str, int] | None:
    for name, first in shapes[0].items():
        for axis, size in enumerate(first):
            if any(each.get(name, first)[axis : axis + 1] != [size] for each in shapes):
                return name, axis
    return None

"""What a network takes and trains on, where that is more than one image and its class."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor

from runner.inputs.trees import named_tensors, tensors

MakeBatch = Callable[[int, torch.Generator], Any]
"""Called with a batch size and a generator. It returns a tree of tensors on the generator's device."""
Unit = Literal["images", "samples", "tokens"]
TOKEN_INPUTS = ("input_ids", "ids", "tokens", "token_ids")
"""An integer input with one of these names is text."""
IGNORED_LABEL = -100
"""PyTorch's losses skip this label."""
ANY_BATCH_SIZE = range(1, sys.maxsize)


class Example(NamedTuple):
    """A batch of the user's own, which shows what a model takes."""

    inputs: Any
    target: Any = None


@dataclass(frozen=True)
class Signature:
    """How to make a network's synthetic batches, and what its throughput counts. The default is an image."""

    inputs: MakeBatch | None = None
    """None stands for one image, as the network's `Preprocess` describes it."""
    target: MakeBatch | None = None
    """None stands for the labels of the network's `Task`."""
    unit: Unit = "images"
    takes_image: bool = True
    """Whether the input is one tensor, which a dataset of image files can supply."""
    has_channels_last: bool = False
    """Whether that image's axes are (height, width, channels), as in TensorFlow."""
    processor: Callable[[np.ndarray], Tensor] | None = None
    """The model's own preprocessing of an RGB image, which that of Runner's loaders is checked against."""
    shifts_labels: bool = False
    """Whether each label belongs to the position before it, so that its loss leaves out the first."""
    batch_sizes: range = ANY_BATCH_SIZE
    max_length: int | None = None
    """The longest sequence that the network takes, in tokens."""
    from_items: Callable[[Example], Example] | None = None
    """Checks a batch from `dataset=custom` or `dataset=text`, and completes it to what the network takes."""
    optional_inputs: tuple[str, ...] = ()
    """What it takes beside its text but can do without, such as the attention mask. A file has them all."""
    positional_inputs: tuple[str, ...] = ()
    """If it has any of those: the names under which it takes the parts of a tuple."""
    text_target: Callable[[Any], Any] | None = None
    """Makes a target to train on from a batch of texts, for a task that no column of classes serves."""
    pad_id: int = 0
    pads_on_the_left: bool = False
    """Whether it does, as for prompts, so that their new tokens follow with no gap."""

    def smallest_batch(self, at_least: int = 1) -> int:
        return max(at_least, self.batch_sizes.start)

    def nearest_batch(self, wanted: int) -> int:
        return min(self.smallest_batch(wanted), self.batch_sizes[-1])

    @property
    def batch_unit(self) -> str:
        """What a batch's size counts. A batch of text counts samples, each of so many tokens."""
        return "images" if self.unit == "images" else "samples"


def no_target(size: int, generator: torch.Generator) -> None:
    """The `Signature.target` of a loss that needs none."""


def sequence_length(inputs: Any) -> int:
    """Return the number of tokens in each sample, from the input that is most like text."""
    named = [inputs[name] for name in TOKEN_INPUTS if name in inputs] if isinstance(inputs, Mapping) else []
    sequences = [each for each in tensors((named, inputs)) if each.ndim > 1]
    if (ids := next(filter(is_integer, sequences), None)) is not None:
        return math.prod(ids.shape[1:])  # Every id is a token, on however many axes.
    return sequences[0].shape[1] if sequences else 1


def has_text(inputs: Any) -> bool:
    """Whether an input is a sequence of ids: one with such a name, or an integer matrix on its own."""
    named = dict(named_tensors(inputs))
    if any(is_ids(each) for name, each in named.items() if name.endswith(TOKEN_INPUTS)):
        return True
    return len(named) == 1 and all(is_ids(each) and each.ndim == 2 for each in named.values())


def is_ids(value: Any) -> bool:
    """Whether a value can be a batch of token ids."""
    return isinstance(value, Tensor) and value.ndim > 1 and is_integer(value)


def is_integer(tensor: Tensor) -> bool:
    return not (tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool)


def is_class_labels(target: Any) -> bool:
    """Whether a batch's target is one class number for each sample."""
    return isinstance(target, Tensor) and target.ndim == 1 and is_integer(target)


def without_column_axis(target: Any) -> Any:
    """Return class numbers that came as a column, of shape (batch, 1), as a classifier takes them."""
    is_column = isinstance(target, Tensor) and target.shape[1:] == (1,) and is_integer(target)
    return target[:, 0] if is_column else target

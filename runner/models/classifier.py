"""The loss and scores that classifiers share."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from torch import Tensor
from torch.nn import functional

from runner.inputs import Target
from runner.models.network import Forward


def tensors(output: Any) -> Iterator[Tensor]:
    """Every tensor in a module's output, through tuples, lists, mappings and dataclasses."""
    if isinstance(output, Tensor):
        yield output
    elif isinstance(output, Mapping):
        yield from tensors(list(output.values()))
    elif isinstance(output, tuple | list):
        for part in output:
            yield from tensors(part)
    elif is_dataclass(output):
        yield from tensors([getattr(output, field.name) for field in fields(output)])


def main_output(output: Any) -> Tensor:
    """The output, its `logits` entry, or its first tensor."""
    if type(output) is Tensor:
        return output
    return next(tensors(output["logits"] if isinstance(output, Mapping) and "logits" in output else output))


def logits(output: Any) -> Tensor:
    """The main output as (batch, classes)."""
    scores = main_output(output)
    return scores if scores.ndim == 2 else scores.flatten(1)


def cross_entropy(forward: Forward, images: Tensor, target: Target) -> Tensor:
    return functional.cross_entropy(logits(forward(images)), target)  # type: ignore[arg-type]

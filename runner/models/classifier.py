"""The loss and scores that classifiers share."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor
from torch.nn import functional

from runner.inputs import Target
from runner.inputs.trees import call, tensors
from runner.models.network import Forward


def main_output(output: Any) -> Tensor:
    """Return the output if it is a tensor, else the first tensor of its `logits` entry or of the whole."""
    if type(output) is Tensor:
        return output
    return next(tensors(output["logits"] if isinstance(output, Mapping) and "logits" in output else output))


def logits(output: Any) -> Tensor:
    """Return the main output, flattened to (batch, classes)."""
    scores = main_output(output)
    return scores if scores.ndim == 2 else scores.flatten(1)


def cross_entropy(forward: Forward, inputs: Any, target: Target) -> Tensor:
    return functional.cross_entropy(logits(call(forward, inputs)), target)  # type: ignore[arg-type]

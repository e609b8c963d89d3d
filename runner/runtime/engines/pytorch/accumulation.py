"""Weight the losses of a batch's parts, so that they add up to the whole batch's loss."""

import contextlib
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from runner.inputs import Truth
from runner.inputs.batches import Batch
from runner.inputs.signature import IGNORED_LABEL, is_integer
from runner.inputs.trees import map_tensors
from runner.models.network import Network
from runner.runtime.torch_flags import compiler_off, cudnn_off

SUM_ABOVE = 1.5
"""A batch of every item twice doubles a summed loss, and leaves a mean as it is."""


def is_summed(network: Network, batch: Batch, loss_of: Callable[[Any, Any], Tensor]) -> bool:
    """Return whether the loss is a sum over the items. If that cannot be tried, it is taken for a mean."""
    if 4 not in network.signature.batch_sizes or isinstance(batch.target, Truth):
        return False
    counts = _label_counts(batch, network.signature.shifts_labels)
    rows = torch.arange(2) % batch.size if counts is None else counts.topk(min(2, batch.size)).indices.cpu()

    def loss_at(chosen: Tensor) -> float:
        return loss_of(
            *map_tensors(lambda each: each[chosen.to(each.device)], (batch.inputs, batch.target))
        ).item()

    training = [each for each in network.module.modules() if each.training]
    for is_training in (False, True):  # Dropout makes the ratio random, but some losses need training mode.
        with contextlib.suppress(Exception), torch.no_grad(), cudnn_off(), compiler_off():
            try:
                for each in training:
                    each.training = is_training
                return loss_at(rows.repeat(2)) / loss_at(rows) > SUM_ABOVE
            finally:
                for each in training:
                    each.training = True
    return False


def shares(batch: Batch, pieces: list[Batch], shifts_labels: bool) -> list[Tensor | float]:
    """Return each part's share of a mean loss: of the labels that count, or else of the items."""
    if (counts := _label_counts(batch, shifts_labels)) is None:
        return [piece.size / batch.size for piece in pieces]
    return [each.sum() / counts.sum() for each in counts.split([piece.size for piece in pieces])]


def _label_counts(batch: Batch, shifts_labels: bool) -> Tensor | None:
    labels = batch.target
    if not (isinstance(labels, Tensor) and is_integer(labels)):
        return None
    counted = labels[..., 1:] if shifts_labels else labels
    return (counted != IGNORED_LABEL).reshape(batch.size, -1).sum(1)

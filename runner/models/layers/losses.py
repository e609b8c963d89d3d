"""Caffe's loss layers and Accuracy. They use float32 and static shapes, and never synchronise with the host.

A target with one value per image is broadcast to every position in that image.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def _broadcast_target(target: Tensor, shape: tuple[int, ...]) -> Tensor:
    if target.numel() == math.prod(shape):
        return target.reshape(shape)
    if target.numel() != shape[0]:
        raise ValueError(f"a target of shape {list(target.shape)} does not fit predictions for {list(shape)}")
    return target.reshape(-1, *[1] * (len(shape) - 1)).expand(shape)


def _by_class(scores: Tensor, labels: Tensor, axis: int, ignore: int | None) -> tuple[Tensor, Tensor, Tensor]:
    """Return the scores as (outer, classes, inner), and the labels and their mask as (outer, 1, inner).

    The mask is false where the label is `ignore`.
    """
    labels = _broadcast_target(labels, (*scores.shape[:axis], *scores.shape[axis + 1 :])).long()
    scores = scores.float().reshape(math.prod(scores.shape[:axis]), scores.shape[axis], -1)
    labels = labels.reshape(len(scores), 1, -1)
    counted = torch.ones_like(labels, dtype=torch.bool) if ignore is None else labels != ignore
    return scores, labels * counted, counted


def _normalised(losses: Tensor, counted: Tensor, normalization: str) -> Tensor:
    total = torch.where(counted, losses, 0).sum()
    if normalization == "VALID":
        return total / counted.sum().clamp(min=1)
    return total / {"FULL": counted.numel(), "BATCH_SIZE": len(counted), "NONE": 1}[normalization]


class SoftmaxWithLoss(nn.Module):
    """Softmax followed by cross-entropy. It can also output the probabilities."""

    def __init__(self, axis: int, ignore: int | None, normalization: str, with_probabilities: bool) -> None:
        super().__init__()
        self.axis, self.ignore, self.normalization = axis, ignore, normalization
        self.with_probabilities = with_probabilities

    def forward(self, logits: Tensor, labels: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        scores, labels, counted = _by_class(logits, labels, self.axis, self.ignore)
        logs = scores.log_softmax(1)
        loss = _normalised(-logs.gather(1, labels), counted, self.normalization)
        return (loss, logs.exp().reshape(logits.shape)) if self.with_probabilities else loss


class MultinomialLogisticLoss(nn.Module):
    """Cross-entropy on inputs that are already probabilities."""

    def forward(self, probabilities: Tensor, labels: Tensor) -> Tensor:
        scores, labels, _ = _by_class(probabilities.flatten(1), labels, 1, None)
        return -scores.gather(1, labels).clamp(min=1e-20).log().mean()


class HingeLoss(nn.Module):
    """The one-versus-all hinge loss, optionally squared."""

    def __init__(self, squared: bool) -> None:
        super().__init__()
        self.squared = squared

    def forward(self, scores: Tensor, labels: Tensor) -> Tensor:
        scores, labels, _ = _by_class(scores.flatten(1), labels, 1, None)
        margins = (1 + scores.scatter(1, labels, -scores.gather(1, labels))).relu()
        return (margins.square() if self.squared else margins).sum() / len(scores)


class SigmoidCrossEntropyLoss(nn.Module):
    def __init__(self, ignore: int | None, normalization: str) -> None:
        super().__init__()
        self.ignore, self.normalization = ignore, normalization

    def forward(self, logits: Tensor, target: Tensor) -> Tensor:
        target = _broadcast_target(target, tuple(logits.shape)).float()
        counted = (
            torch.ones_like(target, dtype=torch.bool) if self.ignore is None else target.long() != self.ignore
        )
        losses = F.binary_cross_entropy_with_logits(logits.float(), target, reduction="none")
        return _normalised(losses, counted, self.normalization)


class EuclideanLoss(nn.Module):
    """Half the sum of squared errors, averaged over the batch."""

    def forward(self, x: Tensor, target: Tensor) -> Tensor:
        return (x.float() - _broadcast_target(target, tuple(x.shape)).float()).square().sum() / (2 * len(x))


class ContrastiveLoss(nn.Module):
    """The loss of a Siamese network: it pulls similar pairs together and pushes others `margin` apart."""

    def __init__(self, margin: float, legacy: bool) -> None:
        super().__init__()
        self.margin, self.legacy = margin, legacy

    def forward(self, first: Tensor, second: Tensor, similar: Tensor) -> Tensor:
        squared = (first.float() - second.float()).flatten(1).square().sum(1)
        if self.legacy:
            apart = (self.margin - squared).relu()
        else:
            apart = (self.margin - squared.clamp(min=1e-12).sqrt()).relu().square()
        return torch.where(similar.reshape(squared.shape).long() != 0, squared, apart).mean() / 2


class Accuracy(nn.Module):
    """Top-k accuracy. It can also output the accuracy of each class."""

    def __init__(self, top_k: int, axis: int, ignore: int | None, by_class: bool) -> None:
        super().__init__()
        self.top_k, self.axis, self.ignore, self.by_class = top_k, axis, ignore, by_class

    def forward(self, scores: Tensor, labels: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        scores, labels, counted = _by_class(scores.detach(), labels, self.axis, self.ignore)
        classes = torch.arange(scores.shape[1], device=scores.device).unsqueeze(1)
        truth = scores.gather(1, labels)
        ahead = ((scores > truth) | ((scores == truth) & (classes > labels))).sum(1, keepdim=True)
        right = (ahead < self.top_k) & counted
        accuracy = right.sum() / counted.sum().clamp(min=1)
        if not self.by_class:
            return accuracy
        members = (classes == labels) & counted
        return accuracy, (members & right).sum((0, 2)) / members.sum((0, 2)).clamp(min=1)

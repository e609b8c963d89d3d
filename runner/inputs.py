"""The terms on which models and data meet: what a network takes, and what a batch holds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from torch import Tensor


@dataclass(frozen=True)
class Preprocess:
    """How a stored image becomes a network's input."""

    size: tuple[int, ...]
    """The input without its batch axis: (C, H, W) for images."""
    fit: Literal["short_side", "warp"]
    """`short_side` keeps the aspect and just covers `resize_to`; `warp` stretches to it."""
    resize_to: tuple[int, int]
    """(H, W) before the crop to `size`. Detectors warp straight to `size`."""
    mean: tuple[float, ...]
    std: tuple[float, ...]
    """Input = (pixel - mean) / std, with pixels from 0 to 255, in the network's channel order."""
    bgr: bool = False
    interpolation: Literal["bilinear", "bicubic"] = "bilinear"


@dataclass(frozen=True)
class Task:
    """What a network predicts, and so what targets it trains on."""

    kind: Literal["classification", "detection", "other"]
    classes: int = 0
    """Labels run from 0 to `classes` - 1. An SSD's background is not among them."""
    names: tuple[str, ...] | None = None
    """A detector's class names by label, where they are known."""


class Truth(NamedTuple):
    """The objects in a batch of B images, padded to M an image."""

    boxes: Tensor
    """float32 (B, M, 4): x1, y1, x2, y2 as fractions of the image."""
    labels: Tensor
    """int64 (B, M); -1 marks padding."""


class CountedTruth(Truth):
    """A `Truth` whose objects the host has counted, so that a loss need not wait for a GPU to count them."""

    counts: tuple[int, ...] | None = None
    """Each image's objects. They come before its padding, and none has an empty box."""


def counted(boxes: Tensor, labels: Tensor, counts: tuple[int, ...] | None) -> CountedTruth:
    truth = CountedTruth(boxes, labels)
    truth.counts = counts
    return truth


def object_counts(truth: Truth) -> tuple[int, ...] | None:
    return truth.counts if isinstance(truth, CountedTruth) else None


class Detections(NamedTuple):
    """What a detector found in B images, padded to K an image, on the network's device."""

    boxes: Tensor
    """float32 (B, K, 4): x1, y1, x2, y2 as fractions of the image."""
    scores: Tensor
    labels: Tensor
    """int64 (B, K); -1 marks padding."""
    candidates: Tensor | None
    """int64 (B,): boxes that reached NMS, or None where the model does not tell."""


Target = Tensor | Truth


class Batch(NamedTuple):
    """Normalised float32 images and their targets, on the device."""

    images: Tensor
    target: Target
    """`Truth` for a detector, else int64 labels (B,)."""
    indices: tuple[int, ...] = ()
    """The records that the images came from."""

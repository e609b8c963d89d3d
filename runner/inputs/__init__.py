"""The types that models and datasets share: what a network takes, and what it is trained towards."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from torch import Tensor

IMAGENET_CLASSES = 1000


@dataclass(frozen=True)
class Preprocess:
    """How a stored image becomes a network's input."""

    size: tuple[int, ...]
    """The input without its batch axis: (C, H, W) for images."""
    fit: Literal["short_side", "warp"]
    """`short_side` keeps the aspect ratio and scales to just cover `resize_to`; `warp` stretches to it."""
    resize_to: tuple[int, int]
    """(H, W) before the crop to `size`. Detectors warp straight to `size`."""
    mean: tuple[float, ...]
    std: tuple[float, ...]
    """Input = (pixel - mean) / std, with pixels from 0 to 255, in the network's channel order."""
    bgr: bool = False
    interpolation: Literal["bilinear", "bicubic"] = "bilinear"
    crop_as_stored: Literal["never", "lmdb", "always"] = "never"
    """For which datasets an image that is at least as large as `size` is cropped without a resize."""


@dataclass(frozen=True)
class Task:
    """What a network predicts, and so what targets it trains on."""

    kind: Literal["classification", "detection", "other"]
    classes: int = 0
    """Labels run from 0 to `classes` - 1. An SSD's background is not among them."""
    names: tuple[str, ...] | None = None
    """The class names by label, where they are known."""


class _Objects(NamedTuple):
    boxes: Tensor
    """float32 (B, M, 4): x1, y1, x2, y2 as fractions of the image."""
    labels: Tensor
    """int64 (B, M); -1 marks padding."""


class Truth(_Objects):
    """The ground-truth objects in a batch of B images, padded to M per image. It unpacks as two tensors."""

    counts: tuple[int, ...] | None = None
    """The number of objects in each image, on the host, so that a loss need not wait for the GPU to count.

    They come before the padding, and none has an empty box.
    """

    def __new__(cls, boxes: Tensor, labels: Tensor, counts: tuple[int, ...] | None = None) -> Self:
        truth = super().__new__(cls, boxes, labels)
        truth.counts = counts
        return truth


class Detections(NamedTuple):
    """What a detector found in B images, padded to K per image, on the network's device."""

    boxes: Tensor
    """float32 (B, K, 4): x1, y1, x2, y2 as fractions of the image."""
    scores: Tensor
    labels: Tensor
    """int64 (B, K); -1 marks padding."""
    candidates: Tensor | None
    """int64 (B,): the number of boxes that reached NMS, or None if the model does not report it."""


Target = Tensor | Truth

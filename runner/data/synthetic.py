"""Random batches that stay on the device."""

from collections.abc import Generator

import torch

from runner.data.feed import Request
from runner.inputs import Batch, Target, Task, Truth, counted, object_counts

OBJECTS = 3
"""Boxes in each image; PASCAL VOC averages between two and three."""


def random_target(task: Task, images: int, generator: torch.Generator, device: torch.device) -> Target:
    classes = max(task.classes, 1)
    if task.kind != "detection":
        return torch.randint(classes, (images,), generator=generator).to(device)
    sizes = 0.1 + 0.5 * torch.rand(images, OBJECTS, 2, generator=generator)
    corners = (1 - sizes) * torch.rand(images, OBJECTS, 2, generator=generator)
    labels = torch.randint(classes, (images, OBJECTS), generator=generator)
    boxes = torch.cat([corners, corners + sizes], dim=2)
    return counted(boxes.to(device), labels.to(device), (OBJECTS,) * images)


def first_targets(target: Target, images: int) -> Target:
    """Those of the first images, as views."""
    if not isinstance(target, Truth):
        return target[:images]
    counts = object_counts(target)
    return counted(target.boxes[:images], target.labels[:images], counts and counts[:images])


def head(batch: Batch, images: int) -> Batch:
    """The first images of a batch, as views."""
    return Batch(batch.images[:images], first_targets(batch.target, images), batch.indices[:images])


class SyntheticFeed:
    """One batch of uniform pixels, normalised as the model's real input would be, served repeatedly."""

    records = None
    labelled = False
    description = "synthetic data resident on the device"

    def __init__(self, request: Request) -> None:
        preprocess, device = request.preprocess, request.device
        # On the device, so that a batch too large for it fails there and not in the host's memory.
        pixels = torch.Generator(device).manual_seed(request.seed)
        images = torch.rand(request.batch_size, *preprocess.size, generator=pixels, device=device).mul_(255)
        by_channel = (-1, *[1] * (len(preprocess.size) - 1))
        images.sub_(torch.tensor(preprocess.mean, device=device).view(by_channel))
        images.div_(torch.tensor(preprocess.std, device=device).view(by_channel))
        if request.channels_last and images.dim() == 4:
            images = images.contiguous(memory_format=torch.channels_last)
        targets = torch.Generator().manual_seed(request.seed)
        self._batch = Batch(images, random_target(request.task, request.batch_size, targets, device))

    def batches(self, images: int) -> Generator[Batch, None, None]:
        full, rest = divmod(images, len(self._batch.images))
        for _ in range(full):
            yield self._batch
        if rest:
            yield head(self._batch, rest)

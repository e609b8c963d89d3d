"""Random batches that stay on the device."""

from collections.abc import Generator
from typing import Any

import torch
from torch import Tensor

from runner.data.feed import FeedRequest
from runner.inputs import Target, Task, Truth
from runner.inputs.batches import Batch, head

OBJECTS = 3
"""The number of boxes in each image. PASCAL VOC averages between two and three."""


def random_target(task: Task, images: int, generator: torch.Generator, device: torch.device) -> Target:
    """Return random labels, or for a detector random boxes with labels."""
    classes = max(task.classes, 1)
    if task.kind != "detection":
        return torch.randint(classes, (images,), generator=generator).to(device)
    sizes = 0.1 + 0.5 * torch.rand(images, OBJECTS, 2, generator=generator)
    corners = (1 - sizes) * torch.rand(images, OBJECTS, 2, generator=generator)
    labels = torch.randint(classes, (images, OBJECTS), generator=generator)
    boxes = torch.cat([corners, corners + sizes], dim=2)
    return Truth(boxes.to(device), labels.to(device), (OBJECTS,) * images)


def synthetic_target(request: FeedRequest) -> Any:
    """Return random targets for one batch, of the kind that the network trains on."""
    generator = torch.Generator().manual_seed(request.seed)
    if make := request.signature.target:
        return request.converted(make(request.batch_size, generator))
    return random_target(request.task, request.batch_size, generator, request.device)


def _random_images(request: FeedRequest, generator: torch.Generator) -> Tensor:
    """Return uniformly random pixels, normalised as real input would be."""
    preprocess, device = request.preprocess, request.device
    images = torch.rand(request.batch_size, *preprocess.size, generator=generator, device=device).mul_(255)
    by_channel = (-1, *[1] * (len(preprocess.size) - 1))
    images.sub_(torch.tensor(preprocess.mean, device=device).view(by_channel))
    return images.div_(torch.tensor(preprocess.std, device=device).view(by_channel))


class SyntheticFeed:
    """A feed that repeats one random batch."""

    records = None
    labelled = False
    description = "synthetic data resident on the device"

    def __init__(self, request: FeedRequest) -> None:
        # Generate on the device, so that an oversized batch runs out of its memory and not the host's.
        generator, size = torch.Generator(request.device).manual_seed(request.seed), request.batch_size
        if make := request.signature.inputs:
            inputs = request.converted(make(size, generator))
            self._batch = Batch(inputs, synthetic_target(request), size, request.signature.batch_unit)
        else:
            self._batch = Batch.of_images(
                request.converted(_random_images(request, generator)), synthetic_target(request)
            )

    def batches(self, images: int) -> Generator[Batch, None, None]:
        full, rest = divmod(images, self._batch.size)
        for _ in range(full):
            yield self._batch
        if rest:
            yield head(self._batch, rest)

"""`dataset.loader=torch`: PyTorch's DataLoader with PIL and torchvision's transforms, as a baseline.

It uses the same order, crops and mirroring as the fast loader, so the two differ only in implementation.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, default_collate
from torchvision.transforms import InterpolationMode, functional

from runner.data.images.decode import interleave, open_image
from runner.data.images.normalise import resized_mean
from runner.data.loaders.opened_split import OpenedSplit, pluralise
from runner.data.order import Draw, Size
from runner.data.sources.source import BadImage, Record
from runner.errors import InputError
from runner.inputs.batches import Batch

MAX_RESIZED_PIXELS = 80_000_000


class Sample(NamedTuple):
    """One preprocessed image, with its label and the draw that produced it."""

    image: Tensor
    label: int
    draw: Draw


class TorchDataset(Dataset[Sample | InputError]):
    """The `Dataset` that the DataLoader reads, indexed by `Draw`.

    The error for a bad record is returned, not raised, because DataLoader would wrap its message in a
    traceback.
    """

    def __init__(self, split: OpenedSplit) -> None:
        self._source, self._transform, self._targets = split.source, split.transform, split.targets
        transform = split.transform
        self._mean = [value / 255 for value in transform.by_channel(transform.preprocess.mean)]
        self._std = [value / 255 for value in transform.by_channel(transform.preprocess.std)]
        self._mean_image = resized_mean(transform)

    def __getitem__(self, draw: Draw) -> Sample | InputError:
        try:
            record = self._source.read(draw.record)
            self._targets.check(draw.record, record.label)
            return Sample(self.augment(*self.decode(record, draw), draw), record.label, draw)
        except InputError as error:
            return error

    def decode(self, record: Record, draw: Draw) -> tuple[Image.Image | Tensor, Size]:
        """Return the RGB or grey image, and the size to resize it to before cropping."""
        grey = self._transform.channels == 1
        image: Image.Image | Tensor
        try:
            if isinstance(record.image, bytes):
                image = open_image(record.image, grey)
            elif (pixels := interleave(record.image, "GRAY" if grey else "RGB")).dtype == np.uint8:
                image = Image.fromarray(pixels[:, :, 0] if grey else pixels)
            else:
                image = torch.tensor(pixels).permute(2, 0, 1) / 255
            _, height, width = functional.get_dimensions(image)
            resized = self._transform.resized((height, width))
            if resized[0] * resized[1] > MAX_RESIZED_PIXELS:
                raise BadImage(f"at {width}x{height} it is too narrow to resize whole. Use the fast loader.")
        except BadImage as error:
            raise InputError(f"{self._source.name(draw.record)}: {error}") from error
        return image, resized

    def augment(self, image: Image.Image | Tensor, resized: Size, draw: Draw) -> Tensor:
        transform = self._transform
        window = (*transform.corner(draw, resized), *transform.crop)
        image = functional.resize(image, list(resized), InterpolationMode(transform.preprocess.interpolation))
        image = functional.crop(image, *window)
        if draw.mirror:
            image = functional.hflip(image)
        tensor = image if isinstance(image, Tensor) else functional.to_tensor(image)
        if transform.colours == "BGR":
            tensor = tensor.flip(0)
        if self._mean_image is None:
            return functional.normalize(tensor, self._mean, self._std)
        mean = functional.crop(self._mean_image, *window) / 255
        tensor = tensor - (functional.hflip(mean) if draw.mirror else mean)
        return functional.normalize(tensor, [0.0] * len(tensor), self._std)

    def collate(self, samples: Sequence[Sample | InputError]) -> dict[str, Tensor] | InputError:
        good = [sample for sample in samples if isinstance(sample, Sample)]
        if len(good) < len(samples):
            return next(sample for sample in samples if isinstance(sample, InputError))
        images, labels, draws = zip(*good, strict=True)
        arrays = self._targets.arrays(draws, np.array(labels, np.int64))
        targets = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return {"images": default_collate(list(images)), **targets}


class TorchLoaderFeed:
    """The `Feed` for `dataset.loader=torch`: a DataLoader's worker processes do all the preprocessing."""

    def __init__(self, split: OpenedSplit) -> None:
        self.split = split
        self.records = len(split.source)
        self.labelled = split.targets.labelled
        processes = pluralise(split.workers, "worker process", "worker processes")
        self.description = split.describe(f"torch DataLoader with {processes}")
        self.dataset = TorchDataset(split)

    def batches(self, images: int) -> Generator[Batch, None, None]:
        for draws, tensors in zip(self.split.plan(images), self._loaded(images), strict=True):
            yield self.finish(tensors, draws)

    def host_batches(self, images: int) -> Generator[int, None, None]:
        """Do the host's part of `batches`, without the copy to the device. Yield each batch's size."""
        for tensors in self._loaded(images):
            yield len(tensors["images"])

    def finish(self, tensors: dict[str, Tensor], draws: Sequence[Draw]) -> Batch:
        request = self.split.request
        on_device = {name: tensor.to(request.device, non_blocking=True) for name, tensor in tensors.items()}
        layout = torch.channels_last if request.channels_last else torch.contiguous_format
        target = self.split.targets.target(on_device, draws)
        images = on_device["images"].contiguous(memory_format=layout).to(request.dtype)
        return Batch.of_images(request.arranged(images), target, tuple(draw.record for draw in draws))

    def _loaded(self, images: int) -> Generator[dict[str, Tensor], None, None]:
        workers = self.split.workers
        loader = DataLoader(
            self.dataset,
            batch_sampler=self.split.plan(images),
            num_workers=workers,
            collate_fn=self.dataset.collate,
            pin_memory=self.split.request.device.type == "cuda",
            prefetch_factor=self.split.prefetch if workers else None,
            multiprocessing_context="fork" if workers else None,  # An open database cannot be pickled.
            generator=torch.Generator(),  # Leave the global generator, which dropout uses, untouched.
        )
        for tensors in loader:
            if isinstance(tensors, InputError):
                break
            yield tensors
        else:
            return
        raise tensors  # Raised outside the loop, because leaving the loop stops the workers.

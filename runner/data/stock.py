"""`dataset.loader=torch`: the stock DataLoader with PIL and torchvision's transforms, to compare with.

It takes the fast loader's order, crops and mirrors, so the two differ only in how they do the work.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset, default_collate
from torchvision.transforms import InterpolationMode, functional

from runner.data.decode import interleave, open_image
from runner.data.normalise import resized_mean
from runner.data.order import Draw, Size
from runner.data.source import BadImage, Record
from runner.data.stored import Stored, counted
from runner.errors import InputError
from runner.inputs import Batch

MAX_RESIZED_PIXELS = 80_000_000


class Sample(NamedTuple):
    image: Tensor
    label: int
    draw: Draw


class Samples(Dataset[Sample | InputError]):
    """A bad record is returned, not raised: DataLoader would wrap its message in a traceback."""

    def __init__(self, stored: Stored) -> None:
        self._source, self._recipe, self._targets = stored.source, stored.recipe, stored.targets
        recipe = stored.recipe
        self._mean = [value / 255 for value in recipe.by_channel(recipe.preprocess.mean)]
        self._std = [value / 255 for value in recipe.by_channel(recipe.preprocess.std)]
        self._mean_image = resized_mean(recipe)

    def __getitem__(self, draw: Draw) -> Sample | InputError:
        try:
            record = self._source.read(draw.record)
            self._targets.check(draw.record, record.label)
            return Sample(self.augment(*self.decode(record, draw), draw), record.label, draw)
        except InputError as error:
            return error

    def decode(self, record: Record, draw: Draw) -> tuple[Image.Image | Tensor, Size]:
        """An RGB or grey image, and the size that it must have before the crop."""
        grey = self._recipe.channels == 1
        image: Image.Image | Tensor
        try:
            if isinstance(record.image, bytes):
                image = open_image(record.image, grey)
            elif (pixels := interleave(record.image, "GRAY" if grey else "RGB")).dtype == np.uint8:
                image = Image.fromarray(pixels[:, :, 0] if grey else pixels)
            else:
                image = torch.tensor(pixels).permute(2, 0, 1) / 255
            _, height, width = functional.get_dimensions(image)
            resized = self._recipe.resized((height, width))
            if resized[0] * resized[1] > MAX_RESIZED_PIXELS:
                raise BadImage(f"at {width}x{height} it is too narrow to resize whole. Use the fast loader.")
        except BadImage as error:
            raise InputError(f"{self._source.name(draw.record)}: {error}") from error
        return image, resized

    def augment(self, image: Image.Image | Tensor, resized: Size, draw: Draw) -> Tensor:
        recipe = self._recipe
        window = (*draw.corner(resized, recipe.crop), *recipe.crop)
        image = functional.resize(image, list(resized), InterpolationMode(recipe.preprocess.interpolation))
        image = functional.crop(image, *window)
        if draw.mirror:
            image = functional.hflip(image)
        tensor = image if isinstance(image, Tensor) else functional.to_tensor(image)
        if recipe.colours == "BGR":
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


class StockFeed:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.records = len(stored.source)
        self.labelled = stored.targets.labelled
        processes = counted(stored.workers, "worker process", "worker processes")
        self.description = stored.describe(f"torch DataLoader with {processes}")
        self.samples = Samples(stored)

    def batches(self, images: int) -> Generator[Batch, None, None]:
        for draws, tensors in zip(self.stored.plan(images), self._loaded(images), strict=True):
            yield self.finish(tensors, draws)

    def host_batches(self, images: int) -> Generator[int, None, None]:
        """The same work up to a batch that is ready to copy to the device. Yields each one's size."""
        for tensors in self._loaded(images):
            yield len(tensors["images"])

    def finish(self, tensors: dict[str, Tensor], draws: Sequence[Draw]) -> Batch:
        request = self.stored.request
        arrived = {name: tensor.to(request.device, non_blocking=True) for name, tensor in tensors.items()}
        layout = torch.channels_last if request.channels_last else torch.contiguous_format
        target = self.stored.targets.target(arrived, draws)
        return Batch(
            arrived["images"].contiguous(memory_format=layout), target, tuple(d.record for d in draws)
        )

    def _loaded(self, images: int) -> Generator[dict[str, Tensor], None, None]:
        workers = self.stored.workers
        loader = DataLoader(
            self.samples,
            batch_sampler=self.stored.plan(images),
            num_workers=workers,
            collate_fn=self.samples.collate,
            pin_memory=self.stored.request.device.type == "cuda",
            prefetch_factor=self.stored.prefetch if workers else None,
            multiprocessing_context="fork" if workers else None,  # An open database cannot be pickled.
            generator=torch.Generator(),  # Else it draws from the global one, which dropout uses.
        )
        for tensors in loader:
            if isinstance(tensors, InputError):
                break
            yield tensors
        else:
            return
        raise tensors  # Only here, once leaving the loop has stopped the workers.

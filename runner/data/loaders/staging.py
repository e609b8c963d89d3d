"""The fast loader's reused batch buffers, filled on the host image by image and then copied to the device."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch

from runner.data.feed import FeedRequest
from runner.data.images.decode import decode
from runner.data.images.image_transform import ImageTransform
from runner.data.images.normalise import Normaliser
from runner.data.images.resample import crop_resized
from runner.data.loaders.targets import Targets
from runner.data.loaders.transfer import transfer_for
from runner.data.order import Draw, Size
from runner.data.sources.source import BadImage, Record, Source
from runner.errors import InputError
from runner.inputs.batches import Batch


class Staging:
    """A ring of batch buffers on the host, called slots. Threads may fill different rows at the same time."""

    def __init__(
        self, source: Source, transform: ImageTransform, targets: Targets, request: FeedRequest, slots: int
    ) -> None:
        cv2.setNumThreads(0)  # OpenCV's own thread pool would compete with the loader's threads.
        self._source, self._transform, self._targets = source, transform, targets
        self._colours, self._crop, self._cubic = transform.colours, transform.crop, transform.cubic
        size = request.batch_size
        self._labels = np.zeros((slots, size), np.int64)
        pattern = {
            "pixels": np.empty(
                (size, *transform.crop, transform.channels), "f4" if source.floating else "u1"
            ),
            **targets.arrays([Draw(0)] * size, self._labels[0]),
        }
        if transform.mean_image is not None:
            pattern["windows"] = np.empty((size, 3), np.int64)
        pinned = request.device.type == "cuda"
        host = [
            {
                name: torch.zeros(array.shape, dtype=torch.from_numpy(array).dtype, pin_memory=pinned)
                for name, array in pattern.items()
            }
            for _ in range(slots)
        ]
        self._arrays = [{name: tensor.numpy() for name, tensor in buffers.items()} for buffers in host]
        self.transfer = transfer_for(host, request.device)
        self._normalise = Normaliser(transform, request)
        self._arranged = request.arranged

    def fill(self, slot: int, first_row: int, draws: Sequence[Draw]) -> None:
        for row, draw in enumerate(draws, first_row):
            record = self._source.read(draw.record)
            self._targets.check(draw.record, record.label)
            self._labels[slot, row] = record.label
            self.augment(*self.decode(record, draw), draw, slot, row)

    def decode(self, record: Record, draw: Draw) -> tuple[np.ndarray, Size]:
        """Return the decoded pixels, and the size to resize them to before cropping."""
        try:
            pixels, stored = decode(record.image, self._colours, self._transform.resized)
            return pixels, self._transform.resized(stored)
        except BadImage as error:
            raise InputError(f"{self._source.name(draw.record)}: {error}") from error

    def augment(self, pixels: np.ndarray, resized: Size, draw: Draw, slot: int, row: int) -> None:
        arrays, corner = self._arrays[slot], self._transform.corner(draw, resized)
        crop = crop_resized(pixels, resized, corner, self._crop, self._cubic)
        place = arrays["pixels"][row]
        if draw.mirror:
            cv2.flip(crop.astype(place.dtype, copy=False), 1, dst=place)
        else:
            np.copyto(place, crop)
        if "windows" in arrays:
            arrays["windows"][row] = draw.mirror, *corner

    def collate(self, slot: int, draws: Sequence[Draw]) -> None:
        """Add the targets to a slot whose images have been filled in."""
        for name, array in self._targets.arrays(draws, self._labels[slot, : len(draws)]).items():
            self._arrays[slot][name][: len(draws)] = array

    def finish(self, slot: int, draws: Sequence[Draw]) -> Batch:
        """Return the normalised batch on the device. The slot's transfer must have been started."""
        with self.transfer.on_device(slot, len(draws)) as on_device:
            images = self._arranged(self._normalise(on_device["pixels"], on_device.get("windows")))
            return Batch.of_images(
                images, self._targets.target(on_device, draws), tuple(d.record for d in draws)
            )

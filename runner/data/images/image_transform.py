"""The image preprocessing that both loaders apply for a network: colour order, resize, crop and mean."""

from dataclasses import dataclass

import numpy as np

from runner.data.images.decode import Colours
from runner.data.order import Draw, Size
from runner.data.sources.source import BadImage
from runner.errors import InputError
from runner.inputs import Preprocess


@dataclass(frozen=True)
class ImageTransform:
    """A network's `Preprocess` with an optional mean image, and the sizes and colour order they imply."""

    preprocess: Preprocess
    mean_image: np.ndarray | None = None
    """float32 (H, W, C) in the network's colour order. It replaces `preprocess.mean`."""
    crop_as_stored: bool = False

    def __post_init__(self) -> None:
        size = self.preprocess.size
        if len(size) != 3 or size[0] not in (1, 3):
            raise InputError(
                f"The model takes input of size {list(size)}, but stored images give [1,H,W] or [3,H,W]. "
                "Change model.input_size, or pass dataset=synthetic."
            )

    @property
    def channels(self) -> int:
        return self.preprocess.size[0]

    @property
    def crop(self) -> Size:
        return self.preprocess.size[1], self.preprocess.size[2]

    @property
    def colours(self) -> Colours:
        return "GRAY" if self.channels == 1 else "BGR" if self.preprocess.bgr else "RGB"

    @property
    def cubic(self) -> bool:
        return self.preprocess.interpolation == "bicubic"

    def by_channel(self, values: tuple[float, ...]) -> list[float]:
        """Return one value for each channel. If `values` has another length, repeat their average."""
        if len(values) == self.channels:
            return list(values)
        return [sum(values) / len(values)] * self.channels

    def resized(self, stored: Size) -> Size:
        """Return the size to resize an image to before cropping, rounded as torchvision's `Resize` does."""
        height, width = stored
        if self.mean_image is not None and stored != self.mean_image.shape[:2]:
            raise BadImage(
                f"it is {width}x{height}, but the mean image is {self.mean_image.shape[1]}x"
                f"{self.mean_image.shape[0]}. Pass dataset.mean_values in place of dataset.mean_file."
            )
        if self.crop_as_stored and height >= self.crop[0] and width >= self.crop[1]:
            return stored
        preprocess = self.preprocess
        rows = max(preprocess.resize_to[0], preprocess.size[1])
        columns = max(preprocess.resize_to[1], preprocess.size[2])
        if preprocess.fit == "warp":
            return rows, columns
        if rows * width >= columns * height:
            return rows, rows * width // height
        return columns * height // width, columns

    def corner(self, draw: Draw, resized: Size) -> tuple[int, int]:
        """Return the crop's top and left. Caffe rounds a centred crop's down, and torchvision to even."""
        if self.crop_as_stored and draw.top_fraction is None:
            return (resized[0] - self.crop[0]) // 2, (resized[1] - self.crop[1]) // 2
        return draw.corner(resized, self.crop)

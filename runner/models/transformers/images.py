"""Learn how a model's own image processor prepares an image, by watching what it does to a few."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image
from torch import Tensor

from runner.inputs import Preprocess
from runner.models.library import preprocessing
from runner.spec.model import TransformersSpec

Processor = Callable[[np.ndarray], Tensor]
"""Makes the (C, H, W) input from (H, W, 3) RGB pixels."""

USUAL_SIDE, USUAL_CROP_SHARE = 224, 0.875
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
PROBE_SIDE = 1024
RAMP_TOPS = (251, 223, 197, 173, 149)
"""Several slopes, as rounding to whole levels hides the true one when it is near a level a pixel."""
EDGE = 0.2
"""The share of each side of a probe's output that is not read, as resizing blurs it."""


def as_function(processor: Any) -> Processor:
    return lambda pixels: processor(Image.fromarray(pixels), return_tensors="pt")["pixel_values"][0].float()


def size_in_config(spec: TransformersSpec, config: Any) -> tuple[int, ...]:
    side = getattr(config, "image_size", None) or USUAL_SIDE
    sides = (side, side) if isinstance(side, int) else side
    return spec.input_size or (getattr(config, "num_channels", 3), *sides)


def usual(size: tuple[int, ...]) -> Preprocess:
    """Return ImageNet's preprocessing, for a model that has no processor."""
    return preprocessing(size, USUAL_CROP_SHARE, IMAGENET_MEAN, IMAGENET_STD, "bilinear")


def learned(processor: Any) -> Preprocess:
    process = as_function(processor)
    flats = [process(_flat(colour)) for colour in ((0, 0, 0), (255,) * 3, (255, 0, 0))]
    black, white, red = map(_centre, flats)
    std = 255 / (white - black)
    mean, bgr = -black * std, bool(((red - black) * std).argmax() == 2)

    def seen(height: int, width: int) -> tuple[float, float]:
        """Return the rows and columns that such an image is resized to, from the slopes of ramps."""
        rows, columns = np.median([seen_on_ramps(height, width, top) for top in RAMP_TOPS], axis=0).tolist()
        return rows, columns

    def seen_on_ramps(height: int, width: int, top: int) -> tuple[float, float]:
        pixels = process(_ramps(height, width, top)).numpy() * std[:, None, None] + mean[:, None, None]
        down, across = (pixels[::-1] if bgr else pixels)[:2]
        return top / _slope(down[:, down.shape[1] // 2]), top / _slope(across[len(across) // 2])

    rows, columns = seen(PROBE_SIDE, PROBE_SIDE)
    keeps_aspect = seen(PROBE_SIDE, 3 * PROBE_SIDE // 2)[1] > 1.1 * columns
    interpolation: Any = "bicubic" if _is_cubic(getattr(processor, "resample", None)) else "bilinear"
    return Preprocess(
        size=tuple(flats[0].shape),
        fit="short_side" if keeps_aspect else "warp",
        resize_to=(round(rows), round(columns)),
        mean=tuple(mean.round(3).tolist()),
        std=tuple(std.round(3).tolist()),
        bgr=bgr,
        interpolation=interpolation,
    )


def resized_for(preprocess: Preprocess, size: tuple[int, ...]) -> Preprocess:
    """Return the same preprocessing for another input size, with the crop's share of the image kept."""
    scales = (new / old for new, old in zip(size[1:], preprocess.size[1:], strict=True))
    rows, columns = (round(side * scale) for side, scale in zip(preprocess.resize_to, scales, strict=True))
    return replace(preprocess, size=size, resize_to=(rows, columns))


def _is_cubic(resample: Any) -> bool:
    return resample in (Image.Resampling.BICUBIC, Image.Resampling.LANCZOS)


def _flat(colour: tuple[int, ...]) -> np.ndarray:
    return np.full((PROBE_SIDE, PROBE_SIDE, 3), colour, np.uint8)


def _centre(image: Tensor) -> np.ndarray:
    return image[:, image.shape[1] // 2, image.shape[2] // 2].double().numpy()


def _ramps(height: int, width: int, top: int) -> np.ndarray:
    """Return an image whose red rises from top to bottom, and whose green rises from left to right."""
    down, across = np.meshgrid(*((np.arange(n) + 0.5) * top / n for n in (height, width)), indexing="ij")
    return np.stack([down, across, 0 * down], axis=2).round().astype(np.uint8)


def _slope(line: np.ndarray) -> float:
    inner = line[int(EDGE * len(line)) : len(line) - int(EDGE * len(line))]
    return float(np.polyfit(np.arange(len(inner)), inner, 1)[0])

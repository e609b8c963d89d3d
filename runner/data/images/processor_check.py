"""Check Runner's preprocessing against the model's own image processor, on a few of a dataset's images."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from runner.data.images.decode import BadImage, decode
from runner.data.images.image_transform import ImageTransform
from runner.data.images.resample import crop_resized
from runner.data.order import Draw
from runner.data.sources.source import Source
from runner.errors import Unsupported

IMAGES = 4
TOLERANCE = 5.0
"""The mean difference, in levels from 0 to 255, that other code for the same resizing can give."""


def check(source: Source, transform: ImageTransform, processor: Callable[[np.ndarray], Tensor]) -> None:
    differences = []
    for index in sorted({len(source) * part // IMAGES for part in range(IMAGES)}):
        try:
            differences.append(_difference(source.read(index).image, transform, processor))
        except BadImage:  # The loader names it.
            continue
    if differences and (difference := float(np.mean(differences))) > TOLERANCE:
        amount = "in size" if np.isinf(difference) else f"by {difference:.0f} of 255 levels"
        raise Unsupported(
            f"Runner's loaders cannot prepare images as the model's processor does: they differ {amount}. "
            "Pass dataset=custom, with a Dataset that calls the processor."
        )


def _difference(
    stored: bytes | np.ndarray, transform: ImageTransform, processor: Callable[[np.ndarray], Tensor]
) -> float:
    whole, size = decode(stored, "RGB", lambda size: size)
    expected, resized = processor(whole).permute(1, 2, 0).numpy(), transform.resized(size)
    pixels = decode(stored, transform.colours, transform.resized)[0]
    ours = crop_resized(pixels, resized, transform.corner(Draw(0), resized), transform.crop, transform.cubic)
    if ours.shape != expected.shape:
        return np.inf
    mean, std = (transform.by_channel(each) for each in (transform.preprocess.mean, transform.preprocess.std))
    return float(np.abs(expected * std + mean - ours).mean())

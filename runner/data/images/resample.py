"""An antialiased resize of only the part of an image that a crop needs.

OpenCV's fast resizes do not antialias, and its INTER_AREA is slow except at integer ratios. So INTER_AREA
shrinks by the integer part of the ratio. A short low-pass filter and a plain resize do the rest, and together
they approximate Pillow's antialiasing kernel.
"""

import math
from functools import lru_cache

import cv2
import numpy as np

from runner.data.order import Size


def crop_resized(
    pixels: np.ndarray, resized: Size, corner: tuple[int, int], crop: Size, cubic: bool
) -> np.ndarray:
    """Return the crop of size `crop` at `corner`, as if `pixels` had first been resized to `resized`.

    The result may be a view of `pixels`.
    """
    top, left = corner
    if pixels.shape[:2] != resized:
        down, across = max(pixels.shape[0] // resized[0], 1), max(pixels.shape[1] // resized[1], 1)
        if down > 1 or across > 1:
            pixels = cv2.resize(pixels, None, fx=1 / across, fy=1 / down, interpolation=cv2.INTER_AREA)
        row_step, column_step = pixels.shape[0] / resized[0], pixels.shape[1] / resized[1]
        rows, top = _span(top, crop[0], row_step, cubic)
        columns, left = _span(left, crop[1], column_step, cubic)
        pixels = pixels[rows, columns]
        if row_step > 1 or column_step > 1:
            pixels = _low_pass(pixels, round(column_step, 2), round(row_step, 2), cubic)
        kind = cv2.INTER_CUBIC if cubic else cv2.INTER_LINEAR
        pixels = cv2.resize(pixels, None, fx=1 / column_step, fy=1 / row_step, interpolation=kind)
        pixels = np.atleast_3d(pixels)
        top, left = min(top, pixels.shape[0] - crop[0]), min(left, pixels.shape[1] - crop[1])
    return pixels[top : top + crop[0], left : left + crop[1]]


@lru_cache(maxsize=4096)
def _span(start: int, length: int, step: float, cubic: bool) -> tuple[slice, int]:
    """Return, for one axis, the source pixels to resize and the crop's offset in the resized result.

    A resize aligns its sampling grid with its first pixel. So start at the nearby pixel that lies closest to
    the grid that resizing the whole image would use.
    """
    margin = 4 if cubic else 2
    latest = max(int(start * step) - margin, 0)
    first = min(range(latest, max(latest - 6, -1), -1), key=lambda at: abs(math.remainder(at / step, 1)))
    return slice(first, math.ceil((start + length) * step) + margin), start - round(first / step)


def _low_pass(pixels: np.ndarray, across: float, down: float, cubic: bool) -> np.ndarray:
    """Blur the image before it is shrunk by these ratios, each of which is at most 2."""
    if cubic:
        taps = _cubic_taps(across), _cubic_taps(down)
        return cv2.sepFilter2D(pixels, -1, *taps, borderType=cv2.BORDER_REPLICATE)
    # Use GaussianBlur, which works in 16-bit integers: any 3-tap smoothing kernel equals some Gaussian.
    (width, sigma_x), (height, sigma_y) = _gaussian(across), _gaussian(down)
    return cv2.GaussianBlur(pixels, (width, height), sigma_x, sigmaY=sigma_y, borderType=cv2.BORDER_REPLICATE)


def _gaussian(step: float) -> tuple[int, float]:
    """Return the size and sigma of a Gaussian that approximates a triangle filter of half-width `step`.

    That filter has variance step^2 / 6, of which the bilinear interpolation already supplies 1 / 6.
    """
    if step <= 1:
        return 1, 1.0
    side = min((step * step - 1) / 12, 0.25)
    return 3, math.sqrt(0.5 / math.log(1 / side - 2))


@lru_cache(maxsize=256)
def _cubic_taps(step: float) -> np.ndarray:
    """Return Pillow's bicubic kernel, stretched by `step` and sampled at integer offsets."""
    if step <= 1:
        return np.ones(1, np.float32)
    reach = math.ceil(2 * step) - 1
    x = np.abs(np.arange(-reach, reach + 1)) / step
    taps = np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((-0.5 * x + 2.5) * x - 4) * x + 2)
    return (taps / taps.sum()).astype(np.float32)

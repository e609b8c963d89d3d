"""Decode a record into pixels, with libjpeg-turbo for ordinary JPEGs and Pillow for every other file."""

import io
import math
from collections.abc import Callable
from typing import Literal

import cv2
import numpy as np
import simplejpeg
from PIL import Image

from runner.data.order import Size
from runner.data.sources.source import BadImage

MAX_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
Colours = Literal["RGB", "BGR", "GRAY"]


def decode(
    image: bytes | np.ndarray, colours: Colours, fit: Callable[[Size], Size]
) -> tuple[np.ndarray, Size]:
    """Return the (H, W, C) pixels and the size at which the image was stored.

    `fit` maps the stored size to the size that the caller needs. A JPEG is decoded at a reduced scale if the
    result is still at least that large.
    """
    if isinstance(image, np.ndarray):
        return interleave(image, colours), (image.shape[1], image.shape[2])
    if image.startswith(b"\xff\xd8") and (decoded := _jpeg(image, colours, fit)):
        return decoded
    pixels = np.asarray(open_image(image, grey=colours == "GRAY"))
    if colours == "BGR":
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return np.atleast_3d(pixels), (pixels.shape[0], pixels.shape[1])


def interleave(planes: np.ndarray, colours: Colours) -> np.ndarray:
    """Convert Caffe's (C, H, W) planes, grey or in B, G, R order, to (H, W, C) pixels."""
    if len(planes) == 1:
        return planes[0, :, :, None] if colours == "GRAY" else cv2.merge([planes[0]] * 3)
    pixels = cv2.merge(list(planes[::-1] if colours == "RGB" else planes))
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)[:, :, None] if colours == "GRAY" else pixels


def open_image(data: bytes, grey: bool) -> Image.Image:
    """Decode a file to 8-bit RGB or grey. Alpha is dropped and EXIF rotation ignored, as in torchvision."""
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        check_size(image.height, image.width)
        if image.mode.startswith(("I", "F")):
            image = Image.fromarray(_to_8_bits(np.asarray(image), image.format == "TIFF"))
        elif image.mode == "P":
            image = image.convert("RGBA")
        return image.convert("L" if grey else "RGB")
    except BadImage:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise BadImage(f"it is past the limit of {MAX_PIXELS:,} pixels. Shrink it.") from error
    except Image.UnidentifiedImageError as error:
        cause = f"it is not an image in a known format ({', '.join(FORMATS)})" if data else "it is empty"
        raise BadImage(f"{cause}. Replace it or take it out of the set.") from error
    except Exception as error:  # Pillow's decoders raise many exception types on damaged files.
        raise BadImage(f"it is corrupt ({error}). Replace it or take it out of the set.") from error


def _to_8_bits(values: np.ndarray, is_tiff: bool) -> np.ndarray:
    """Scale deep grey, which Pillow's own conversion would clip.

    A float or 32-bit TIFF does not say what white is, so take the smallest usual range that holds its values.
    """
    if values.itemsize == 2 or (not is_tiff and values.dtype.kind != "f"):
        return (values.clip(0, 65535) >> 8).astype(np.uint8)
    low, high = values.min(), values.max()
    white = 1 if high <= 2 else 255 if high < 256 else 65535  # Filters overshoot 1 a little.
    if not (-0.1 * white <= low and high < 65536):
        raise BadImage(
            f"its values run from {low:g} to {high:g}, not from 0 to 1, 255 or 65,535. "
            "Save it with 8 or 16 bits."
        )
    return (values * (255 / white)).clip(0, 255).round().astype(np.uint8)


def check_size(height: int, width: int) -> None:
    if height * width > MAX_PIXELS:
        raise BadImage(f"at {width}x{height} it is past the limit of {MAX_PIXELS:,} pixels. Shrink it.")


def _jpeg(data: bytes, colours: Colours, fit: Callable[[Size], Size]) -> tuple[np.ndarray, Size] | None:
    """Decode a JPEG with libjpeg-turbo.

    Return None for CMYK, unusual chroma subsampling or any corruption. Pillow then decodes the file or
    reports what is wrong.
    """
    try:
        height, width, space, _ = simplejpeg.decode_jpeg_header(data)
    except (ValueError, KeyError):
        return None
    check_size(height, width)
    if space in ("CMYK", "YCCK"):
        return None
    rows, columns = fit((height, width))
    max_factor = min(height // rows, width // columns)
    # Only these scales have fast inverse DCTs; 3/4 and the like are slower than full size.
    factor = 8 if max_factor >= 8 else 4 if max_factor >= 4 else 2 if max_factor >= 2 else 1
    least = (math.ceil(height / factor), math.ceil(width / factor)) if factor > 1 else (0, 0)
    try:
        pixels = simplejpeg.decode_jpeg(data, colours, min_height=least[0], min_width=least[1])
    except ValueError:
        return None
    return pixels, (height, width)

"""Fit a VOC annotation to its image as it is decoded, which its `<size>` may not describe."""

from pathlib import Path

from PIL import ExifTags, Image

from runner.data.sources.boxes import Annotation, Box

TURNED = (5, 6, 7, 8)
"""The EXIF orientations that swap width and height."""
ASPECT_TOLERANCE = 0.02


def fit_to_image(annotation: Annotation, image: Path) -> tuple[Annotation, str]:
    """Return the annotation in the frame of the stored pixels, and what had to be assumed, if anything."""
    with Image.open(image) as opened:
        width, height = opened.size
        # Pillow would decode a whole PNG to look for its EXIF data.
        orientation = opened.getexif().get(ExifTags.Base.Orientation) if "exif" in opened.info else None
    declared, objects = annotation[:2], annotation.objects

    def fits(across: float, down: float) -> bool:
        return all(each.box[2] <= across + 1 and each.box[3] <= down + 1 for each in objects)

    unstated = min(declared) <= 0
    upright = declared == (height, width) or (not fits(width, height) and fits(height, width))
    if orientation in TURNED and width != height and upright:
        stored = [each._replace(box=_as_stored(each.box, orientation, width, height)) for each in objects]
        return Annotation(width, height, stored), ""
    if unstated or declared == (width, height):
        turned = orientation is not None and 2 <= orientation <= 8
        assumed = "has an EXIF rotation; its boxes are taken to be for the unrotated pixels" if turned else ""
        return Annotation(width, height, objects), assumed
    sizes = f"is {width}x{height}, but its annotation says {declared[0]:g}x{declared[1]:g}"
    same_aspect = abs(declared[0] * height / (declared[1] * width) - 1) <= ASPECT_TOLERANCE
    if fits(*declared) and (same_aspect or not fits(width, height)):
        return annotation, f"{sizes}; its boxes are scaled to the image"
    return Annotation(width, height, objects), f"{sizes}; its boxes are taken as the image's pixels"


def _as_stored(box: Box, orientation: int, width: int, height: int) -> Box:
    """Convert a box in the upright picture, which labelling tools show, to the stored pixels."""
    top, left, bottom, right = box
    if orientation in (7, 8):
        left, right = width - right, width - left
    if orientation in (6, 7):
        top, bottom = height - bottom, height - top
    return left, top, right, bottom

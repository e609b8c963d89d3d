"""Read a PASCAL VOC annotation file."""

import math
from pathlib import Path
from xml.etree import ElementTree

from runner.data.sources.boxes import AnnotatedObject, Annotation
from runner.errors import InputError

MAX_BYTES = 4 * 2**20
MAX_OBJECTS = 2000


def read_annotation(path: Path) -> Annotation:
    """Parse an annotation. If it gives no size, as with some labelling tools, its size is 0."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is past the limit of {MAX_BYTES >> 20} MiB")
        root = ElementTree.fromstring(path.read_bytes())
        if root.tag != "annotation":
            raise ValueError(f"its root is <{root.tag}>, not <annotation>")
        # Only direct children: a person's <part> elements have names and boxes of their own.
        elements = root.findall("object")
        if len(elements) > MAX_OBJECTS:
            raise ValueError(f"it is past the limit of {MAX_OBJECTS} objects")
        objects = [_object(element, number) for number, element in enumerate(elements, start=1)]
        sides = ("size/width", "size/height")
        width, height = (_number(root, side, "it") if root.findtext(side) else 0.0 for side in sides)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. "
            "Restore it, or choose a split with annotations through dataset.split."
        ) from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: {error}. Correct it, or take its image out of the split.") from error
    return Annotation(width, height, objects)


def _object(element: ElementTree.Element, number: int) -> AnnotatedObject:
    owner = f"object {number}"
    name = element.findtext("name", "").strip()
    if not name:
        raise ValueError(f"{owner} has no <name>")
    left, top, right, bottom = (
        _number(element, f"bndbox/{e}", owner) for e in ("xmin", "ymin", "xmax", "ymax")
    )
    if right < left or bottom < top:
        raise ValueError(f"{owner} has a box whose maximum is less than its minimum")
    difficult = element.findtext("difficult", "").strip().lower()
    if difficult not in ("", "0", "1", "false", "true", "unspecified"):
        raise ValueError(f"{owner} has <difficult> {difficult!r}, not 0 or 1")
    # VOC numbers pixels from 1, and its box includes the last.
    return AnnotatedObject(name, (left - 1, top - 1, right, bottom), difficult in ("1", "true"))


def _number(element: ElementTree.Element, path: str, owner: str) -> float:
    text = element.findtext(path)
    if text is None:
        raise ValueError(f"{owner} has no <{path}>")
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < 1e7:
        raise ValueError(f"{owner} has <{path}> {text[:40]!r}, which is not a number of pixels")
    return value

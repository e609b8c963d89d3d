"""Caffe's Datum, AnnotatedDatum and BlobProto messages: a database's records, and its mean image."""

import math
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError

from runner import protobuf_schema
from runner.data.images.decode import check_size
from runner.data.sources.boxes import AnnotatedObject, Annotation
from runner.data.sources.source import BadImage, Record
from runner.errors import InputError

MAX_MEAN_BYTES = 256 * 2**20
_NOT_DATUM = "it is not a Caffe Datum with an image. Rebuild the database with `python -m runner pack`."
_FRAME = 1000
"""The size that boxes given as fractions are scaled to. Overlaps do not depend on it."""
_CLASSES = protobuf_schema.message_classes(
    {
        "Datum": "channels:int32 height:int32 width:int32 data:bytes label:int32 float_data:float* "
        "encoded:bool",
        "BlobShape": "dim:int64*",
        "BlobProto": "num:int32 channels:int32 height:int32 width:int32 data:float* diff:float* "
        "shape:BlobShape double_data:double*",
        # SSD's fork of Caffe.
        "NormalizedBBox": "xmin:float ymin:float xmax:float ymax:float label:int32 difficult:bool",
        "Annotation": "instance_id:int32 bbox:NormalizedBBox",
        "AnnotationGroup": "group_label:int32 annotation:Annotation*",
        "AnnotatedDatum": "datum:Datum type:int32 annotation_group:AnnotationGroup*",
    }
)
Datum, BlobProto, AnnotatedDatum = (_CLASSES[name] for name in ("Datum", "BlobProto", "AnnotatedDatum"))


def is_annotated(value: bytes | memoryview) -> bool:
    """Whether the record starts with a message in field 1. A Datum has a number there."""
    return bytes(value[:1]) == b"\x0a"


def parse_annotation(value: bytes | memoryview) -> Annotation:
    """Return an AnnotatedDatum's objects, each named by its label."""
    try:
        groups = AnnotatedDatum.FromString(value).annotation_group
    except DecodeError as error:
        raise BadImage(_NOT_DATUM) from error
    objects = []
    for label, box in ((group.group_label, each.bbox) for group in groups for each in group.annotation):
        left, top, right, bottom = (_FRAME * edge for edge in (box.xmin, box.ymin, box.xmax, box.ymax))
        if label < 1 or not (left <= right and top <= bottom):
            raise BadImage("it has a box with a label below 1 or a negative size. Rebuild the database.")
        objects.append(AnnotatedObject(str(label), (left, top, right, bottom), box.difficult))
    return Annotation(_FRAME, _FRAME, objects)


def parse_datum(value: bytes | memoryview) -> Record:
    try:
        datum = AnnotatedDatum.FromString(value).datum if is_annotated(value) else Datum.FromString(value)
    except DecodeError as error:
        raise BadImage(_NOT_DATUM) from error
    data = datum.data
    if datum.encoded and data:
        return Record(data, datum.label, len(value))
    shape = channels, height, width = datum.channels, datum.height, datum.width
    if min(shape) <= 0:
        raise BadImage(_NOT_DATUM)
    if channels not in (1, 3):
        raise BadImage(f"it has {channels} channels. Use a database of grey or colour images.")
    check_size(height, width)
    values = np.frombuffer(data, np.uint8) if data else np.array(datum.float_data, np.float32)
    if values.size != channels * height * width:
        raise BadImage(
            f"it holds {values.size} values for {channels}x{height}x{width}. Rebuild the database."
        )
    return Record(values.reshape(shape), datum.label, len(value))


def encoded_datum(file: bytes, label: int) -> bytes:
    return Datum(data=file, label=label, encoded=True).SerializeToString()


def raw_datum(planes: np.ndarray, label: int) -> bytes:
    """Serialise uint8 (C, H, W) planes in B, G, R order as a Datum."""
    channels, height, width = planes.shape
    datum = Datum(channels=channels, height=height, width=width, data=planes.tobytes(), label=label)
    return datum.SerializeToString()


def read_mean(path: Path) -> np.ndarray:
    """Read a .binaryproto mean image as float32 (C, H, W) planes in B, G, R order."""
    remedy = "Give the file that Caffe's compute_image_mean wrote, or pass dataset.mean_values."
    try:
        if path.stat().st_size > MAX_MEAN_BYTES:
            raise InputError(f"{path} is past the limit of {MAX_MEAN_BYTES >> 20} MiB for a mean. {remedy}")
        blob = BlobProto.FromString(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except DecodeError as error:
        raise InputError(f"{path} is not a .binaryproto mean image. {remedy}") from error
    shape = tuple(blob.shape.dim)[-3:] or (blob.channels, blob.height, blob.width)
    values = np.array(blob.data or blob.double_data, np.float32)
    if len(shape) != 3 or shape[0] not in (1, 3) or min(shape) <= 0 or values.size != math.prod(shape):
        raise InputError(f"{path} does not hold one grey or colour mean image. {remedy}")
    return values.reshape(shape)

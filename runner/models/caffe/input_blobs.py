"""A network's inputs: Input and data layers, which are read only for their shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from runner.models.caffe.prototxt import Layer

_DATA_PARAMS = {
    "Data": "data_param",
    "AnnotatedData": "data_param",
    "ImageData": "image_data_param",
    "HDF5Data": "hdf5_data_param",
    "MemoryData": "memory_data_param",
    "WindowData": "window_data_param",
}
DATA_TYPES = frozenset({"Input", "DummyData", *_DATA_PARAMS})

TARGET_BOTTOM = {
    "Accuracy": 1,
    "ContrastiveLoss": 2,
    "EuclideanLoss": 1,
    "HingeLoss": 1,
    "MultiBoxLoss": 3,
    "MultinomialLogisticLoss": 1,
    "SigmoidCrossEntropyLoss": 1,
    "SoftmaxWithLoss": 1,
}
"""Maps each loss or Accuracy layer type to the index of the bottom that holds its target."""

_REARRANGING = frozenset({"Concat", "Flatten", "Permute", "Reshape", "Slice", "Split"})

Shape = tuple[int, ...]


@dataclass(frozen=True)
class InputBlob:
    """One input of the network: a top of an Input or data layer."""

    name: str
    shape: Shape
    role: Literal["image", "label", "other"]
    layer: Layer
    constant: float | None = None
    """The value that a DummyData layer fills it with, if that is a constant."""


def find_input_blobs(layers: Sequence[Layer], input_size: Sequence[int] | None) -> list[InputBlob]:
    """Return the network's inputs: the image first, then the others in the file's order."""
    tops = [
        (x, index, top) for x in layers if x.type in DATA_TYPES for index, top in enumerate(x.message.top)
    ]
    if not tops:
        raise next(x for x in layers if x.type in DATA_TYPES).error("it has no top. Name its blob.")
    targets = _target_blobs(layers)
    is_label = [top in targets or (index > 0 and layer.type in _DATA_PARAMS) for layer, index, top in tops]
    declared = [_declared_shape(layer, index) for layer, index, _ in tops]
    image = min(range(len(tops)), key=lambda i: (is_label[i], len(declared[i] or "NCHW") != 4))

    found = []
    for position, ((layer, index, top), shape) in enumerate(zip(tops, declared, strict=True)):
        role: Any = "image" if position == image else "label" if is_label[position] else "other"
        batch = shape[0] if shape else _batch_size(layer)
        if input_size and (role == "image" or (role == "other" and shape is None)):
            shape = (max(batch, 1), *input_size)
        elif shape is None and role == "label":
            shape = (1, 1, 1, 8) if layer.type == "AnnotatedData" else (batch,)
        if shape is None or min(shape, default=1) < 1 or (role == "image" and len(shape) < 2):
            raise layer.error(f'the file does not give the size of "{top}". Set model.input_size=[C,H,W].')
        found.append(InputBlob(top, shape, role, layer, _constant(layer, index)))
    return sorted(found, key=lambda input_blob: input_blob.role != "image")


def transform(layer: Layer) -> Any:
    """Return the layer's transform_param, merged with the settings that old files put in its data param."""
    merged = type(layer.message.transform_param)()
    if layer.type in _DATA_PARAMS:
        for field, value in getattr(layer.message, _DATA_PARAMS[layer.type]).ListFields():
            if field.name in ("scale", "mean_file", "crop_size"):
                setattr(merged, field.name, value)
    merged.MergeFrom(layer.message.transform_param)
    return merged


def stored_size(layer: Layer) -> tuple[int, int] | None:
    """Return the images' (H, W) before any crop, or None if the file does not give it."""
    message, resize = layer.message, layer.message.transform_param.resize_param
    sizes = [
        (resize.height, resize.width),
        (message.image_data_param.new_height, message.image_data_param.new_width),
        (message.memory_data_param.height, message.memory_data_param.width),
    ]
    return next((size for size in sizes if all(size)), None)


def _target_blobs(layers: Sequence[Layer]) -> set[str]:
    targets: set[str] = set()
    for layer in reversed(layers):
        if layer.type in TARGET_BOTTOM:
            targets.update(layer.message.bottom[TARGET_BOTTOM[layer.type] :][:1])
        elif layer.type in _REARRANGING and targets.intersection(layer.message.top):
            targets.update(layer.message.bottom)
    return targets


def _batch_size(layer: Layer) -> int:
    return (
        max(getattr(layer.message, _DATA_PARAMS[layer.type]).batch_size, 1)
        if layer.type in _DATA_PARAMS
        else 1
    )


def _value_for_top(values: Sequence[Any], index: int, layer: Layer) -> Any:
    """Return the value for top `index`. Caffe accepts either one value for all tops or one for each."""
    if len(values) not in (1, len(layer.message.top)):
        raise layer.error(f"it has {len(layer.message.top)} tops but {len(values)} shapes or fillers.")
    return values[index if len(values) > 1 else 0]


def _declared_shape(layer: Layer, index: int) -> Shape | None:
    message = layer.message
    if layer.type not in _DATA_PARAMS:
        dummy = message.dummy_data_param
        shapes = message.input_param.shape if layer.type == "Input" else dummy.shape
        if shapes:
            return tuple(_value_for_top(shapes, index, layer).dim)
        legacy = (dummy.num, dummy.channels, dummy.height, dummy.width)
        return tuple(_value_for_top(axis, index, layer) for axis in legacy) if any(legacy) else None
    options = transform(layer)
    crop = (options.crop_h or options.crop_size, options.crop_w or options.crop_size)
    size = crop if all(crop) else stored_size(layer)
    if index or size is None:
        return None
    grey = options.force_gray or not message.image_data_param.is_color
    means = len(options.mean_value)
    return (
        _batch_size(layer),
        message.memory_data_param.channels or (1 if grey else means if means > 1 else 3),
        *size,
    )


def _constant(layer: Layer, index: int) -> float | None:
    if layer.type != "DummyData":
        return None
    fillers = layer.message.dummy_data_param.data_filler
    if not fillers:
        return 0.0
    filler = _value_for_top(fillers, index, layer)
    return filler.value if filler.type == "constant" else None

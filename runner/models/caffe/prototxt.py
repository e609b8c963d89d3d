"""Read a prototxt, in the current or the V1 syntax, into a list of layers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf import text_format

from runner import text_files
from runner.errors import InputError, shortened
from runner.models.caffe import schema
from runner.models.caffe.outline import Field, outline

MAX_MIB = 4
MAX_LAYERS = 10_000

# fmt: off
_IGNORED_FIELDS = frozenset({
    # These only choose the kernel that runs, or how memory is reused.
    "engine", "force_nd_im2col", "stable_prod_grad", "cudnn_math_override", "default_cudnn_math_override",
    "conv_algos_override", "default_conv_algos_override", "cudnn_convolution_algo_seeker", "mem_param",
    "conv_algorithm", "compile_net_state", "reduce_buckets", "cuda_stream", "device",
    # Logging and saved results.
    "debug_info", "debug", "save_output_param", "visualize", "visualize_threshold", "save_file",
})
_UNCHECKED_BLOCKS = frozenset({
    # Data storage, augmentation and weight initialisation, which do not change what the network computes.
    "data_param", "image_data_param", "hdf5_data_param", "window_data_param", "annotated_data_param",
    "transform_param", "weight_filler", "bias_filler", "scale_filler", "filler", "data_filler",
})
# fmt: on


@dataclass(frozen=True, eq=False)
class Layer:
    """One layer of a prototxt, with its location for error messages."""

    message: Any
    """The layer's protobuf message, in the current syntax."""
    path: Path
    line: int
    unknown_options: tuple[str, ...] = ()
    """Fields inside its parameter blocks that the schema lacks, each with its line."""
    unknown_fields: tuple[Field, ...] = ()
    """Unknown fields outside those blocks."""

    @property
    def name(self) -> str:
        return self.message.name

    @property
    def type(self) -> str:
        return self.message.type

    def error(self, problem: str) -> InputError:
        return InputError(
            f'{self.path}, line {self.line}: layer "{self.name}" of type {self.type}: {problem}'
        )


@dataclass(frozen=True)
class Definition:
    """A parsed prototxt: the network's own fields and its layers."""

    path: Path
    net: Any
    layers: tuple[Layer, ...]
    """Inputs declared at the top of the file come first, as an Input layer."""
    unknown_fields: tuple[Field, ...]

    def unknown_field_notes(self, layers: Iterable[Layer]) -> list[str]:
        """Return a note for each unknown field of the network itself or of these layers."""
        lines: dict[str, int] = {}
        for field in [*self.unknown_fields, *(field for layer in layers for field in layer.unknown_fields)]:
            lines.setdefault(field.name, field.line)
        return [
            f"{self.path.name}, line {line}: the field {name} is unknown and was ignored; the figures assume "
            "that it changes nothing."
            for name, line in lines.items()
        ]


def read(path: Path) -> Definition:
    text, net = text_files.read(path, MAX_MIB, "A .caffemodel goes in model.weights."), schema.new("Net")
    try:
        fields = outline(text)
        blocks = [field for field in fields if field.name in ("layer", "layers")]
        if len(blocks) > MAX_LAYERS:
            raise InputError(f"{path} has {len(blocks):,} layers; the limit is {MAX_LAYERS:,}.")
        text_format.Parse(text, net, allow_unknown_field=True)
    except text_format.ParseError as error:
        # The message may quote a whole line before the cause.
        cause = shortened(str(error).split(" : ", 1)[-1].rsplit("': ", 1)[-1], 200)
        where = f", line {error.GetLine()}" if error.GetLine() else ""
        raise InputError(f"{path}{where}: not a valid prototxt: {cause}.") from error
    if net.layer and net.layers:
        raise InputError(f'{path} mixes "layer" and "layers" blocks. Use one syntax, as Caffe requires.')
    if not blocks:
        raise InputError(f"{path} defines no layers. Give the network's prototxt, not the solver's.")

    layers = list(_declared_inputs(net, fields, path))
    for block, message in zip(blocks, net.layer or net.layers, strict=True):
        options = tuple(_unknown_options(block.children, message.DESCRIPTOR))
        current = message if net.layer else _upgrade_v1_layer(message, block, path)
        layers.append(Layer(current, path, block.line, options, _unknown_fields(block.children, message)))
    return Definition(path, net, tuple(layers), _unknown_fields(fields, net))


def _unknown_fields(fields: list[Field], message: Any) -> tuple[Field, ...]:
    known = {*message.DESCRIPTOR.fields_by_name, *_IGNORED_FIELDS, *_UNCHECKED_BLOCKS, "type"}
    return tuple(field for field in fields if field.name not in known)


def _unknown_options(fields: list[Field], descriptor: Any, block: str = "") -> Iterator[str]:
    for field in fields:
        known = descriptor.fields_by_name.get(field.name)
        if field.name in _IGNORED_FIELDS or field.name in _UNCHECKED_BLOCKS:
            continue
        if known is not None and known.message_type:
            yield from _unknown_options(field.children, known.message_type, f"{block}{field.name}.")
        elif known is None and (block or field.name == "blobs"):
            yield f"{block}{field.name} (line {field.line})"


def _declared_inputs(net: Any, fields: list[Field], path: Path) -> Iterator[Layer]:
    if not net.input:
        return
    line = next(field.line for field in fields if field.name == "input")
    if net.input_dim and (net.input_shape or len(net.input_dim) != 4 * len(net.input)):
        raise InputError(f"{path}, line {line}: give each input four input_dim lines, or one input_shape.")
    message = schema.new("Layer")
    message.name, message.type = "input", "Input"
    message.top.extend(net.input)
    message.input_param.shape.extend(net.input_shape)
    for start in range(0, len(net.input_dim), 4):
        message.input_param.shape.add(dim=net.input_dim[start : start + 4])
    yield Layer(message, path, line)


def _upgrade_v1_layer(old: Any, block: Field, path: Path) -> Any:
    if any(field.name == "layer" for field in block.children):
        raise InputError(
            f"{path}, line {block.line}: this is the V0 syntax of 2013. "
            "Convert the file with Caffe's upgrade_net_proto_text."
        )
    layer = schema.new("Layer")
    layer.name, layer.type = old.name, schema.V1_TYPES.get(block.get("type"), block.get("type"))
    for name in ("bottom", "top", "loss_weight", "include", "exclude"):
        getattr(layer, name).extend(getattr(old, name))
    for field, value in old.ListFields():
        if field.name.endswith("_param"):
            getattr(layer, field.name).CopyFrom(value)
    for index in range(max(len(old.param), len(old.blobs_lr))):
        param = layer.param.add(name=old.param[index] if index < len(old.param) else "")
        if index < len(old.blobs_lr):
            param.lr_mult = old.blobs_lr[index]
    return layer

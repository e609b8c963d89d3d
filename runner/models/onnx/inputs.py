"""Make synthetic batches for an ONNX file, from the inputs that it declares."""

from typing import Any, NamedTuple

import torch
from onnx import ModelProto, ValueInfoProto
from torch import Tensor

from runner.errors import InputError
from runner.inputs.signature import ANY_BATCH_SIZE, Signature
from runner.models.onnx import input_uses
from runner.models.onnx.graph import TORCH_TYPES
from runner.spec.model import OnnxSpec

USUAL_LENGTH = 128


class FileInput(NamedTuple):
    """One input of an ONNX file."""

    name: str
    dtype: torch.dtype
    shape: tuple[int | str, ...]
    """With the batch first. An open axis is its name, which may be empty."""
    batch_axis: int
    """Where the file has the batch."""
    decides: str | None
    """The operator whose amount of work depends on its values, if there is one."""
    table_rows: int | None
    """If it holds indices into an embedding table: the table's length."""

    def with_batch_second(self) -> "FileInput":
        if self.batch_axis or len(self.shape) < 2:
            return self
        return self._replace(shape=_with_first(self.shape, 1), batch_axis=1)


def declared(model: ModelProto) -> list[FileInput]:
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}  # Old files list these as inputs too.
    found = [each for each in graph.input if each.name not in stored]
    for each in (*found, *graph.output):
        if each.type.tensor_type.elem_type not in TORCH_TYPES:
            raise InputError(f"model=onnx needs inputs and outputs that are tensors of numbers: {each.name}.")
    if not found or not found[0].type.tensor_type.shape.dim:
        raise InputError("The ONNX file's first input is not a batch. Export it with a batch axis.")
    axes = input_uses.batch_axes(model, {each.name: _shape(each) for each in found})
    uses = [input_uses.of(model, each.name) for each in found]
    return [
        FileInput(
            each.name,
            TORCH_TYPES[each.type.tensor_type.elem_type],
            _with_first(_shape(each), axes[each.name]),
            axes[each.name],
            use.decides,
            use.table_rows,
        )
        for each, use in zip(found, uses, strict=True)
    ]


def _shape(declared: ValueInfoProto) -> tuple[int | str, ...]:
    return tuple(a.dim_value if a.dim_value > 0 else a.dim_param for a in declared.type.tensor_type.shape.dim)


def _with_first(shape: tuple[int | str, ...], axis: int) -> tuple[int | str, ...]:
    return shape[axis : axis + 1] + shape[:axis] + shape[axis + 1 :]


def signature(inputs: list[FileInput], spec: OnnxSpec, is_described: bool) -> Signature:
    """`is_described` says whether the config or the dataset gives the inputs' shapes."""
    batch_axis = inputs[0].shape[0]
    sizes = range(batch_axis, batch_axis + 1) if isinstance(batch_axis, int) else ANY_BATCH_SIZE
    if sizes is ANY_BATCH_SIZE and not all(each.shape and isinstance(each.shape[0], str) for each in inputs):
        sizes = range(1, 2)  # A batch can be cut only along the first axis of all its tensors.
        inputs = [
            each._replace(shape=tuple(1 if axis and axis == batch_axis else axis for axis in each.shape))
            for each in inputs
        ]
    if is_described:
        return Signature(batch_sizes=sizes)
    for each in inputs:
        is_data = (each.dtype.is_floating_point and len(each.shape) > 2) or each.dtype == torch.uint8
        if each.decides and not (is_data or each.table_rows or _is_mask(each) or _is_positions(each)):
            raise InputError(
                f"The values of the input {each.name} decide how much work the file's {each.decides} does, "
                "so they cannot be random. Describe every input in model.inputs, with a low and a high."
            )
    opened = [each for each in inputs if any(isinstance(axis, str) for axis in each.shape[1:])]
    if spec.sequence_length and not opened:
        raise InputError(f"model.sequence_length: {spec.path} has no open axis after the batch. Remove it.")
    for each in opened:
        if each.dtype.is_floating_point and not spec.sequence_length:
            shape = ", ".join(str(axis or "?") for axis in each.shape)
            raise InputError(
                f"The input {each.name} [{shape}] has an open axis after the batch. "
                "Give its size in model.input_size, model.sequence_length or model.inputs."
            )

    def make(size: int, generator: torch.Generator) -> Any:
        made = {each.name: _values(each, size, spec.sequence_length, generator) for each in inputs}
        is_one_float = len(inputs) == 1 and inputs[0].dtype.is_floating_point
        return made[inputs[0].name].float() if is_one_float else made

    return Signature(inputs=make, batch_sizes=sizes)


def _values(each: FileInput, size: int, length: int | None, generator: torch.Generator) -> Tensor:
    shape = [
        axis if isinstance(axis, int) else (length or USUAL_LENGTH) if position else size
        for position, axis in enumerate(each.shape)
    ]
    device = generator.device
    if _is_mask(each):
        return torch.ones(shape, dtype=each.dtype, device=device)
    if _is_positions(each):
        return torch.arange(shape[-1], dtype=each.dtype, device=device).expand(shape).contiguous()
    if each.dtype.is_floating_point:
        return torch.rand(shape, generator=generator, device=device).to(each.dtype)
    high = 256 if each.dtype == torch.uint8 else each.table_rows or 2
    return torch.randint(high, shape, generator=generator, device=device).to(each.dtype)


def _is_mask(each: FileInput) -> bool:
    return "mask" in each.name.lower()


def _is_positions(each: FileInput) -> bool:
    return each.name == "position_ids" and len(each.shape) > 1

"""A `.pt2` file's program as an ordinary module, with the inputs that it records."""

import sys
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, TensorArgument
from torch.export.passes import move_to_device_pass

from runner.errors import InputError
from runner.inputs.signature import ANY_BATCH_SIZE, Signature
from runner.inputs.trees import tensors


class ProgramModule(nn.Module):
    """Takes the program's tensors in order or by name, however they were nested when it was exported."""

    def __init__(self, program: ExportedProgram, device: torch.device) -> None:
        super().__init__()
        examples = list(tensors(program.example_inputs))
        tied = _tied_weights(program)
        program = move_to_device_pass(program, device)
        self.program = program.module()
        for name, first in tied.items():
            owner, _, attribute = name.rpartition(".")
            setattr(self.program.get_submodule(owner), attribute, self.program.get_parameter(first))
        self._nesting, self._ranges = program.call_spec.in_spec, program.range_constraints
        arguments = [s.arg for s in program.graph_signature.input_specs if s.kind == InputKind.USER_INPUT]
        recorded = {node.name: node.meta.get("val") for node in program.graph.find_nodes(op="placeholder")}
        self._order = [each.name for each in arguments]
        self._constants = {
            each.name: getattr(each, "value", recorded[each.name])
            for each in arguments
            if not isinstance(each, TensorArgument)
        }
        self._inputs = {name: recorded[name] for name in self._order if name not in self._constants}
        """Fake tensors, whose open axes are symbols."""
        self._examples = dict(zip(self._inputs, examples, strict=False))

    def train(self, mode: bool = True) -> Self:
        self.training = mode  # The program itself refuses the call.
        return self

    def forward(self, *inputs: Tensor, **named: Tensor) -> Any:
        given = dict(zip(self._inputs, inputs, strict=False)) | named
        if given.keys() != self._inputs.keys() or len(inputs) + len(named) != len(given):
            raise TypeError(f"its arguments are {', '.join(self._inputs)}")
        given |= self._constants
        arguments, keywords = self._nesting.unflatten([given[name] for name in self._order])
        return self.program.forward(*arguments, **keywords)

    def signature(self, length: int | None) -> Signature:
        """Return the program's inputs, with `length` for each open axis after the batch."""
        if not self._inputs or not (first := next(iter(self._inputs.values()))).ndim:
            raise InputError(
                "The exported program's first input is not a batch. Export it with a batch axis."
            )
        batch_axis = first.shape[0]
        others = [
            size for each in self._inputs.values() for size in each.shape if not _same(size, batch_axis)
        ]
        if length and all(isinstance(size, int) for size in others):
            raise InputError(
                "model.sequence_length: the file has no open axis. Export it with dynamic_shapes."
            )

        def make(size: int, generator: torch.Generator) -> Any:
            made = {}
            for name, fake in self._inputs.items():
                shape = [size if _same(each, batch_axis) else _extent(each, length) for each in fake.shape]
                made[name] = _filled(self._examples.get(name), shape, fake.dtype, generator)
            return made[name] if len(made) == 1 and fake.is_floating_point() else made

        return Signature(inputs=make, batch_sizes=self._allowed(batch_axis))

    def _allowed(self, size: Any) -> range:
        if isinstance(size, int):
            return range(size, size + 1)
        if (bounds := self._ranges.get(size.node.expr)) is None:
            return ANY_BATCH_SIZE
        # Export records an axis with no lower limit as starting at 2, but the program takes 1.
        return range(
            int(bounds.lower) if bounds.lower > 2 else 1, int(min(bounds.upper, sys.maxsize - 1)) + 1
        )


def _tied_weights(program: ExportedProgram) -> dict[str, str]:
    """Return the first name of each weight that has others. Loading makes a parameter for each name."""
    first_names: dict[Any, str] = {}
    plain = ((name, each) for name, each in program.named_parameters() if type(each) is nn.Parameter)
    found = {
        name: first_names.setdefault((each.data_ptr(), each.shape, each.stride()), name)
        for name, each in plain
    }
    return {name: first for name, first in found.items() if name != first}


def _same(size: Any, open_axis: Any) -> bool:
    return not isinstance(open_axis, int) and str(size) == str(open_axis)


def _extent(size: Any, length: int | None) -> int:
    return size if isinstance(size, int) else length or size.node.hint or 2


def _filled(
    example: Tensor | None, shape: list[int], dtype: torch.dtype, generator: torch.Generator
) -> Tensor:
    """Return the example's values, repeated or cut to the shape, since they are valid for the model."""
    device = generator.device
    if example is None:
        values = torch.rand(shape, generator=generator, device=device)
        return values.to(dtype) if dtype.is_floating_point else torch.ones_like(values, dtype=dtype)
    example = example.detach().to(device, copy=True)
    for axis, size in enumerate(shape):
        example = example.index_select(axis, torch.arange(size, device=device) % example.shape[axis])
    return example

"""Check that a module takes the first axis of its input for the batch, and not for time."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from runner.errors import InputError
from runner.inputs.trees import map_tensors, tensors

RECURRENT = ("lstm", "gru", "rnn_tanh", "rnn_relu")
TOLERANCE = 1e-3
"""The share of an output's range by which rounding may move its extremes."""
Run = Callable[[Any], Any]
"""Runs the module on these inputs."""


class TimeFirst(InputError):
    """The first axis of the module's input is time."""


class SequenceShape(NamedTuple):
    """The input of a recurrent or attention layer, as that layer understands it."""

    steps: int
    sequences: int


class SequenceWatcher(TorchFunctionMode):
    """Notes the input of each recurrent layer and each `nn.MultiheadAttention`."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes: list[SequenceShape] = []

    def __torch_function__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "").partition(".")[0]
        is_attention = name == "multi_head_attention_forward"
        if (is_attention or name in RECURRENT) and isinstance(args[0], Tensor):
            if args[0].ndim == 3:
                is_batch_first = not is_attention and args[-1] is True
                first, second = args[0].shape[:2]
                self.shapes.append(
                    SequenceShape(second, first) if is_batch_first else SequenceShape(first, second)
                )
            elif is_attention:
                self.shapes.append(SequenceShape(len(args[0]), 1))
        return func(*args, **(kwargs or {}))


def check(
    name: str, run: Run, inputs: Any, shapes: list[SequenceShape], can_grow: bool, is_image: bool
) -> None:
    """`shapes` are those of a pass on `inputs`. `can_grow` says whether the batch may have one more item."""
    if not (first := next(tensors(inputs))).ndim:
        return
    if _layers_read_time_first(run, inputs, shapes, can_grow) or (
        first.ndim > 1 and not is_image and _only_first_axis_mixes(run, inputs, can_grow)
    ):
        raise TimeFirst(
            f"{name} reads the first axis of its input as time, and Runner needs the batch there. Build its "
            "layers with batch_first=True, or transpose the input in forward, and give it (batch, time, ...)."
        )


def _layers_read_time_first(run: Run, inputs: Any, shapes: list[SequenceShape], can_grow: bool) -> bool:
    size = len(next(tensors(inputs)))
    if not any(each.steps == size for each in shapes):
        return False
    if not can_grow:
        return any(each.steps == size and each.sequences % size for each in shapes)
    with SequenceWatcher() as again, contextlib.suppress(InputError, RuntimeError):
        run(_selected(inputs, 0, [*range(size), 0]))
    pairs = zip(shapes, again.shapes, strict=False)
    return any(old.steps == size and new == (size + 1, old.sequences) for old, new in pairs)


def _only_first_axis_mixes(run: Run, inputs: Any, can_grow: bool) -> bool:
    """Judge by the outputs alone, which holds for layers that cannot be watched, as in a file or a loop."""
    size, second = next(tensors(inputs)).shape[:2]
    # Attention shows only with three items. But so does batch norm in training, which one channel may reach.
    count = 3 if size == 2 and can_grow and second > 1 else size
    with contextlib.suppress(InputError, RuntimeError, ValueError):
        return (
            _mixes(run, inputs, 0, count)
            and not _mixes(run, inputs, 1, second)
            and not _differ(run(inputs), run(inputs))
        )
    return False


def _mixes(run: Run, inputs: Any, axis: int, count: int) -> bool:
    """Whether the items along an axis affect each other.

    If they do not, then A B B and B A A give outputs with the same extremes, whatever their layout. That
    holds for dynamic quantization too, whose ranges are the same for both.
    """
    rest = count - 1
    return count > 1 and _differ(
        *(run(_selected(inputs, axis, order)) for order in ([0] + [1] * rest, [1] + [0] * rest))
    )


def _selected(inputs: Any, axis: int, order: list[int]) -> Any:
    length = next(tensors(inputs)).shape[axis]

    def select(tensor: Tensor) -> Tensor:
        if tensor.shape[axis : axis + 1] != (length,):
            return tensor
        return tensor.index_select(axis, torch.tensor(order, device=tensor.device))

    return map_tensors(select, inputs)


def _differ(one: Any, other: Any) -> bool:
    for a, b in zip(tensors(one), tensors(other), strict=True):
        if a.is_floating_point() and a.layout == torch.strided and a.numel() > 1 and b.numel():
            ends = torch.tensor([[each.min().item(), each.max().item()] for each in (a, b)], device="cpu")
            rounding = TOLERANCE * ends[0].diff() + 4 * torch.finfo(a.dtype).eps * ends.abs().max()
            if ends.diff(dim=0).abs().max() > rounding:
                return True
    return False

"""Check that a module takes the first axis of its input for the batch, and not for time."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from torch import Tensor
from torch.overrides import TorchFunctionMode

from runner.errors import InputError

RECURRENT = ("lstm", "gru", "rnn_tanh", "rnn_relu")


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
        if (is_attention or name in RECURRENT) and isinstance(args[0], Tensor) and args[0].ndim == 3:
            is_batch_first = not is_attention and args[-1] is True
            first, second = args[0].shape[:2]
            self.shapes.append(
                SequenceShape(second, first) if is_batch_first else SequenceShape(first, second)
            )
        return func(*args, **(kwargs or {}))


def check(
    name: str, size: int, shapes: list[SequenceShape], at_next_size: Callable[[], list[SequenceShape]] | None
) -> None:
    """`shapes` are those of a pass at batch `size`. `at_next_size` runs one with one more item, if it can."""
    if not any(each.steps == size for each in shapes):
        return
    if at_next_size:
        pairs = zip(shapes, at_next_size(), strict=False)
        is_time_first = any(old.steps == size and new == (size + 1, old.sequences) for old, new in pairs)
    else:
        is_time_first = any(each.steps == size and each.sequences % size for each in shapes)
    if is_time_first:
        raise InputError(
            f"{name} reads the first axis of its input as time, and Runner needs the batch there. Build its "
            "layers with batch_first=True, or transpose the input in forward, and give it (batch, time, ...)."
        )

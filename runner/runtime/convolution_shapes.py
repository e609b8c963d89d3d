"""Record the shapes of the convolutions that a step runs. This slows the step, so use it only untimed."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

CONVOLUTIONS = ("convolution", "_convolution", "conv1d", "conv2d", "conv3d", "conv_transpose")
"""Prefixes of the operators' names. In inference mode they are seen before lowering to `convolution`."""


class ConvolutionWatcher(TorchDispatchMode):
    """Collects the distinct convolution shapes over several steps."""

    supports_higher_order_operators = True
    """Let operators such as torch.cond and flex_attention run. Convolutions inside them are not seen."""

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        """Keep compiled any part that the model itself compiles."""
        return True

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[tuple[torch.Size, torch.Size]] = set()
        """Pairs of an input's shape and a weight's."""
        self.may_depend_on_data = False
        """Whether a convolution came after an operator whose output's shape depends on values."""
        self._after_dynamic_shape = False

    def count_new_shapes(self, step: Callable[[], object]) -> int:
        """Run the step, and return how many of its convolution shapes no earlier step had."""
        known, self._after_dynamic_shape = len(self.seen), False
        with self:
            step()
        return len(self.seen) - known

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if isinstance(func, torch._ops.OpOverload):
            name = func.overloadpacket.__name__
            if func.namespace == "aten" and name.startswith(CONVOLUTIONS) and "backward" not in name:
                self.seen.add((args[0].shape, args[1].shape))
                self.may_depend_on_data |= self._after_dynamic_shape
            self._after_dynamic_shape |= torch.Tag.dynamic_output_shape in func.tags
        return func(*args, **(kwargs or {}))

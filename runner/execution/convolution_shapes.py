"""Watch the shapes of the convolutions that a step runs. It slows the step, so it is for untimed ones."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

CONVOLUTIONS = ("convolution", "_convolution", "conv1d", "conv2d", "conv3d", "conv_transpose")
"""How the operators' names begin. In inference mode they are seen before they become `convolution`."""


class ConvolutionShapes(TorchDispatchMode):
    supports_higher_order_operators = True
    """Such as torch.cond and flex_attention. They run as they are, unwatched."""

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        """A part that the model compiles itself stays compiled."""
        return True

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[tuple[torch.Size, torch.Size]] = set()
        """Pairs of an input's shape and a weight's."""
        self.may_depend_on_data = False
        """Whether a convolution came after an operator whose output's shape depends on values."""
        self._after_dynamic_shape = False

    def new_in(self, step: Callable[[], object]) -> int:
        """Run the step, and count the shapes that no earlier one had."""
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

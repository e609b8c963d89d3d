"""Observe which of a language model's weights are read to decode a token."""

from collections.abc import Sequence
from typing import Any, Self

from torch import Tensor, nn
from torch.utils._python_dispatch import TorchDispatchMode

from runner.inputs.trees import tensors
from runner.runtime import operator_families

ROUTING = ("topk", "_grouped_mm")
"""Greedy decoding has no use for these operators, but to choose experts and to run them."""


class WeightReads(TorchDispatchMode):
    """Notes the weights that operators read whole. An embedding reads only a row, and is left out."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self._module, self._tokens = module, 0
        self._weights = {_address(each): each for each in module.parameters()}
        self._read: set[int] = set()
        self._is_routed = False

    def __enter__(self) -> Self:
        # Under autocast, the operators of later tokens see only the copies that the first has cast.
        self._hooks = [layer.register_forward_pre_hook(self._called) for layer in self._module.modules()]
        return super().__enter__()

    def __exit__(self, *error: Any) -> None:
        for hook in self._hooks:
            hook.remove()
        super().__exit__(*error)

    def end_token(self) -> None:
        self._tokens += 1

    def of_second_token(self, widest: int) -> int | None:
        """Return the bytes, or None for a mixture of experts. `widest` limits a matrix's element size."""
        experts = {_address(each) for name, each in self._module.named_parameters() if "experts" in name}
        if self._is_routed or experts & self._read:
            return None
        read = (self._weights[address] for address in self._read)
        return sum(_bytes_read(each, widest) for each in read)

    def _called(self, layer: nn.Module, arguments: Any) -> None:
        if self._tokens == 1 and not isinstance(layer, nn.Embedding):
            self._read.update(map(_address, layer.parameters(recurse=False)))

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        if self._tokens == 1:
            name = func.overloadpacket.__name__
            self._is_routed |= name in ROUTING
            if not (func.is_view or name in operator_families.GATHERS):
                self._read |= set(map(_address, tensors(args))) & self._weights.keys()
        return func(*args, **(kwargs or {}))


def _bytes_read(weight: Tensor, widest: int) -> int:
    if hasattr(weight, "__tensor_flatten__"):
        return stored_bytes(weight)
    return weight.numel() * min(weight.element_size(), widest if weight.ndim > 1 else 8)


def stored_bytes(weight: Any) -> int:
    """A quantized weight gives the type that it stands for as its own, and holds the real tensors."""
    if not hasattr(weight, "__tensor_flatten__"):
        return weight.nbytes
    return sum(stored_bytes(getattr(weight, name)) for name in weight.__tensor_flatten__()[0])


def _address(tensor: Tensor) -> int:
    """A weight and its transpose have the same one."""
    return id(tensor) if hasattr(tensor, "__tensor_flatten__") or tensor.is_sparse else tensor.data_ptr()

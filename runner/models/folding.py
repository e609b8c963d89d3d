"""Fold batch normalisation into the convolution before it, for inference.

The pairs are found by recording one forward pass, so the module need not be traceable.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from runner.errors import Unsupported
from runner.inputs.trees import call, tensors
from runner.models.layers.normalization import BatchNorm, Scale

TOLERANCE = 1e-2
"""The allowed change in an output, relative to its norm. It catches a wrong fold but allows for TF32."""
_CONVOLUTIONS = (torch.conv1d, torch.conv2d, torch.conv3d)
_TORCH_BATCH_NORMS = (nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.SyncBatchNorm)


@torch.no_grad()
def fold_batch_norm(module: nn.Module, inputs: Any) -> int:
    """Fold the module in place and leave it in eval mode. Return the number of layers folded away."""
    with _DataflowRecorder(module.eval()) as recorder:
        before = list(tensors(call(module, inputs)))
        recorder.count_reads(before)
    replacements = {}
    for convolution, norm in recorder.pairs():
        scale, shift = _affine(norm)
        convolution.weight.mul_(scale.view(-1, *[1] * (convolution.weight.dim() - 1)))
        convolution.bias = nn.Parameter(
            shift if convolution.bias is None else convolution.bias * scale + shift
        )
        replacements[norm] = nn.Sequential(norm.drop, norm.act) if _has_activation(norm) else nn.Identity()
    for parent in list(module.modules()):
        for name, child in list(parent._modules.items()):
            if child in replacements:
                for label in {"layer_name", "layer_type"} & vars(child).keys():
                    setattr(replacements[child], label, getattr(child, label))
                setattr(parent, name, replacements[child])
    for old, new in zip(before, tensors(call(module.eval(), inputs)), strict=True):
        if old.is_floating_point() and (
            old.shape != new.shape or (new - old).norm() > TOLERANCE * old.norm()
        ):
            raise Unsupported("Folding changes this network's outputs. Pass fold_batch_norm=false.")
    return len(replacements)


def _has_activation(norm: nn.Module) -> bool:
    return type(norm).__name__ == "BatchNormAct2d"  # timm's.


def _foldable(layer: Any) -> bool:
    if isinstance(layer, Scale):
        return layer.by_channel
    if isinstance(layer, BatchNorm):
        return layer.stored_in_test
    known = (
        type(layer) in _TORCH_BATCH_NORMS
        or _has_activation(layer)
        or type(layer).__name__ == "FrozenBatchNorm2d"
    )
    return known and layer.running_var is not None


def _affine(norm: Any) -> tuple[Tensor, Tensor]:
    """Return the per-channel scale and shift that are equivalent to the layer."""
    if isinstance(norm, Scale):
        assert norm.weight is not None and norm.bias is not None
        return norm.weight, norm.bias
    scale = (norm.running_var + norm.eps).rsqrt() * (1 if norm.weight is None else norm.weight)
    return scale, (0 if norm.bias is None else norm.bias) - norm.running_mean * scale


class _DataflowRecorder(TorchFunctionMode):
    """Records which convolution produced each tensor in a forward pass, and how often each is read."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        layers = list(module.modules())
        self._owners = {
            id(layer.weight): layer for layer in layers if isinstance(layer, nn.modules.conv._ConvNd)
        }
        self._norms = list(filter(_foldable, layers))
        self._origins: dict[int, tuple[Tensor, Any]] = {}
        """Maps a tensor's id to the tensor (held so that its id is not reused) and its convolution."""
        self._reads: Counter[int] = Counter()
        self._calls: Counter[nn.Module] = Counter()
        self._links: list[tuple[Any, nn.Module, int]] = []
        self._in_norm = False

    def __enter__(self) -> "_DataflowRecorder":
        self._hooks = [norm.register_forward_pre_hook(self._before_norm) for norm in self._norms]
        self._hooks += [norm.register_forward_hook(self._after_norm) for norm in self._norms]
        super().__enter__()
        return self

    def __exit__(self, *error: Any) -> None:
        super().__exit__(*error)
        for hook in self._hooks:
            hook.remove()

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        result = function(*args, **(kwargs or {}))
        # Querying a shape does not count as a read. Assigning to a slice, which returns None, does.
        if not self._in_norm and (result is None or any(True for _ in tensors(result))):
            self.count_reads([args, kwargs])
        if function in _CONVOLUTIONS and len(args) > 1 and (owner := self._owners.get(id(args[1]))):
            self._origins[id(result)] = (result, owner)
        return result

    def count_reads(self, values: Any) -> None:
        self._reads.update(id(t) for t in tensors(values) if id(t) in self._origins or id(t) in self._owners)

    def _before_norm(self, norm: nn.Module, inputs: Any) -> None:
        self._in_norm = True

    def _after_norm(self, norm: nn.Module, inputs: Any, output: Tensor) -> None:
        self._in_norm = False
        self._calls[norm] += 1
        self.count_reads(inputs)
        if len(inputs) == 1 and (origin := self._origins.get(id(inputs[0]))):
            self._links.append((origin[1], norm, id(inputs[0])))
            if not _has_activation(norm):  # A Scale after a BatchNorm folds into the same convolution.
                self._origins[id(output)] = (output, origin[1])

    def pairs(self) -> list[tuple[Any, Any]]:
        """Return the (convolution, norm) pairs that can be folded, in execution order.

        Folding into a convolution stops at a layer that runs twice, or at a tensor that is also read
        elsewhere.
        """
        found, ended = [], set()
        for convolution, norm, blob in self._links:
            if (
                convolution not in ended
                and self._calls[norm] == self._reads[blob] == self._reads[id(convolution.weight)] == 1
            ):
                found.append((convolution, norm))
            else:
                ended.add(convolution)
        return found

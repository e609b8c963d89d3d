"""Find the weights that are not among a module's parameters: quantized ones, and a frozen graph's."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

PACKED = ("_packed_params", "param")
"""The attributes in which quantized layers keep their weights. The second is a recurrent layer's."""


def find(module: nn.Module) -> list[Tensor]:
    attributes = (getattr(each, name, None) for each in module.modules() for name in PACKED)
    held = [each for each in attributes if isinstance(each, torch.ScriptObject)]
    if isinstance(module, torch.jit.ScriptModule) and next(module.parameters(), None) is None:
        held += _constants(module)
    return [each for each in _unpacked(held) if each.ndim and (each.is_floating_point() or each.is_quantized)]


def _unpacked(held: Any) -> Iterator[Tensor]:
    if isinstance(held, Tensor):
        yield held
    elif isinstance(held, torch.ScriptObject):
        yield from _unpacked(held.__getstate__())  # Whatever can be saved in a file has this method.
    elif isinstance(held, tuple | list):
        for part in held:
            yield from _unpacked(part)


def _constants(module: Any) -> Iterator[Any]:
    graph = module.inlined_graph  # Its nodes are valid only while it is held.
    for node in graph.findAllNodes("prim::Constant"):
        if node.output().type().kind() in ("TensorType", "ClassType"):
            yield node.output().toIValue()

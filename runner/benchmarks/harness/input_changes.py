"""Keep one call of the user's module from changing the input of the next."""

import contextlib
import copy
import operator
from collections.abc import Callable
from typing import Any

import cloudpickle
import torch
from torch import Tensor, nn

from runner.errors import Unsupported
from runner.inputs.batches import Batch, all_tensors, cloned
from runner.inputs.trees import call, map_tensors, reachable_tensors, tensors
from runner.models.network import Network
from runner.result import Section
from runner.runtime.cost import CostCounter
from runner.runtime.torch_flags import compiler_off, cudnn_off

COPIED = "The model changes its input in place, so each call first copies the input. The time includes that."


def guard(network: Network, inputs: Any, section: Section) -> None:
    """Try a call. If it changes a tensor, give every call a copy. If it changes anything else, refuse."""
    given = copy.deepcopy(inputs)
    before, held = _without_tensors(given), list(tensors(given))
    state = _state_size(network.module)
    # A module that cannot take these inputs fails again in the warm-up, where that is reported.
    with contextlib.suppress(Exception), torch.no_grad(), cudnn_off(), compiler_off():
        call(network.module.eval(), given)
    if _without_tensors(given) != before or not all(map(operator.is_, held, tensors(given))):
        raise Unsupported(
            f"{network.name} changes an object among its inputs, as it would a cache, so each call would do "
            "other work. Pass tensors, and build that object from them in forward."
        )
    if _state_size(network.module) > state and _does_more_each_call(network.module, inputs):
        raise Unsupported(
            f"{network.name} keeps something that grows, as a cache would, so each call would do more work. "
            "Have forward start from the same state each time."
        )
    if all(map(_is_unchanged, tensors(inputs), held)):
        return
    if isinstance(network.module, torch.jit.ScriptModule):
        raise Unsupported(f"{network.name} changes its input in place. Have it clone the input first.")
    network.module.register_forward_pre_hook(_copy_inputs, with_kwargs=True)
    section.notes.append(COPIED)


def _state_size(module: nn.Module) -> int:
    return sum(each.numel() for layer in module.modules() for each in reachable_tensors(vars(layer)))


def _does_more_each_call(module: nn.Module, inputs: Any) -> bool:
    moved = []
    for _ in range(3):
        with torch.no_grad(), cudnn_off(), compiler_off(), CostCounter() as counter:
            call(module, copy.deepcopy(inputs))
        moved.append(counter.total.bytes)
    return moved[0] < moved[1] < moved[2]


def versions(tree: Any) -> list[int]:
    """Return how often each tensor has been changed in place."""
    return [each._version for each in tensors(tree) if not each.is_inference()]


def require_settled(step: Callable[[Any], object], batch: Batch) -> None:
    """Refuse a step that goes on changing the one batch that it repeats, as its loss or train mode may."""
    before = cloned(batch)
    step(batch)
    if not all(map(_is_unchanged, all_tensors(before), all_tensors(batch))):
        raise Unsupported(
            "Each step changes its input or its target in place, so the next would get other values. "
            "Have the model or its loss clone them first."
        )


def _without_tensors(tree: Any) -> bytes:
    return cloudpickle.dumps(map_tensors(lambda _: None, tree))  # type: ignore[arg-type, return-value]


def _is_unchanged(before: Tensor, after: Tensor) -> bool:
    if before.layout != torch.strided:
        return True
    return before.shape == after.shape and bool(((before == after) | (before != before)).all())


def _copy_inputs(module: nn.Module, arguments: Any, named: Any) -> Any:
    return map_tensors(Tensor.clone, (arguments, named))

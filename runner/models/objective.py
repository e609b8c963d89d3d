"""Apply `model.labels` and `model.loss`: train a network on the user's own target and loss."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import torch
from torch import Tensor, nn

from runner.errors import InputError, Unsupported, first_line
from runner.inputs import Task
from runner.inputs.signature import MakeBatch, is_class_labels, no_target
from runner.inputs.trees import call, tensors
from runner.models import synthetic_inputs
from runner.models.classifier import main_output
from runner.models.network import BuildOptions, Forward, Network
from runner.spec import user_code
from runner.spec.model import ModelSpec, TensorSpec

STAND_IN_LOSS = "mean absolute output"
STAND_IN_NOTE = (
    "The model gives no loss, and is not a classifier with class numbers for targets, so training minimises "
    "a stand-in: its output's mean absolute value. Give your own with model.loss and model.labels."
)
LossFunction = Callable[[Any, Any], Any]


def stand_in_loss(forward: Forward, inputs: Any, target: Any) -> Tensor:
    parts = [part.float().abs().mean() for part in tensors(call(forward, inputs)) if part.is_floating_point()]
    if not parts:
        raise Unsupported("The model's output has no floating-point values to train on. Pass benchmark=test.")
    return torch.stack(parts).sum()


def with_labels_and_loss(network: Network, spec: ModelSpec, options: BuildOptions) -> Network:
    make_target = synthetic_inputs.described(spec.labels) if spec.labels else None
    if spec.loss:
        if options.example and (target := options.example.target) is not None:
            make_target = synthetic_inputs.repeating(target, 2)
        return with_loss(network, find_loss(spec.loss), spec.loss, make_target, options.device)
    if spec.labels and (spec.kind != "transformers" or (network.scores and _holds_classes(spec.labels))):
        _check_class_labels(network, spec.labels)
    return with_target(network, make_target) if make_target else network


def find_loss(name: str) -> LossFunction:
    return as_function(user_code.resolve("model.loss", name), f"model.loss={name}")


def as_function(found: Any, name: str) -> LossFunction:
    """Return a loss function itself, or an instance of a class such as `nn.MSELoss`."""
    if not inspect.isclass(found):
        return found
    try:
        return cast(LossFunction, found())
    except TypeError as error:
        raise InputError(f"{name}: {error}. Name a function of the output and target.") from error


def with_loss(
    network: Network, function: LossFunction, name: str, make_target: MakeBatch | None, device: torch.device
) -> Network:
    """Return the network with `function(output, target)` as its loss."""
    if network.task.kind == "detection":
        raise InputError(f"{network.name} is a detector, and trains on its own loss. Remove model.loss.")
    if isinstance(function, nn.Module):
        function.to(device)
    takes_one_tensor, has_worked = type(function).__module__ == nn.MSELoss.__module__, False

    def loss(forward: Forward, inputs: Any, target: Any) -> Tensor:
        nonlocal has_worked
        output = call(forward, inputs)
        try:
            value = function(main_output(output) if takes_one_tensor else output, target)
        except (TypeError, ValueError, RuntimeError, AttributeError) as error:
            if has_worked or type(error).__module__ != "builtins":  # Then the target is not the cause.
                raise
            raise InputError(
                f"The loss {name} failed: {first_line(error)}. It was given {_described(target)}. "
                "If it needs another target, describe that in model.labels."
            ) from error
        has_worked = True
        if isinstance(value, Tensor) and value.numel() == 1:
            return value.squeeze() if value.ndim else value
        found = f"shape {list(value.shape)}" if isinstance(value, Tensor) else f"a {type(value).__name__}"
        raise InputError(
            f"The loss {name} returned {found}. Return a tensor of one number, such as its mean."
        )

    notes = tuple(note for note in network.notes if note != STAND_IN_NOTE)
    network = replace(network, loss=loss, loss_name=name, notes=notes)
    if make_target is None and network.task.kind == "other" and network.signature.target is None:
        make_target = no_target
    return with_target(network, make_target) if make_target else network


def _described(target: Any) -> str:
    parts = [
        f"{str(each.dtype).removeprefix('torch.')} of shape {list(each.shape)}" for each in tensors(target)
    ]
    return f"a target in {', '.join(parts)}" if parts else "no target"


def with_target(network: Network, make_target: MakeBatch) -> Network:
    """Return the network with another synthetic target. It is a classifier only if that holds classes."""
    network = replace(network, signature=replace(network.signature, target=make_target))
    if is_class_labels(make_target(network.signature.smallest_batch(), torch.Generator())):
        return network
    return replace(network, task=Task("other"), scores=None)


def _holds_classes(labels: TensorSpec) -> bool:
    return not labels.shape and labels.dtype == "int64"


def _check_class_labels(network: Network, labels: TensorSpec) -> None:
    """Refuse labels that the network's own loss cannot take."""
    if network.task.kind == "detection":
        raise InputError(f"{network.name} is a detector, and trains on boxes. Remove model.labels.")
    if network.task.kind != "classification" or not _holds_classes(labels):
        raise InputError("model.labels needs a loss. Set model.loss to a function of the output and target.")
    if labels.low < 0 or labels.limit > network.task.classes:
        raise InputError(
            f"model.labels runs from {labels.low:g} to {labels.limit - 1:g}, but the model's classes run "
            f"from 0 to {network.task.classes - 1}. Correct its low and high."
        )

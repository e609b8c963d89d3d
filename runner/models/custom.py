"""`model=custom`: the user's own `nn.Module`."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from runner.errors import InputError
from runner.inputs import Target, Task
from runner.models.classifier import cross_entropy, logits, main_output, tensors
from runner.models.library import preprocessing
from runner.models.network import Forward, Network
from runner.models.weights import load_state
from runner.spec.model import CustomSpec

PROBE_BATCH = 2


def build(spec: CustomSpec) -> Network:
    factory = _resolve(spec.target)
    try:
        inspect.signature(factory).bind(**spec.args)
    except TypeError as error:
        raise InputError(f"{spec.target}: {error}. Pass arguments as +model.args.NAME=VALUE.") from error
    module = factory(**spec.args)
    if isinstance(module, Network):
        if spec.weights:
            load_state(module.module, spec.weights)
        return replace(module, name=spec.name or module.name, trained=module.trained or bool(spec.weights))
    if not isinstance(module, nn.Module):
        raise InputError(f"{spec.target} returned a {type(module).__name__}, not a torch.nn.Module.")

    output = _probe(module, spec)
    if spec.weights:
        load_state(module, spec.weights)
    size = spec.input_size
    image = size if len(size) == 3 else (size[0], 1, 1)
    preprocess = replace(preprocessing(image, spec.crop_share, spec.mean, spec.std, "bilinear"), size=size)
    name = spec.name or spec.target
    trained = spec.weights is not None
    if classes := _classes(output):
        task = Task("classification", classes)
        return Network(name, module, preprocess, task, cross_entropy, "cross-entropy", trained, scores=logits)
    note = "The output is not class scores, so training minimises a stand-in loss: its mean absolute value."
    return Network(
        name, module, preprocess, Task("other"), _stand_in, "mean absolute output", trained, notes=(note,)
    )


def check(spec: CustomSpec) -> None:
    _resolve(spec.target)


def _resolve(target: str) -> Callable[..., Any]:
    try:
        factory = pkgutil.resolve_name(target)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"model.target={target}: {error}. Name a function or class as package.module.name, "
            "importable from the working directory or PYTHONPATH."
        ) from error
    if not callable(factory) or isinstance(factory, nn.Module):
        raise InputError(f"model.target={target} must be a function or class that makes the module.")
    return factory


def _probe(module: nn.Module, spec: CustomSpec) -> Any:
    """One pass in eval mode, which shows the output's form and sizes any lazy layers."""
    like = next(module.parameters(), torch.empty(0))
    try:
        with torch.no_grad():
            output = module.eval()(torch.rand(PROBE_BATCH, *spec.input_size, device=like.device))
    except RuntimeError as error:
        if any(word in str(error) for word in ("shape", "size", "channels", "dimension")):
            raise InputError(
                f"{spec.target} does not take model.input_size={list(spec.input_size)}: {error}"
            ) from error
        raise
    if next(tensors(output), None) is None:
        raise InputError(
            f"{spec.target}: forward returned no tensor. Return one, or a tuple or dict of them."
        )
    return output


def _classes(output: Any) -> int:
    """The number of classes, if the output's scores are (batch, classes) apart from axes of length 1."""
    scores = main_output(output)
    if scores.dim() < 2 or not scores.is_floating_point() or scores.shape[1] < 2:
        return 0
    return scores.shape[1] if scores.numel() == PROBE_BATCH * scores.shape[1] else 0


def _stand_in(forward: Forward, images: Tensor, target: Target) -> Tensor:
    parts = [part.float().abs().mean() for part in tensors(forward(images)) if part.is_floating_point()]
    return torch.stack(parts).sum()

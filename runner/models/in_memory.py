"""The module that `runner.run(module=...)` has saved for this worker."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from runner.errors import InputError, first_line
from runner.inputs.signature import Signature
from runner.inputs.trees import reachable_tensors, tensors
from runner.models import live_code, objective, own_module, synthetic_inputs
from runner.models.network import BuildOptions, Network
from runner.spec.model import IN_MEMORY_FILE, CustomSpec


def build(spec: CustomSpec, options: BuildOptions) -> Network:
    if IN_MEMORY_FILE not in os.environ:
        raise InputError(f"{spec.target} was a module in memory. Pass it again, as runner.run(module=...).")
    try:
        # The calling process wrote this file, in a folder that only its user can write to.
        saved = torch.load(os.environ[IN_MEMORY_FILE], map_location="cpu", weights_only=False)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"A fresh process cannot load the module: {first_line(error)}. "
            "If its source file has changed since it was imported, import it again."
        ) from error
    live_code.apply(saved["code"])
    inputs, labels, own, size = saved["inputs"], saved["labels"], None, 1
    if inputs is not None:
        size = len(next(tensors(inputs)))
        own = Signature(inputs=synthetic_inputs.repeating(inputs, size))
        if any(each.shape[:1] != (size,) for each in tensors((inputs, labels))) or _hides_tensors(inputs):
            own = replace(own, batch_sizes=range(size, size + 1))  # Some tensor has no batch axis to repeat.
    elif labels is not None:
        size = len(next(tensors(labels)))
    build_with = partial(own_module.network, saved["module"], spec.name or spec.target, spec, options)
    try:
        network = build_with(own)
    except own_module.UnfitInputs:
        if not own or options.example or spec.inputs:
            raise
        # A mask or a state may have the batch's length by chance, and then the example fits only as it is.
        network = build_with(replace(own, batch_sizes=range(size, size + 1)))
    make_target = None if labels is None else synthetic_inputs.repeating(labels, size)
    if (loss := saved["loss"]) is not None:
        name = getattr(loss, "__name__", type(loss).__name__)
        return objective.with_loss(
            network, objective.as_function(loss, name), name, make_target, options.device
        )
    if make_target is None:
        return network
    network = objective.with_target(network, make_target)
    if network.task.kind != "classification" and not spec.loss:
        raise InputError(
            "These labels are not a classifier's class numbers, so they need a loss. Pass loss=."
        )
    return network


def _hides_tensors(inputs: Any) -> bool:
    """Whether some tensors are inside an object that is no tree, such as a cache."""
    return len(set(reachable_tensors(inputs))) > len(set(tensors(inputs)))

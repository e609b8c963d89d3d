"""Networks. A model's YAML names a builder: a function from its spec and `BuildOptions` to a `Network`."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import replace
from types import ModuleType

import torch

from runner.errors import InputError, MissingExtra
from runner.models import class_names, objective, text_inputs
from runner.models.network import BuildOptions, Network
from runner.spec.model import ModelSpec


def build(spec: ModelSpec, options: BuildOptions | None = None) -> Network:
    """Build the network, with its weights loaded. A builder may leave it on the CPU."""
    options, builder = options or BuildOptions(), _find(spec)[1]
    network = builder(spec, options)
    # transformers has built its model in that type, and keeps what needs fp32 in fp32.
    if options.dtype != torch.float32 and spec.kind != "transformers":
        network.module.to(options.dtype)
    network = objective.with_labels_and_loss(network, spec, options)
    if optional := text_inputs.optional(network.module):
        network = replace(
            network,
            signature=replace(
                network.signature,
                optional_inputs=optional,
                positional_inputs=text_inputs.positional(network.module),
            ),
        )
    if spec.class_names is None:
        return network
    return replace(network, task=class_names.named(network.task, spec.class_names))


def check(spec: ModelSpec) -> None:
    """Reject a wrong model name without building anything. Calls `check` in the builder's module, if any."""
    module, _ = _find(spec)
    if hasattr(module, "check"):
        module.check(spec)
    if spec.loss:
        objective.find_loss(spec.loss)


def _find(spec: ModelSpec) -> tuple[ModuleType, Callable[..., Network]]:
    name, _, function = spec.builder.rpartition(".")
    try:
        module = importlib.import_module(name)
        builder = getattr(module, function)
    except MissingExtra:
        raise
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"model.builder={spec.builder}: {error}. Name it as package.module.function."
        ) from error
    try:
        inspect.signature(builder).bind(spec, BuildOptions())
    except TypeError as error:
        raise InputError(f"model.builder={spec.builder} must take two arguments: (spec, options).") from error
    return module, builder

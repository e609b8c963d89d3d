"""`model=custom`: the user's own `nn.Module`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from torch import nn

from runner.errors import InputError
from runner.inputs.signature import Signature
from runner.models import own_module, text_inputs
from runner.models.network import BuildOptions, Network
from runner.models.weights import load_state
from runner.spec import user_code
from runner.spec.model import CustomSpec


def build(spec: CustomSpec, options: BuildOptions) -> Network:
    made = user_code.call("model", spec.target, _factory(spec.target), spec.args)
    if isinstance(made, nn.Module):
        return own_module.network(made, spec.name or spec.target, spec, options)
    if not isinstance(made, Network):
        raise InputError(f"{spec.target} returned a {type(made).__name__}, not a torch.nn.Module.")
    if spec.weights:
        load_state(made.module, spec.weights)
    if made.signature == Signature() and len(made.preprocess.size) != 3:
        made = replace(made, signature=Signature(unit="samples"))
    if options.is_text and not made.signature.from_items:
        choose = text_inputs.chooser(made.module, spec.target, ())
        made = replace(made, signature=replace(made.signature, from_items=choose, unit="tokens"))
    if spec.unit != "auto":
        made = replace(made, signature=replace(made.signature, unit=spec.unit))
    trained = bool(spec.weights) or made.trained
    return replace(made, name=spec.name or made.name, trained=trained, own_preprocessing=True)


def check(spec: CustomSpec) -> None:
    _factory(spec.target)


def _factory(target: str) -> Callable[..., Any]:
    factory = user_code.resolve("model.target", target)
    if isinstance(factory, nn.Module):
        raise InputError(f"model.target={target} must be a function or class that makes the module.")
    return factory

"""Activation checkpointing: drop a module's activations in the forward pass, and recompute them later."""

import contextlib
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from torch import nn
from torch.utils.checkpoint import checkpoint

from runner.errors import InputError, Unsupported, suggest
from runner.models.network import Network
from runner.runtime.engines.pytorch.blocks import blocks


def apply(network: Network, wanted: bool | tuple[str, ...]) -> str:
    """Turn it on, and return a description of what is checkpointed. Module names do not change."""
    module: Any = network.module
    if wanted is True and getattr(module, "supports_gradient_checkpointing", False):  # transformers.
        module.gradient_checkpointing_enable({"use_reentrant": False})
        module.disable_input_require_grads()  # Or frozen layers, too, would get a backward pass.
        return "the model's own"
    if wanted is True and hasattr(module, "set_grad_checkpointing"):
        with contextlib.suppress(AssertionError):  # That is how a timm model says that it has none.
            module.set_grad_checkpointing(True)
            return "the model's own"
    chosen = _named(network, wanted) if isinstance(wanted, tuple) else blocks(module)
    if not chosen:
        raise Unsupported(
            f"checkpointing=true: {network.name} has none of its own, and no repeated blocks. "
            "If some of its modules hold several layers, name them in checkpointing=[...]."
        )
    for name in (name for name, each in chosen.items() if getattr(each, "inplace", False)):
        raise InputError(
            f"checkpointing: {name} overwrites its input, so it cannot run again. Name the module around it."
        )
    for each in dict.fromkeys(chosen.values()):
        each.forward = partial(checkpoint, each.forward, use_reentrant=False)
    first, *others = chosen
    return f"{len(chosen)} modules, from {first} to {others[-1]}" if others else first


def _named(network: Network, patterns: tuple[str, ...]) -> dict[str, nn.Module]:
    """Return the outermost modules that the patterns match. A ModuleList stands for its items."""
    modules = {name: each for name, each in network.module.named_modules() if name}
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in modules):
            raise InputError(
                f"checkpointing: {network.name} has no module {pattern}.{suggest(pattern, modules)}"
            )
    chosen: dict[str, nn.Module] = {}
    lists: list[str] = []
    for name, each in modules.items():
        matches = name.rpartition(".")[0] in lists or any(fnmatchcase(name, pattern) for pattern in patterns)
        if matches and not any(name.startswith(f"{outer}.") for outer in chosen):
            if isinstance(each, nn.ModuleList | nn.ModuleDict):
                lists.append(name)
            else:
                chosen[name] = each
    return chosen

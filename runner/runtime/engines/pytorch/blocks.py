"""Find a network's repeated blocks, which are the units of checkpointing and of sharding."""

from torch import nn

CONTAINERS = (nn.Sequential, nn.ModuleList)


def blocks(module: nn.Module, prefix: str = "") -> dict[str, nn.Module]:
    """Return, by name, the outermost items of a Sequential or ModuleList that have several layers."""
    found: dict[str, nn.Module] = {}
    for name, child in module.named_children():
        inner = blocks(child, f"{prefix}{name}.")
        is_block = isinstance(module, CONTAINERS) and _has_weights_and_layers(child)
        # A stage, which is a list of blocks, is too large a unit.
        is_stage = isinstance(child, nn.ModuleList) or (isinstance(child, CONTAINERS) and inner)
        found |= {prefix + name: child} if is_block and not is_stage else inner
    return found


def _has_weights_and_layers(module: nn.Module) -> bool:
    return next(module.children(), None) is not None and next(module.parameters(), None) is not None

"""Which of a tokenizer's outputs a module takes."""

import inspect

from torch import nn

from runner.inputs.sequences import MASK, SEGMENTS


def parameters(module: nn.Module) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(module.forward).parameters)
    except (TypeError, ValueError):  # Python cannot read the signature of compiled code.
        return {}


def optional(module: nn.Module) -> tuple[str, ...]:
    """A model with one kind of segment, or with no table for them, gets none from its tokenizer."""
    taken = parameters(module)
    has_segments = (getattr(getattr(module, "config", None), "type_vocab_size", None) or 0) > 1
    return tuple(name for name in ([MASK, SEGMENTS] if has_segments else [MASK]) if name in taken)

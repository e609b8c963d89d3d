"""Which of a tokenizer's outputs a module takes."""

import inspect
from collections.abc import Callable, Sequence

from torch import nn

from runner.errors import InputError
from runner.inputs.sequences import MASK, SEGMENTS, completed
from runner.inputs.signature import Example

POSITIONS = "position_ids"
KNOWN = ("input_ids", MASK, SEGMENTS, POSITIONS)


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


def chooser(module: nn.Module, name: str, described: Sequence[str]) -> Callable[[Example], Example]:
    """Return a function from a tokenizer's output to the module's inputs.

    It takes them by the names in `model.inputs`, in its file or in its `forward`, and else the ids alone.
    """
    named = [each for each in parameters(module).values() if each.kind is not each.VAR_POSITIONAL]
    in_forward = [each.name for each in named if each.default is each.empty or each.name in KNOWN]
    if any(each.kind is each.VAR_KEYWORD for each in named):
        in_forward = [*in_forward[:-1], "input_ids", MASK] if len(named) == 1 else in_forward[:-1]
    taken = list(described or getattr(module, "input_names", None) or in_forward)
    ids = "input_ids" if "input_ids" in taken else next(iter(taken), None)
    if unknown := [each for each in taken if each != ids and each not in KNOWN]:
        raise InputError(
            f"{name} takes {unknown[0]}, which dataset=text cannot give. It has {', '.join(KNOWN)}. "
            "Use those names, or pass dataset=custom."
        )

    def choose(batch: Example) -> Example:
        given = batch.inputs
        if len(taken) < 2 and not described:
            return Example(given["input_ids"], batch.target)
        if POSITIONS in taken and not any(each.name == POSITIONS for each in named):  # A module has its own.
            given = given | {POSITIONS: (given[MASK].cumsum(1) - 1).clamp(min=0)}
        if not any(each.name == SEGMENTS and each.default is not each.empty for each in named):
            given = completed(given, [SEGMENTS])
        wanted = {each: "input_ids" if each == ids else each for each in taken}
        return Example({own: given[each] for own, each in wanted.items() if each in given}, batch.target)

    return choose

"""Which of a tokenizer's outputs a module takes."""

import inspect
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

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
    """A transformers model with one kind of segment, or no table for them, gets none from its tokenizer."""
    taken, config = parameters(module), getattr(module, "config", None)
    has_segments = not hasattr(config, "model_type") or (getattr(config, "type_vocab_size", None) or 0) > 1
    passes_on = "input_ids" in taken and any(each.kind is each.VAR_KEYWORD for each in taken.values())
    return (
        *([MASK] if MASK in taken or passes_on else []),
        *([SEGMENTS] if has_segments and SEGMENTS in taken else []),
    )


def positional(module: nn.Module) -> tuple[str, ...]:
    return tuple(name for name, each in parameters(module).items() if each.kind is each.POSITIONAL_OR_KEYWORD)


def mask_adder(module: nn.Module) -> Callable[[Example], Example] | None:
    """For a module that needs an attention mask: return what gives it one where the items have none."""
    mask, names = parameters(module).get(MASK), positional(module)
    if not mask or mask.default is not mask.empty:
        return None

    def add(batch: Example) -> Example:
        inputs = {names[0]: batch.inputs} if isinstance(batch.inputs, Tensor) else batch.inputs
        if type(inputs) is not dict or MASK in inputs or names[0] not in inputs:
            return batch
        return Example(
            inputs | {MASK: torch.ones(inputs[names[0]].shape[:2], dtype=torch.int64)}, batch.target
        )

    return add


def chooser(module: nn.Module, name: str, described: Sequence[str]) -> Callable[[Example], Example]:
    """Return a function from a tokenizer's output to the module's inputs.

    It takes them by the names in `model.inputs`, in its file or in its `forward`, and else the ids alone.
    """
    named = [each for each in parameters(module).values() if each.kind is not each.VAR_POSITIONAL]
    in_forward = [each.name for each in named if each.default is each.empty or each.name in KNOWN]
    if any(each.kind is each.VAR_KEYWORD for each in named):
        in_forward = in_forward[:-1] or ["input_ids"]
        in_forward += [MASK] if "input_ids" in in_forward and MASK not in in_forward else []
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

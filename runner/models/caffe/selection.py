"""Select the layers of a prototxt that run in each phase."""

from collections.abc import Sequence
from typing import Any

from runner.errors import InputError, suggest
from runner.models.caffe.converters import CONVERTERS
from runner.models.caffe.input_blobs import DATA_TYPES
from runner.models.caffe.prototxt import Definition, Layer
from runner.models.caffe.schema import enum_name

PHASES = ("TEST", "TRAIN")


def select(definition: Definition, phases: Sequence[str], stop_at: str | None) -> dict[str, list[Layer]]:
    """Return each phase's layers. Leave out a phase that has no input or lacks the blob `stop_at`."""
    chosen = {
        phase: [layer for layer in definition.layers if _included(layer, phase, definition.net.state)]
        for phase in phases
    }
    chosen = {phase: layers for phase, layers in chosen.items() if any(x.type in DATA_TYPES for x in layers)}
    if not chosen:
        for layer in definition.layers:
            _require_support(layer)
        raise InputError(
            f"{definition.path} has no input in the {' or '.join(phases)} phase. {_input_remedy(definition)}"
        )
    if stop_at is not None:
        tops = {phase: {top for x in layers for top in x.message.top} for phase, layers in chosen.items()}
        chosen = {phase: _leading_to(stop_at, chosen[phase]) for phase in chosen if stop_at in tops[phase]}
        if not chosen:
            near = suggest(stop_at, sorted(set().union(*tops.values())))
            raise InputError(f'model.stop_at: {definition.path} has no blob "{stop_at}".{near}')
    for layers in chosen.values():
        for layer in layers:
            _require_support(layer)
    return chosen


def _input_remedy(definition: Definition) -> str:
    rules = [rule for x in definition.layers if x.type in DATA_TYPES for rule in x.message.include]
    if stages := list(dict.fromkeys(stage for rule in rules for stage in rule.stage)):
        return (
            f"Its data layers need a stage: {', '.join(stages)}. "
            f'Choose one at the top of the file, as in: state {{ stage: "{stages[-1]}" }}'
        )
    if levels := [rule.min_level for rule in rules if rule.min_level]:
        return f"Its data layers need a level. Set it at the top of the file: state {{ level: {levels[0]} }}"
    return "Add an Input layer."


def _included(layer: Layer, phase: str, state: Any) -> bool:
    include, exclude = layer.message.include, layer.message.exclude
    if include and exclude:
        raise layer.error("it has both include and exclude rules. Keep one kind.")
    met = any(_meets(rule, phase, state) for rule in include or exclude)
    return met if include else not met


def _meets(rule: Any, phase: str, state: Any) -> bool:
    return (
        (not rule.HasField("phase") or enum_name(rule, "phase") == phase)
        and (not rule.HasField("min_level") or state.level >= rule.min_level)
        and (not rule.HasField("max_level") or state.level <= rule.max_level)
        and set(rule.stage) <= set(state.stage)
        and set(rule.not_stage).isdisjoint(state.stage)
    )


def _leading_to(blob: str, layers: list[Layer]) -> list[Layer]:
    needed, kept = {blob}, []
    for layer in reversed(layers):
        if needed.intersection(layer.message.top):
            kept.append(layer)
            needed = needed.difference(layer.message.top).union(layer.message.bottom)
    return kept[::-1]


def _require_support(layer: Layer) -> None:
    if layer.type in DATA_TYPES or layer.type in CONVERTERS:
        if layer.unknown_options:
            raise layer.error(
                f"the field {layer.unknown_options[0]} is unknown and may change what the layer computes. "
                "Remove it if it does not."
            )
        return
    bottoms = [bottom for bottom in layer.message.bottom if bottom not in layer.message.top]
    if bottoms:
        remedy = f"To time the network up to it, add model.stop_at='{bottoms[0]}' or name another blob."
    elif layer.message.bottom:
        remedy = "To time the network before it, name an earlier blob in model.stop_at."
    else:
        remedy = "Replace it with an Input layer that gives its tops' shapes."
    raise layer.error(f"this type is not supported. {remedy}")

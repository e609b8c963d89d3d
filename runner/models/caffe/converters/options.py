"""Helpers that read and check a layer's options by Caffe's conventions.

A converter raises ValueError for options that Caffe or Runner does not support.
"""

import math
from collections.abc import Sequence
from typing import Any

from runner.models.caffe.schema import enum_name

Shapes = Sequence[tuple[int, ...]]
"""The shapes of a layer's bottoms."""

MAX_PARAMETERS = 2**30


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def canonical_axis(axis: int, shape: Sequence[int]) -> int:
    require(-len(shape) <= axis < len(shape), f"axis {axis} is out of range for {len(shape)} axes")
    return axis % len(shape)


def within_parameter_limit(shape: Sequence[int]) -> Sequence[int]:
    require(
        math.prod(shape) <= MAX_PARAMETERS, f"its weights are over the limit of {MAX_PARAMETERS:,} values"
    )
    return shape


def channels(shape: Sequence[int]) -> int:
    return within_parameter_limit(shape[1:2] or (1,))[0]


def optional(options: Any, field: str) -> Any:
    return getattr(options, field) if options.HasField(field) else None


def pair(options: Any, stem: str, both: Any) -> tuple[Any, Any]:
    """Return `<stem>_h` and `<stem>_w` if either is set, or else `both` twice."""
    if options.HasField(f"{stem}_h") or options.HasField(f"{stem}_w"):
        return getattr(options, f"{stem}_h"), getattr(options, f"{stem}_w")
    return both, both


def constant(options: Any, filler: str, default: float) -> float:
    """Return a constant filler's value, or `default` if the filler is missing or of another type."""
    given = getattr(options, filler)
    return given.value if options.HasField(filler) and given.type == "constant" else default


def fixed_phase(layer: Any) -> str | None:
    """Return the phase that the layer's own `phase` field sets, which overrides the network's, or None."""
    return enum_name(layer, "phase") if layer.HasField("phase") else None


def require_images(shapes: Shapes) -> None:
    require(all(len(shape) == 4 for shape in shapes), "its bottoms must have four axes")

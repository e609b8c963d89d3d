"""What torchvision's and timm's classifiers have in common."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from torch import nn

from runner.errors import InputError
from runner.inputs import Preprocess
from runner.models.weights import load_state, weights_only
from runner.spec.model import LibrarySpec


def preprocessing(
    size: tuple[int, ...],
    crop_share: float,
    mean: Sequence[float],
    std: Sequence[float],
    interpolation: str,
    warp: bool = False,
) -> Preprocess:
    """Build a `Preprocess` from the settings that torchvision and timm use.

    `mean` and `std` are for pixels from 0 to 1. `crop_share` is the crop's size as a fraction of the resized
    image's.
    """
    channels, height, width = size
    mean, std = (
        values if len(values) == channels else [sum(values) / len(values)] * channels
        for values in (mean, std)
    )
    return Preprocess(
        size=size,
        fit="warp" if warp else "short_side",
        resize_to=(math.floor(height / crop_share + 1e-9), math.floor(width / crop_share + 1e-9)),
        mean=tuple(255 * value for value in mean),
        std=tuple(255 * value for value in std),
        interpolation="bilinear" if interpolation == "bilinear" else "bicubic",
    )


def create(spec: LibrarySpec, factory: Callable[[], nn.Module]) -> nn.Module:
    with _as_input_error(spec), weights_only():
        module = factory()
    if spec.weights:
        load_state(module, spec.weights)
    return module


@contextmanager
def _as_input_error(spec: LibrarySpec) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if spec.args and isinstance(error, TypeError | ValueError):
            raise InputError(f"{spec.name} does not take model.args={spec.args}: {error}") from error
        if spec.pretrained and not isinstance(error, MemoryError):
            raise InputError(
                f"Could not get pretrained weights for {spec.name}: {error}. Check the network, or pass "
                "model.pretrained=false with model.weights=FILE."
            ) from error
        raise

"""Make synthetic inputs and targets from their description in a config, or from an example."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from runner.inputs.signature import MakeBatch
from runner.inputs.trees import map_tensors
from runner.spec.model import TensorSpec


def described(spec: TensorSpec | Mapping[str, TensorSpec]) -> MakeBatch:
    """Return a maker of uniformly random values: one tensor, or a dict of them."""
    if isinstance(spec, TensorSpec):
        return lambda size, generator: _random(spec, size, generator)
    return lambda size, generator: {name: _random(each, size, generator) for name, each in spec.items()}


def _random(spec: TensorSpec, size: int, generator: torch.Generator) -> Tensor:
    dtype, shape, device = getattr(torch, spec.dtype), (size, *spec.shape), generator.device
    if spec.is_float:
        values = torch.rand(shape, generator=generator, device=device)
        return values.mul_(spec.limit - spec.low).add_(spec.low).to(dtype)
    high = min(int(spec.limit), torch.iinfo(torch.int64).max)
    return torch.randint(int(spec.low), high, shape, generator=generator, device=device).to(dtype)


def repeating(example: Any, example_size: int) -> MakeBatch:
    """Return a maker that repeats the example's samples, so that their values stay valid for the model."""

    def make(size: int, generator: torch.Generator) -> Any:
        rows = torch.arange(size, device=generator.device) % example_size

        def batch(tensor: Tensor) -> Tensor:
            tensor = tensor.detach().to(generator.device, copy=True)
            return tensor if size == example_size else tensor[rows]

        return map_tensors(batch, example)

    return make

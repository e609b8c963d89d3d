"""Turn an operator's shape into a function and the random tensors to call it on."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from runner.models.layers.normalization import LRN
from runner.spec.shapes import (
    ActivationShape,
    BatchNormShape,
    ConvolutionShape,
    LinearShape,
    LrnShape,
    PoolingShape,
    Shape,
)


@dataclass(frozen=True)
class OperatorCall:
    """An operator with its arguments, ready to be called."""

    function: Callable[..., Tensor]
    tensors: tuple[Tensor, ...]
    """The input, then the parameters. The backward pass finds the gradient of each."""
    reference: Callable[..., Tensor]
    """The implementation that `function` is checked against, in float64."""

    def __call__(self) -> Tensor:
        return self.function(*self.tensors)

    def in_float64(self) -> "OperatorCall":
        """Return the reference call, in float64.

        It takes the same, already rounded, values, so any difference is the kernel's own error.
        """
        wide = tuple(t.detach().double().contiguous().requires_grad_() for t in self.tensors)
        return replace(self, function=self.reference, tensors=wide)


def prepare(
    shape: Shape, batch: int, device: torch.device, dtype: torch.dtype, channels_last: bool
) -> OperatorCall:
    generator = torch.Generator(device).manual_seed(batch)

    def random(*size: int, scale: float = 1.0, dtype: torch.dtype = dtype) -> Tensor:
        tensor = (scale * torch.randn(size, generator=generator, device=device)).to(dtype)
        if channels_last and tensor.dim() == 4:
            tensor = tensor.to(memory_format=torch.channels_last)
        return tensor.requires_grad_()

    # Scale LRN's input up. It divides by 1 + alpha * x^2, which is almost 1 for inputs of unit size.
    image = random(batch, *shape.input, scale=shape.alpha**-0.5 if isinstance(shape, LrnShape) else 1.0)
    function, parameters = _function(shape, random)
    if isinstance(shape, LrnShape) and shape.implementation == "runner":
        return OperatorCall(LRN(shape.size, shape.alpha, shape.beta, shape.k), (image,), function)
    return OperatorCall(function, (image, *parameters), function)


def _function(shape: Shape, random: Callable[..., Tensor]) -> tuple[Callable[..., Tensor], list[Tensor]]:
    if isinstance(shape, ConvolutionShape | LinearShape):
        function, size = _weighted(shape)
        weight = random(*size, scale=math.prod(size[1:]) ** -0.5)
        return function, [weight, random(shape.outputs)] if shape.bias else [weight]
    if isinstance(shape, BatchNormShape):
        return _batch_norm(shape, partial(random, shape.input[0], dtype=torch.float32))
    if isinstance(shape, PoolingShape):
        pool = functional.max_pool2d if shape.function == "max" else functional.avg_pool2d
        return partial(
            pool, kernel_size=shape.kernel, stride=shape.stride, padding=shape.pad, ceil_mode=shape.round_up
        ), []
    if isinstance(shape, LrnShape):
        return partial(
            functional.local_response_norm, size=shape.size, alpha=shape.alpha, beta=shape.beta, k=shape.k
        ), []
    return _activation(shape), []


def _weighted(shape: ConvolutionShape | LinearShape) -> tuple[Callable[..., Tensor], tuple[int, ...]]:
    if isinstance(shape, LinearShape):
        return functional.linear, (shape.outputs, shape.input[-1])
    options = {
        "stride": shape.stride,
        "padding": shape.pad,
        "dilation": shape.dilation,
        "groups": shape.groups,
    }
    if shape.operator == "convolution":
        return partial(functional.conv2d, **options), (
            shape.outputs,
            shape.input[0] // shape.groups,
            *shape.kernel,
        )
    function = partial(functional.conv_transpose2d, **options, output_padding=shape.output_pad)  # type: ignore[arg-type]
    return function, (shape.input[0], shape.outputs // shape.groups, *shape.kernel)


def _batch_norm(
    shape: BatchNormShape, random: Callable[[], Tensor]
) -> tuple[Callable[..., Tensor], list[Tensor]]:
    """Return the function and its parameters. These and the statistics are float32, as under autocast."""
    mean, variance = random().detach(), random().detach().abs() + 0.5

    def function(image: Tensor, weight: Tensor | None = None, bias: Tensor | None = None) -> Tensor:
        statistics = (mean.double(), variance.double()) if image.dtype == torch.float64 else (mean, variance)
        return functional.batch_norm(image, *statistics, weight, bias, eps=shape.eps)

    return function, [random(), random()] if shape.affine else []


def _activation(shape: ActivationShape) -> Callable[[Tensor], Tensor]:
    if shape.function == "leaky_relu":
        return partial(functional.leaky_relu, negative_slope=shape.slope)
    if shape.function == "linear":
        offset = torch.tensor(1.0)
        return lambda image: torch.add(offset, image, alpha=0.5)  # a * x + b, in one pass
    return getattr(functional, shape.function)

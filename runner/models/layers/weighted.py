"""Convolutions and inner products. Their weights start uninitialised; the model's builder fills them."""

import math
from collections.abc import Sequence
from typing import Any

import torch.nn.functional as F
from torch import Tensor, nn


class Convolution(nn.Conv2d):
    """A `Conv2d` that skips PyTorch's weight initialisation."""

    def reset_parameters(self) -> None:
        pass


class Deconvolution(nn.ConvTranspose2d):
    """A `ConvTranspose2d` that skips PyTorch's weight initialisation."""

    def reset_parameters(self) -> None:
        pass


class AxisConvolution(nn.modules.conv._ConvNd):
    """A 1-D to 3-D convolution or deconvolution with channels at `axis`. Earlier axes count as the batch."""

    def __init__(
        self, inputs: int, outputs: int, *geometry: Any, axis: int, transposed: bool, **more: Any
    ) -> None:
        kernel, stride, pad, dilation = geometry
        no_pad = (0,) * len(kernel)
        super().__init__(
            inputs, outputs, kernel, stride, pad, dilation, transposed, no_pad, padding_mode="zeros", **more
        )
        self.axis = axis

    def reset_parameters(self) -> None:
        pass

    def forward(self, x: Tensor) -> Tensor:
        convolve = getattr(F, f"conv{'_transpose' if self.transposed else ''}{len(self.kernel_size)}d")
        batch = x.reshape(-1, *x.shape[self.axis :])
        y = convolve(
            batch,
            self.weight,
            self.bias,
            self.stride,
            self.padding,
            dilation=self.dilation,
            groups=self.groups,
        )
        return y.reshape(*x.shape[: self.axis], *y.shape[1:])


class InnerProduct(nn.Linear):
    """A fully connected layer that first flattens the axes from `axis` onwards.

    With `transpose`, the weight is stored as (inputs, outputs).
    """

    def __init__(
        self, bottom: Sequence[int], outputs: int, bias: bool = True, axis: int = 1, transpose: bool = False
    ) -> None:
        super().__init__(math.prod(bottom[axis:]), outputs, bias)
        self.axis, self.transpose = axis, transpose
        if transpose:
            self.weight = nn.Parameter(self.weight.new_empty(self.in_features, outputs))

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(
            input.flatten(self.axis), self.weight.t() if self.transpose else self.weight, self.bias
        )


def fan_in(layer: nn.Module) -> float:
    """Return the number of inputs that are summed into one output."""
    if isinstance(layer, nn.Linear):
        return layer.in_features
    assert isinstance(layer, nn.modules.conv._ConvNd)
    taps = layer.in_channels // layer.groups * math.prod(layer.kernel_size)
    return max(taps / math.prod(layer.stride), 1) if layer.transposed else taps


def fill_uniform(layer: nn.Module, gain: float) -> None:
    """Zero the bias, and draw uniform weights that multiply the input's root mean square by `gain`."""
    assert isinstance(layer, nn.Linear | nn.modules.conv._ConvNd)
    bound = gain * math.sqrt(3 / fan_in(layer))
    nn.init.uniform_(layer.weight, -bound, bound)
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)

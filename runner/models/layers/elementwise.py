"""Elementwise layers that torch.nn lacks."""

import torch.nn.functional as F
from torch import Tensor, nn


class AbsVal(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.abs()


class Power(nn.Module):
    """Computes (shift + scale * x) ** power."""

    def __init__(self, power: float, scale: float, shift: float) -> None:
        super().__init__()
        self.power, self.scale, self.shift = power, scale, shift

    def forward(self, x: Tensor) -> Tensor:
        if self.scale != 1:
            x = x * self.scale
        if self.shift:
            x = x + self.shift
        return x if self.power == 1 else x.pow(self.power)


class Dropout(nn.Dropout):
    """Caffe's Dropout layer.

    `active`, if set, turns it on or off regardless of train or eval mode. If `scale_train` is false, outputs
    are scaled down at test time instead of up in training.
    """

    def __init__(self, ratio: float, active: bool | None, scale_train: bool) -> None:
        super().__init__(ratio)
        self.active, self.scale_train = active, scale_train

    def forward(self, input: Tensor) -> Tensor:
        y = F.dropout(input, self.p, self.training if self.active is None else self.active)
        return y if self.scale_train else y * (1 - self.p)


class ReflectingReLU(nn.Module):
    """A leaky ReLU with a slope below 0. The output loses the input's sign, so it cannot run in place."""

    def __init__(self, slope: float) -> None:
        super().__init__()
        self.slope = slope

    def forward(self, x: Tensor) -> Tensor:
        return F.leaky_relu(x, self.slope)

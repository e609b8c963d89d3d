"""LRN, SSD's Normalize, and BatchNorm with its companions Scale and Bias."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def _channel_window_sum(x: Tensor, size: int) -> Tensor:
    total = x.clone()
    for shift in range(1, min(size // 2 + 1, x.shape[1])):
        total[:, shift:].add_(x[:, :-shift])
        total[:, :-shift].add_(x[:, shift:])
    return total


def _inverse_power(x: Tensor, beta: float) -> Tensor:
    # Two square roots cost a fraction of a general power.
    return x.sqrt().mul_(x).rsqrt_() if beta == 0.75 else x.pow(-beta)


class _AcrossChannels(torch.autograd.Function):
    """Cross-channel LRN with a hand-written backward pass.

    Autograd's own would allocate and add a whole blob for each shifted slice.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, size: int, alpha: float, beta: float, k: float) -> Tensor:
        scale = _channel_window_sum(x * x, size).mul_(alpha / size).add_(k)
        factor = _inverse_power(scale, beta)
        ctx.save_for_backward(x, scale, factor)
        ctx.size, ctx.slope = size, -2 * alpha * beta / size
        return x * factor

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None, None, None]:
        x, scale, factor = ctx.saved_tensors
        direct = grad * factor
        through_scale = _channel_window_sum((direct * x).div_(scale), ctx.size)
        return torch.addcmul(direct, x, through_scale, value=ctx.slope), None, None, None, None


def _at_least_float32(x: Tensor) -> Tensor:
    """Convert a 16-bit tensor to float32, because squared activations overflow float16."""
    return x.float() if x.element_size() < 4 else x


class LRN(nn.Module):
    """Local response normalisation, across channels or within each channel."""

    def __init__(self, size: int, alpha: float, beta: float, k: float = 1.0, across: bool = True) -> None:
        super().__init__()
        self.size, self.alpha, self.beta, self.k, self.across = size, alpha, beta, k, across

    def forward(self, x: Tensor) -> Tensor:
        wide = _at_least_float32(x)
        if self.across:
            return _AcrossChannels.apply(wide, self.size, self.alpha, self.beta, self.k).to(x.dtype)
        # Within a channel Caffe ignores k.
        mean_square = F.avg_pool2d(wide * wide, self.size, 1, self.size // 2)
        return (wide * (1 + self.alpha * mean_square).pow(-self.beta)).to(x.dtype)


class Normalize(nn.Module):
    """L2-normalises over the channels (or the whole image), then multiplies by a learnt scale."""

    def __init__(self, scales: int, start: float, across_spatial: bool = False, eps: float = 1e-10) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.full((scales,), float(start)))
        self.across_spatial, self.eps = across_spatial, eps

    def forward(self, x: Tensor) -> Tensor:
        wide = _at_least_float32(x)
        axes = list(range(1, x.dim())) if self.across_spatial else [1]
        inverse_length = torch.rsqrt((wide * wide).sum(axes, keepdim=True) + self.eps)
        return (wide * inverse_length * self.weight.view(-1, *[1] * (x.dim() - 2))).to(x.dtype)


class BatchNorm(nn.modules.batchnorm._BatchNorm):
    """Caffe's BatchNorm layer. Gamma and beta are in a separate Scale layer, except in NVIDIA's fork.

    `affine` selects that fork's form. `stored_in_train` and `stored_in_test` say whether each mode uses the
    running statistics instead of the batch's.
    """

    def __init__(
        self, channels: int, eps: float = 1e-5, momentum: float = 0.001, affine: bool = False
    ) -> None:
        super().__init__(channels, eps, momentum, affine)
        self.stored_in_train, self.stored_in_test = False, True

    def forward(self, input: Tensor) -> Tensor:
        x = input if input.dim() > 1 else input.unsqueeze(1)
        from_batch = not (self.stored_in_train if self.training else self.stored_in_test)
        if from_batch and x.numel() == x.shape[1]:
            # Caffe accepts a batch with one value per channel but PyTorch does not, so duplicate it.
            x = torch.cat([x, x])
        mean, variance = (
            (None, None) if from_batch and not self.training else (self.running_mean, self.running_var)
        )
        y = F.batch_norm(
            x, mean, variance, self.weight, self.bias, from_batch, self.momentum or 0.0, self.eps
        )
        return y if y.shape == input.shape else y[: len(input)].reshape(input.shape)


def _aligned_at_axis(factor: Tensor, x: Tensor, axis: int) -> Tensor:
    """Reshape `factor` to broadcast over `x`, with its first axis aligned with `axis`."""
    if factor.dim() and factor.shape != x.shape[axis : axis + factor.dim()]:
        raise ValueError(f"shape {tuple(factor.shape)} does not match {tuple(x.shape)} from axis {axis}")
    return factor.to(x.dtype).reshape([*factor.shape] + [1] * (x.dim() - axis - factor.dim()))


class Scale(nn.Module):
    """Multiplies by a learnt weight, or else by a second bottom, and may add a bias."""

    _EPS = 2.0**-8  # 1 - _EPS is exact even in bf16.
    zeros: Tensor
    ones_less_eps: Tensor

    def __init__(self, shape: Sequence[int], bias: bool, axis: int = 1, learnt: bool = True) -> None:
        super().__init__()
        self.axis = axis
        self.weight = nn.Parameter(torch.ones(tuple(shape))) if learnt else None
        self.bias = nn.Parameter(torch.zeros(tuple(shape))) if bias else None
        self.by_channel = learnt and bias and axis == 1 and len(shape) == 1
        if self.by_channel:
            self.register_buffer("zeros", torch.zeros(tuple(shape)), persistent=False)
            self.register_buffer("ones_less_eps", self.zeros + (1 - self._EPS), persistent=False)

    def forward(self, x: Tensor, factor: Tensor | None = None) -> Tensor:
        if self.by_channel and not x.is_meta:
            # With these statistics, batch_norm computes x * weight + bias in one pass forward and one back.
            return F.batch_norm(x, self.zeros, self.ones_less_eps, self.weight, self.bias, eps=self._EPS)
        factor = self.weight if factor is None else factor
        assert factor is not None
        y = x * _aligned_at_axis(factor, x, self.axis)
        return y if self.bias is None else y + _aligned_at_axis(self.bias, x, self.axis)


class Bias(nn.Module):
    """Adds a learnt bias of `shape`, or else a second bottom."""

    def __init__(self, shape: Sequence[int] | None, axis: int = 1) -> None:
        super().__init__()
        self.axis = axis
        self.bias = None if shape is None else nn.Parameter(torch.zeros(tuple(shape)))

    def forward(self, x: Tensor, term: Tensor | None = None) -> Tensor:
        term = self.bias if term is None else term
        assert term is not None
        return x + _aligned_at_axis(term, x, self.axis)

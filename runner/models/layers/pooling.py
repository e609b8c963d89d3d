"""Pooling layers that follow Caffe's rules for output size and edge handling."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Pair = tuple[int, int]


def _window_count(size: int, kernel: int, stride: int, pad: int, round_up: bool, trim: bool) -> int:
    count = (size + 2 * pad - kernel + (stride - 1 if round_up else 0)) // stride + 1
    return count - 1 if trim and (count - 1) * stride >= size + pad else count


def _needs_only_values(x: Tensor) -> bool:
    """Return whether max pooling can use `_strided_max` instead of PyTorch's kernel.

    PyTorch's CPU kernel for this layout is not vectorised, and it computes indices that only a backward pass
    needs.
    """
    return x.is_cpu and not x.requires_grad and not torch.compiler.is_compiling() and x.is_contiguous()


def _strided_max(x: Tensor, axis: int, kernel: int, stride: int, count: int) -> Tensor:
    """Return the maximum of each window along one axis. The last window may be partial."""
    before = (slice(None),) * axis
    taps = [x[(*before, slice(start, start + count * stride, stride))] for start in range(kernel)]
    best = taps[0].clone(memory_format=torch.contiguous_format)
    for tap in taps[1:]:
        covered = best.narrow(axis, 0, tap.shape[axis])
        torch.maximum(covered, tap, out=covered)
    return best


class Pooling(nn.Module):
    """Max or average pooling.

    The average includes the padding, but not the overhang beyond it that comes from rounding the size up.
    """

    def __init__(self, average: bool, kernel: Pair, stride: Pair, pad: Pair, round_up: bool = True) -> None:
        super().__init__()
        self.average, self.round_up = average, round_up
        self.kernel, self.stride, self.pad = kernel, stride, pad

    def _size(self, x: Tensor, trim: bool) -> list[int]:
        return [
            _window_count(
                x.shape[2 + axis], self.kernel[axis], self.stride[axis], self.pad[axis], self.round_up, trim
            )
            for axis in (0, 1)
        ]

    def forward(self, x: Tensor) -> Tensor:
        # PyTorch always drops a last window that starts outside the image; Caffe does so only with padding.
        size = self._size(x, trim=self.pad != (0, 0))
        narrow = 2 * self.pad[0] <= self.kernel[0] and 2 * self.pad[1] <= self.kernel[1]
        if narrow and size == self._size(x, trim=True):
            if not self.average and self.pad == (0, 0) and _needs_only_values(x):
                rows = _strided_max(x, 2, self.kernel[0], self.stride[0], size[0])
                return _strided_max(rows, 3, self.kernel[1], self.stride[1], size[1])
            return self._pool(x, self.pad)
        empty = 0.0 if self.average else torch.finfo(x.dtype).min
        y = self._pool(F.pad(x, (self.pad[1], self.pad[1], self.pad[0], self.pad[0]), value=empty), (0, 0))
        return F.pad(y, (0, size[1] - y.shape[3], 0, size[0] - y.shape[2]), value=empty)

    def _pool(self, x: Tensor, pad: Pair) -> Tensor:
        if self.average:
            return F.avg_pool2d(x, self.kernel, self.stride, pad, ceil_mode=self.round_up)
        return F.max_pool2d(x, self.kernel, self.stride, pad, ceil_mode=self.round_up)


class GlobalPooling(nn.Module):
    """Max or average pooling over the whole height and width."""

    def __init__(self, average: bool) -> None:
        super().__init__()
        self.average = average

    def forward(self, x: Tensor) -> Tensor:
        return x.mean((2, 3), keepdim=True) if self.average else F.adaptive_max_pool2d(x, 1)


class MaskedPooling(nn.Module):
    """Max pooling that also outputs the index of each maximum, for SegNet's Upsample."""

    def __init__(self, kernel: Pair, stride: Pair, pad: Pair, round_up: bool) -> None:
        super().__init__()
        self.kernel, self.stride, self.pad, self.round_up = kernel, stride, pad, round_up

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return F.max_pool2d_with_indices(x, self.kernel, self.stride, self.pad, ceil_mode=self.round_up)


class StochasticPooling(Pooling):
    """Samples each window with probability proportional to value. Eval mode returns the expected value."""

    def forward(self, x: Tensor) -> Tensor:
        wide = x.float()
        if not self.training:
            mean = super().forward(wide).clamp(min=torch.finfo(wide.dtype).tiny)
            return (super().forward(wide * wide) / mean).to(x.dtype)
        # The argmax of value / Exp(1) picks each element with probability proportional to its value.
        keys = wide.detach() / torch.empty_like(wide).exponential_()
        _, drawn = F.max_pool2d_with_indices(keys, self.kernel, self.stride, ceil_mode=self.round_up)
        return x.flatten(2).gather(2, drawn.flatten(2)).reshape(drawn.shape)

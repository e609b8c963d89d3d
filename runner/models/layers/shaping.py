"""Layers that join blobs or rearrange them."""

import math
from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from runner.errors import InputError


class Concat(nn.Module):
    def __init__(self, axis: int = 1) -> None:
        super().__init__()
        self.axis = axis

    def forward(self, *blobs: Tensor) -> Tensor:
        return torch.cat(blobs, self.axis) if len(blobs) > 1 else blobs[0]


class Eltwise(nn.Module):
    """The elementwise weighted sum, product or maximum of its bottoms."""

    def __init__(self, operation: str = "SUM", coefficients: Sequence[float] = ()) -> None:
        super().__init__()
        self.operation, self.coefficients = operation, tuple(coefficients)
        self.inplace = False

    def forward(self, total: Tensor, *others: Tensor) -> Tensor:
        if any(other.shape != total.shape for other in others):
            raise ValueError("its bottoms differ in shape")
        weights = self.coefficients or (1,) * (len(others) + 1)
        if weights[0] != 1:
            total = total * weights[0]
        for index, other in enumerate(others, 1):
            if self.operation == "PROD":
                total = total * other
            elif self.operation == "MAX":
                total = torch.maximum(total, other)
            elif self.inplace:
                total = total.add_(other, alpha=weights[index])
            else:
                total = total.add(other, alpha=weights[index])
        return total


class Permute(nn.Module):
    def __init__(self, order: Sequence[int]) -> None:
        super().__init__()
        self.order = tuple(order)

    def forward(self, x: Tensor) -> Tensor:
        # Copy here, as Caffe does, or the time would be charged to the next layer.
        return x.permute(self.order).contiguous()


class Reshape(nn.Module):
    """Replaces axes `start` to `end` with `dims`, where 0 keeps an axis's size and -1 is inferred."""

    def __init__(self, dims: Sequence[int], start: int = 0, end: int | None = None) -> None:
        super().__init__()
        self.dims, self.start, self.end = tuple(dims), start, end

    def forward(self, x: Tensor) -> Tensor:
        middle = [dim or x.shape[self.start + index] for index, dim in enumerate(self.dims)]
        shape = [*x.shape[: self.start], *middle, *(() if self.end is None else x.shape[self.end :])]
        if -1 not in shape and math.prod(shape) != x.numel():
            raise InputError(
                f"Layer {self.layer_name} cannot reshape {list(x.shape)} to {shape}. If it fixes the batch "
                "size, set batch_size to match, or write dim: 0 for that axis."
            )
        return x.reshape(shape)


class Reorg(nn.Module):
    """Darknet's reorg layer. Its output has the shape of `pixel_unshuffle`'s, but another element order."""

    def __init__(self, stride: int, reverse: bool = False) -> None:
        super().__init__()
        self.stride, self.reverse = stride, reverse

    def forward(self, x: Tensor) -> Tensor:
        (batch, channels, height, width), step = x.shape, self.stride
        if self.reverse:
            cells = x.reshape(batch, step, step, channels // step**2, height, width)
            return cells.permute(0, 3, 4, 1, 5, 2).reshape(batch, -1, height * step, width * step)
        cells = x.reshape(batch, channels // step**2, height, step, width, step)
        return cells.permute(0, 3, 5, 1, 2, 4).reshape(
            batch, channels * step**2, height // step, width // step
        )


class Interp(nn.Module):
    """Bilinear resizing with aligned corners.

    The output size is the second bottom's, or else `size`, or else the input's after `shrink` and `zoom`.
    """

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        shrink: int = 1,
        zoom: int = 1,
        crop: tuple[int, int] = (0, 0),
    ) -> None:
        super().__init__()
        self.size, self.shrink, self.zoom, self.crop = size, shrink, zoom, crop

    def forward(self, x: Tensor, like: Tensor | None = None) -> Tensor:
        if self.crop != (0, 0):
            before, after = self.crop
            x = x[:, :, before : x.shape[2] - after, before : x.shape[3] - after]
        scaled = [(side - 1) // self.shrink * self.zoom + 1 for side in x.shape[2:]]
        size = (self.size or scaled) if like is None else like.shape[2:]
        return F.interpolate(x, list(size), mode="bilinear", align_corners=True).to(x.dtype)


class Softmax(nn.Module):
    """A softmax that runs in at least float32, so that rounding does not make scores tie."""

    def __init__(self, axis: int = 1) -> None:
        super().__init__()
        self.axis = axis

    def forward(self, x: Tensor) -> Tensor:
        return x.softmax(self.axis, dtype=torch.promote_types(x.dtype, torch.float32))

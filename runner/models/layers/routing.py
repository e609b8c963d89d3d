"""Layers that split, crop, select from or upsample a blob."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Slice(nn.Module):
    """Splits a blob along `axis`, at `points` or else into equal parts."""

    def __init__(self, axis: int, points: Sequence[int], parts: int) -> None:
        super().__init__()
        self.axis, self.points, self.parts = axis, tuple(points), parts

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        length = x.shape[self.axis]
        if not self.points:
            if length % self.parts:
                raise ValueError(f"{length} does not divide into {self.parts} equal slices")
            return tuple(x.split(length // self.parts, self.axis))
        sizes = [end - start for start, end in zip((0, *self.points), (*self.points, length), strict=True)]
        return tuple(x.split(sizes, self.axis))


class Split(nn.Module):
    """Passes its bottom unchanged to each top. With no tops, it serves as Caffe's Silence layer."""

    def __init__(self, copies: int) -> None:
        super().__init__()
        self.copies = copies

    def forward(self, *blobs: Tensor) -> tuple[Tensor, ...]:
        return (blobs[0],) * self.copies


class Crop(nn.Module):
    """Crops the axes from `axis` onwards to the sizes of the second bottom."""

    def __init__(self, axis: int, offsets: Sequence[int]) -> None:
        super().__init__()
        self.axis, self.offsets = axis, tuple(offsets)

    def forward(self, x: Tensor, like: Tensor) -> Tensor:
        for axis, offset in enumerate(self.offsets, self.axis):
            x = x.narrow(axis, offset, like.shape[axis])
        return x


class ArgMax(nn.Module):
    """Outputs the indices of the `top_k` largest values, or with `values` set, the values.

    Without an `axis` it flattens each image, and `values` gives both indices and values.
    """

    def __init__(self, top_k: int, values: bool, axis: int | None) -> None:
        super().__init__()
        self.top_k, self.values, self.axis = top_k, values, axis

    def forward(self, x: Tensor) -> Tensor:
        if self.axis is not None:
            best, indices = self._best(x, self.axis)
            return best if self.values else indices
        best, indices = self._best(x.flatten(1), 1)
        rows = torch.stack([indices, best.float()] if self.values else [indices], 1)
        return rows.reshape([*rows.shape] + [1] * (x.dim() - 3))

    def _best(self, x: Tensor, axis: int) -> tuple[Tensor, Tensor]:
        # Reversed, because in Caffe the last of equal values wins.
        backwards = x.flip(axis)
        if self.top_k == 1:
            best, indices = backwards.max(axis, keepdim=True)
        else:
            best, indices = backwards.sort(dim=axis, descending=True, stable=True)
        indices = x.shape[axis] - 1 - indices.narrow(axis, 0, self.top_k)
        return best.narrow(axis, 0, self.top_k), indices.float()


class ShuffleChannel(nn.Module):
    """ShuffleNet's channel shuffle, which interleaves the channels of the groups."""

    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = groups

    def forward(self, x: Tensor) -> Tensor:
        return x.unflatten(1, (self.groups, -1)).transpose(1, 2).flatten(1, 2)


class Upsample(nn.Module):
    """Nearest-neighbour upsampling, as in the YOLO forks of Caffe."""

    def __init__(self, scale: tuple[int, int]) -> None:
        super().__init__()
        self.scale = scale

    def forward(self, x: Tensor) -> Tensor:
        return F.interpolate(x, [x.shape[2] * self.scale[0], x.shape[3] * self.scale[1]]).to(x.dtype)


class Unpool(nn.Module):
    """SegNet's Upsample: puts each value where the pooling mask says it came from."""

    def __init__(self, scale: tuple[int, int], trim: tuple[int, int], size: tuple[int, int] | None) -> None:
        super().__init__()
        self.scale, self.trim, self.size = scale, trim, size

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        height, width = self.size or [x.shape[2 + i] * self.scale[i] - self.trim[i] for i in (0, 1)]
        canvas = x.new_zeros(*x.shape[:2], height * width)
        return canvas.scatter(2, mask.flatten(2).long(), x.flatten(2)).unflatten(2, (height, width))

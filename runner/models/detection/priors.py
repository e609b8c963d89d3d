"""SSD's PriorBox layer."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

VARIANCES = (0.1, 0.1, 0.2, 0.2)


def cell_sizes(
    min_sizes: Sequence[float], max_sizes: Sequence[float], ratios: Sequence[float], flip: bool = True
) -> list[tuple[float, float]]:
    """Return the (width, height) in pixels of each prior in one cell, in Caffe's order."""
    distinct = [1.0]
    for ratio in ratios:
        if all(abs(ratio - seen) >= 1e-6 for seen in distinct):
            distinct += [ratio, 1 / ratio] if flip else [ratio]
    sizes: list[tuple[float, float]] = []
    for index, size in enumerate(min_sizes):
        small = int(size)  # Caffe truncates both sizes to integers.
        sizes.append((small, small))
        if max_sizes:
            between = math.sqrt(small * int(max_sizes[index]))
            sizes.append((between, between))
        sizes += [(small * math.sqrt(ratio), small / math.sqrt(ratio)) for ratio in distinct[1:]]
    return sizes


class PriorBox(nn.Module):
    """Generates the prior (anchor) boxes of a feature map, and caches them until an input size changes.

    The output is (1, 2, 4 x priors): the corners, then the variances.
    """

    priors: Tensor

    def __init__(
        self,
        sizes: Sequence[tuple[float, float]],
        step: tuple[float, float] | None = None,
        offset: float = 0.5,
        variances: Sequence[float] = VARIANCES,
        clip: bool = False,
        image_size: tuple[int, int] | None = None,
    ) -> None:
        super().__init__()
        self.sizes, self.step, self.offset = tuple(sizes), step, offset
        self.variances, self.clip, self.image_size = tuple(variances), clip, image_size
        self.made_for: tuple[int, ...] = ()
        self.register_buffer("priors", torch.empty(0), persistent=False)

    def forward(self, features: Tensor, image: Tensor) -> Tensor:
        geometry = (*features.shape[2:], *(self.image_size or image.shape[2:]))
        # Half precision would move a corner by up to a pixel, so priors do not follow the weights into it.
        dtype = torch.promote_types(self.priors.dtype, torch.float32)
        if geometry != self.made_for or dtype != self.priors.dtype:
            with torch.inference_mode(False):
                self.priors = self._make(*geometry).to(self.priors.device, dtype)
            self.made_for = geometry
        return self.priors

    def _make(self, rows: int, columns: int, height: int, width: int) -> Tensor:
        step_y, step_x = self.step or (height / rows, width / columns)
        ys = (torch.arange(rows, dtype=torch.float64) + self.offset) * step_y
        xs = (torch.arange(columns, dtype=torch.float64) + self.offset) * step_x
        centres = torch.stack(torch.meshgrid(xs, ys, indexing="xy"), dim=2).unsqueeze(2)
        halves = torch.tensor(self.sizes, dtype=torch.float64) / 2
        corners = torch.cat([centres - halves, centres + halves], dim=3) / torch.tensor([width, height] * 2)
        if self.clip:
            corners = corners.clamp(0, 1)
        variances = corners.new_tensor(self.variances).expand_as(corners)
        return torch.stack([corners.flatten(), variances.flatten()]).unsqueeze(0)


def split(blob: Tensor) -> tuple[Tensor, Tensor]:
    """Return the corners and the variances in a PriorBox blob, each of shape (priors, 4)."""
    corners, variances = blob[0].float().reshape(2, -1, 4)
    return corners, variances

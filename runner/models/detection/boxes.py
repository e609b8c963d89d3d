"""Box geometry. Boxes are x1, y1, x2, y2 on the last axis."""

import torch
from torch import Tensor

_TINY = 1e-12


def iou(first: Tensor, second: Tensor) -> Tensor:
    """Return the pairwise IoU (..., M, N) of boxes (..., M, 4) and (..., N, 4). An empty box has IoU 0."""
    ax1, ay1, ax2, ay2 = first.movedim(-1, 0).contiguous().unsqueeze(-1)
    bx1, by1, bx2, by2 = second.movedim(-1, 0).contiguous().unsqueeze(-2)
    width = torch.minimum(ax2, bx2).sub_(torch.maximum(ax1, bx1)).clamp_(min=0)
    height = torch.minimum(ay2, by2).sub_(torch.maximum(ay1, by1)).clamp_(min=0)
    shared = width.mul_(height)
    union = ((ax2 - ax1) * (ay2 - ay1) + (bx2 - bx1) * (by2 - by1)).sub_(shared)
    return shared.div_(union.clamp_(min=_TINY))


def centre_and_size(boxes: Tensor) -> tuple[Tensor, Tensor]:
    return (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]


def corners(centre: Tensor, size: Tensor) -> Tensor:
    return torch.cat([centre - size / 2, centre + size / 2], dim=-1)


def decode(offsets: Tensor, priors: Tensor, coding: str = "CENTER_SIZE") -> Tensor:
    """Apply offsets to priors and return the boxes. The offsets must already be scaled by their variances."""
    if coding == "CORNER":
        return priors + offsets
    centre, size = centre_and_size(priors)
    if coding == "CORNER_SIZE":
        return priors + offsets * torch.cat([size, size], dim=-1)
    return corners(centre + offsets[..., :2] * size, size * offsets[..., 2:].exp())


def encode(boxes: Tensor, priors: Tensor, coding: str = "CENTER_SIZE") -> Tensor:
    """Return the offsets of `boxes` from `priors`, inverting `decode`. Empty boxes give finite offsets."""
    if coding == "CORNER":
        return boxes - priors
    prior_centre, prior_size = centre_and_size(priors)
    prior_size = prior_size.clamp(min=_TINY)
    if coding == "CORNER_SIZE":
        return (boxes - priors) / torch.cat([prior_size, prior_size], dim=-1)
    centre, size = centre_and_size(boxes)
    return torch.cat(
        [(centre - prior_centre) / prior_size, (size.clamp(min=_TINY) / prior_size).log()], dim=-1
    )


def pick(boxes: Tensor, indices: Tensor) -> Tensor:
    """Gather the rows `indices` (B, K) from `boxes` (B, N, 4)."""
    return boxes.gather(1, indices.unsqueeze(2).expand(-1, -1, 4))

"""YOLOv2's region layer: decoding and loss. Anchors are (A, 2), width and height in grid cells."""

import torch
import torch.nn.functional as F
from torch import Tensor

from runner.inputs import Truth
from runner.models.detection import boxes
from runner.models.detection.multibox import pad_if_empty

OBJECT_WEIGHT = 5.0
PRIOR_WEIGHT = 0.01
IGNORE_OVERLAP = 0.6


def _predictions(output: Tensor, anchors: Tensor) -> Tensor:
    """Reshape the output to (B, A, H, W, 5 + classes): x, y, w, h, objectness and the class logits."""
    return output.float().unflatten(1, (len(anchors), -1)).permute(0, 1, 3, 4, 2)


def _boxes(raw: Tensor, anchors: Tensor) -> Tensor:
    rows, columns = raw.shape[2:4]
    x = (torch.arange(columns, device=raw.device) + raw[..., 0].sigmoid()) / columns
    y = (torch.arange(rows, device=raw.device).unsqueeze(1) + raw[..., 1].sigmoid()) / rows
    width, height = (anchors[:, None, None] * raw[..., 2:4].exp()).unbind(-1)
    centre, size = torch.stack([x, y], -1), torch.stack([width / columns, height / rows], -1)
    return boxes.corners(centre, size).flatten(1, 3)


def decode(output: Tensor, anchors: Tensor) -> tuple[Tensor, Tensor]:
    """Return the boxes (B, N, 4) and their scores (B, N, classes)."""
    raw = _predictions(output, anchors)
    return _boxes(raw, anchors), (raw[..., 4:5].sigmoid() * raw[..., 5:].softmax(-1)).flatten(1, 3)


def _assign(truth: Truth, anchors: Tensor, rows: int, columns: int) -> tuple[Tensor, Tensor]:
    """Return, for each object, the index of the prediction responsible for it and the target x, y, w, h."""
    centre, size = boxes.centre_and_size(truth.boxes)
    x, y = centre[..., 0] * columns, centre[..., 1] * rows
    column, row = x.long().clamp(0, columns - 1), y.long().clamp(0, rows - 1)
    cells = torch.stack([size[..., 0] * columns, size[..., 1] * rows], -1).clamp(min=1e-6)
    shared = torch.minimum(cells.unsqueeze(2), anchors)
    common = shared[..., 0] * shared[..., 1]
    areas = (cells[..., 0] * cells[..., 1]).unsqueeze(2) + anchors[:, 0] * anchors[:, 1]
    anchor = (common / (areas - common)).argmax(2)
    wanted = torch.cat([torch.stack([x - column, y - row], -1), (cells / anchors[anchor]).log()], -1)
    return (anchor * rows + row) * columns + column, wanted


def loss(output: Tensor, anchors: Tensor, truth: Truth) -> Tensor:
    """Return the mean loss per image, whose gradients match Darknet's.

    It has static shapes and never synchronises with the host.
    """
    truth = pad_if_empty(truth)
    raw = _predictions(output, anchors)
    slots, wanted = _assign(truth, anchors, *raw.shape[2:4])
    present = truth.labels >= 0
    overlaps = torch.where(present.unsqueeze(2), boxes.iou(truth.boxes, _boxes(raw.detach(), anchors)), 0)
    raw = raw.flatten(1, 3)
    claimed = (slots.unsqueeze(2) == torch.arange(raw.shape[1], device=raw.device)) & present.unsqueeze(2)
    free = ~claimed.any(1)
    # If two objects are assigned to the same prediction, keep only the later one.
    present = present & ~((slots.unsqueeze(2) == slots.unsqueeze(1)) & present.unsqueeze(1)).triu(1).any(2)

    background = raw[..., 4].sigmoid().square() * (overlaps.amax(1) <= IGNORE_OVERLAP)
    drift = (raw[..., :2].sigmoid() - 0.5).square().sum(2) + raw[..., 2:4].square().sum(2)
    unclaimed = (background + PRIOR_WEIGHT * drift) * free / 2

    chosen = raw.gather(1, slots.unsqueeze(2).expand(-1, -1, raw.shape[2]))
    _, size = boxes.centre_and_size(truth.boxes)
    error = torch.cat([chosen[..., :2].sigmoid(), chosen[..., 2:4]], 2) - wanted
    position = (2 - size[..., 0] * size[..., 1]) * error.square().sum(2)
    objectness = (chosen[..., 4].sigmoid() - overlaps.gather(2, slots.unsqueeze(2)).squeeze(2)).square()
    entropy = F.cross_entropy(
        chosen[..., 5:].flatten(0, 1), truth.labels.clamp(min=0).flatten(), reduction="none"
    )
    objects = ((position + OBJECT_WEIGHT * objectness) / 2 + entropy.view_as(present)) * present
    return (unclaimed.sum() + objects.sum()) / len(output)

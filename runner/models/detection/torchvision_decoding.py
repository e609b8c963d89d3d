"""Batched decoding and NMS that give the same boxes as torchvision's per-image post-processing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torchvision.models.detection.fcos import FCOS
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.ssd import SSD

from runner.inputs import Detections
from runner.models.detection.boxes import pick
from runner.models.detection.nms import Nms

Grids = tuple[tuple[int, int], ...]

_SMALLEST_SIDE = 0.01
"""In pixels. An R-CNN drops smaller boxes."""


def has_instance_heads(model: Any) -> bool:
    return hasattr(model, "roi_heads") and (model.roi_heads.has_mask() or model.roi_heads.has_keypoint())


def decoder(model: Any, height: int, width: int) -> Callable[[Any], Detections]:
    decoding = _Decoding(model, height, width)
    if has_instance_heads(model):
        return decoding.already_decoded
    if hasattr(model, "roi_heads"):
        return decoding.two_stage
    return decoding.ssd if isinstance(model, SSD) else decoding.by_level


class _Decoding:
    """The decoders for each family of detector. Labels skip torchvision's class 0, the background."""

    def __init__(self, model: Any, height: int, width: int) -> None:
        self._model, self._height, self._width = model, height, width
        self._anchors, self._extent = cache(self._make_anchors), cache(self._make_extent)

    def _make_anchors(self, grids: Grids, device: torch.device) -> Tensor:
        size = (self._height, self._width)
        images = ImageList(torch.empty(1, 0, *size, device=device), [size])
        return self._model.anchor_generator(
            images, [torch.empty(1, 0, *grid, device=device) for grid in grids]
        )[0]

    def _make_extent(self, device: torch.device) -> Tensor:
        return torch.tensor([self._width, self._height] * 2, device=device)

    def _fractions(self, boxes: Tensor) -> Tensor:
        return (boxes.float() / self._extent(boxes.device)).clamp(0, 1)

    def _boxes(self, offsets: Tensor, anchors: Tensor) -> Tensor:
        coder = self._model.box_coder
        decode = coder.decode if isinstance(self._model, FCOS) else coder.decode_single
        boxes = decode(offsets.float().reshape(-1, 4), anchors.expand_as(offsets).reshape(-1, 4))
        return self._fractions(boxes.reshape(offsets.shape))

    def ssd(self, output: tuple[dict[str, Tensor], Grids]) -> Detections:
        model, (head, grids) = self._model, output
        offsets = head["bbox_regression"]
        nms = Nms(model.score_thresh, model.nms_thresh, model.topk_candidates, model.detections_per_img)
        boxes = self._boxes(offsets, self._anchors(grids, offsets.device))
        return nms(boxes, head["cls_logits"].float().softmax(2)[..., 1:])

    def by_level(self, output: tuple[dict[str, Tensor], Grids]) -> Detections:
        """Decode RetinaNet's or FCOS's output, taking the top candidates from each pyramid level."""
        model, (head, grids) = self._model, output
        scores = head["cls_logits"][..., 1:].float().sigmoid()
        if "bbox_ctrness" in head:
            scores = (scores * head["bbox_ctrness"].float().sigmoid()).sqrt_()
        cells, classes = [rows * columns for rows, columns in grids], scores.shape[2]
        best, positions, start = [], [], 0
        for level in scores.flatten(1).split([count * scores[0].numel() // sum(cells) for count in cells], 1):
            values, indices = level.topk(min(model.topk_candidates, level.shape[1]), dim=1, sorted=False)
            best.append(values)
            positions.append(indices + start)
            start += level.shape[1]
        chosen = torch.cat(positions, 1)
        rows = chosen // classes
        boxes = self._boxes(pick(head["bbox_regression"], rows), self._anchors(grids, rows.device)[rows])
        nms = Nms(model.score_thresh, model.nms_thresh, None, model.detections_per_img)
        return nms.of_labelled(boxes, torch.cat(best, 1), chosen % classes)

    def two_stage(self, output: tuple[Tensor, Tensor, list[Tensor]]) -> Detections:
        heads, (logits, offsets, proposals) = self._model.roi_heads, output
        boxes = heads.box_coder.decode_single(offsets.float(), torch.cat(proposals).float())
        boxes = self._fractions(boxes.reshape(*logits.shape, 4)[:, 1:])
        sides = (boxes[..., 2:] - boxes[..., :2]) * self._extent(boxes.device)[:2]
        scores = torch.where((sides >= _SMALLEST_SIDE).all(2), logits.float().softmax(1)[:, 1:], -1)
        counts = [len(own) for own in proposals]
        nms = Nms(heads.score_thresh, heads.nms_thresh, None, heads.detections_per_img)
        return nms(_pad_and_stack(boxes.split(counts), 0), _pad_and_stack(scores.split(counts), -1))

    def already_decoded(self, output: list[dict[str, Tensor]]) -> Detections:
        boxes, scores, labels = (
            _pad_and_stack([x[key] for x in output], 0) for key in ("boxes", "scores", "labels")
        )
        return Detections(self._fractions(boxes), scores.float(), labels - 1, None)


def _pad_and_stack(rows: Any, padding: int) -> Tensor:
    """Stack the rows, padded to the length of the longest and to a length of at least 1."""
    return pad_sequence([*rows, rows[0].new_empty(1, *rows[0].shape[1:])], True, padding)[:-1]

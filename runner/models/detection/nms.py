"""Greedy per-class NMS for a batch, on the tensors' device.

The result is that of NMS on each class followed by a cut to the best of the image.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from runner.inputs import Detections
from runner.models.detection import suppression
from runner.models.detection.suppression import Ranking, padded

_FEW = 10_000


@dataclass(frozen=True)
class Nms:
    score: float
    """Candidates score more than this."""
    overlap: float
    """A box goes if its IoU with a better box of its class is more than this."""
    per_class: int | None
    """The most candidates of one class."""
    per_image: int | None
    """The most boxes kept."""

    def __call__(self, boxes: Tensor, scores: Tensor) -> Detections:
        """`scores` is (B, N, classes); `boxes` is (B, N, 4), or by class (B, N, classes, 4)."""
        scores, labels, rows = (_on_host(scores) and self._few_ranked(scores)) or self._ranked(scores)
        if boxes.dim() == 4:
            boxes, rows = boxes.flatten(1, 2), rows * boxes.shape[2] + labels.clamp(min=0)
        return self._suppress(boxes, scores, labels, rows)

    def of_labelled(self, boxes: Tensor, scores: Tensor, labels: Tensor) -> Detections:
        """For boxes (B, N, 4) that each have one score and one class. `per_class` is not applied."""
        scores, rows = scores.nan_to_num(-torch.inf).sort(dim=1, descending=True, stable=True)
        return self._suppress(
            boxes, scores, torch.where(scores > self.score, labels.gather(1, rows), -1), rows
        )

    def _suppress(self, boxes: Tensor, scores: Tensor, labels: Tensor, rows: Tensor) -> Detections:
        ranking = Ranking(boxes, rows, labels, (labels >= 0).sum(1))
        survivors = suppression.on_host if _on_host(boxes) else suppression.on_gpu
        places, kept = survivors(ranking, self.overlap, self.per_image or scores.shape[1])
        boxes, labels = ranking.at(places)
        labels = padded(labels, kept, -1)
        found = labels >= 0
        scores = torch.where(found, scores.gather(1, places), 0)
        return Detections(torch.where(found.unsqueeze(2), boxes, 0), scores, labels, ranking.counts)

    def _few_ranked(self, scores: Tensor) -> tuple[Tensor, Tensor, Tensor] | None:
        """As `_ranked`, touching only the candidates, which for a trained detector are few. Else None."""
        values = scores.detach().float().numpy()
        passed = values > self.score
        counts = [int(np.count_nonzero(each)) for each in passed]
        if max(counts) > _FEW:
            return None
        shape = (len(values), max(*counts, 1))
        ranked, labels, rows = np.zeros(shape, np.float32), np.full(shape, -1), np.zeros(shape, np.int64)
        for image in range(len(values)):
            row, label = np.divmod(np.flatnonzero(passed[image]), values.shape[2])
            order = np.argsort(-values[image, row, label], kind="stable")
            for crowded in np.flatnonzero(np.bincount(label) > (self.per_class or _FEW)):
                order = np.delete(order, np.flatnonzero(label[order] == crowded)[self.per_class :])
            row, label, end = row[order], label[order], len(order)
            ranked[image, :end], labels[image, :end], rows[image, :end] = (
                values[image, row, label],
                label,
                row,
            )
        return torch.from_numpy(ranked).to(scores.dtype), torch.from_numpy(labels), torch.from_numpy(rows)

    def _ranked(self, scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each image's scores from the best down, with their classes (-1 under the threshold) and rows."""
        by_class = scores.transpose(1, 2).contiguous().nan_to_num(-torch.inf)
        depth = min(self.per_class or scores.shape[1], scores.shape[1])
        total = depth * scores.shape[2]
        if _on_host(scores):  # Counting the candidates saves work, but would make the host wait for a GPU.
            counts = (by_class > self.score).sum(2).clamp_(max=depth)
            depth, total = max(int(counts.max()), 1), max(int(counts.sum(1).max()), 1)
        best, rows = by_class.topk(depth, dim=2, sorted=False)
        ranked, order = best.flatten(1).topk(total, dim=1)
        return ranked, torch.where(ranked > self.score, order // depth, -1), rows.flatten(1).gather(1, order)


SSD_NMS = Nms(score=0.01, overlap=0.45, per_class=400, per_image=200)


def _on_host(tensor: Tensor) -> bool:
    return tensor.is_cpu


def clipped(found: Detections) -> Detections:
    return found._replace(boxes=found.boxes.clamp(0, 1))

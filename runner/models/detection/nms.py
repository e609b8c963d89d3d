"""Greedy per-class non-maximum suppression (NMS) for a batch, on the tensors' device.

The result equals running NMS on each class and then keeping each image's highest-scoring boxes.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from runner.inputs import Detections
from runner.models.detection import suppression
from runner.models.detection.suppression import RankedCandidates, padded

_MAX_SPARSE_CANDIDATES = 10_000


@dataclass(frozen=True)
class Nms:
    """The thresholds and limits of NMS. Call it to run NMS on a batch."""

    score: float
    """A box is a candidate only if its score is above this."""
    overlap: float
    """A box is suppressed if its IoU with a higher-scoring box of its class is above this."""
    per_class: int | None
    """The maximum number of candidates in each class."""
    per_image: int | None
    """The maximum number of boxes kept in each image."""

    def __call__(self, boxes: Tensor, scores: Tensor) -> Detections:
        """Run NMS. `scores` is (B, N, classes); `boxes` is (B, N, 4), or per class (B, N, classes, 4)."""
        scores, labels, rows = (_on_host(scores) and self._rank_sparse(scores)) or self._rank_dense(scores)
        if boxes.dim() == 4:
            boxes, rows = boxes.flatten(1, 2), rows * boxes.shape[2] + labels.clamp(min=0)
        return self._suppress(boxes, scores, labels, rows)

    def of_labelled(self, boxes: Tensor, scores: Tensor, labels: Tensor) -> Detections:
        """Run NMS on boxes (B, N, 4) that each have one score and one class. `per_class` is not applied."""
        scores, rows = scores.nan_to_num(-torch.inf).sort(dim=1, descending=True, stable=True)
        return self._suppress(
            boxes, scores, torch.where(scores > self.score, labels.gather(1, rows), -1), rows
        )

    def _suppress(self, boxes: Tensor, scores: Tensor, labels: Tensor, rows: Tensor) -> Detections:
        ranking = RankedCandidates(boxes, rows, labels, (labels >= 0).sum(1))
        survivors = suppression.on_host if _on_host(boxes) else suppression.on_gpu
        positions, kept = survivors(ranking, self.overlap, self.per_image or scores.shape[1])
        boxes, labels = ranking.at(positions)
        labels = padded(labels, kept, -1)
        found = labels >= 0
        scores = torch.where(found, scores.gather(1, positions), 0)
        return Detections(torch.where(found.unsqueeze(2), boxes, 0), scores, labels, ranking.counts)

    def _rank_sparse(self, scores: Tensor) -> tuple[Tensor, Tensor, Tensor] | None:
        """Rank like `_rank_dense`, but sort only the scores above the threshold.

        A trained detector has few of those. Return None if an image has too many.
        """
        values = scores.detach().float().numpy()
        passed = values > self.score
        counts = [int(np.count_nonzero(each)) for each in passed]
        if max(counts) > _MAX_SPARSE_CANDIDATES:
            return None
        shape = (len(values), max(*counts, 1))
        ranked, labels, rows = np.zeros(shape, np.float32), np.full(shape, -1), np.zeros(shape, np.int64)
        for image in range(len(values)):
            row, label = np.divmod(np.flatnonzero(passed[image]), values.shape[2])
            order = np.argsort(-values[image, row, label], kind="stable")
            for crowded in np.flatnonzero(np.bincount(label) > (self.per_class or _MAX_SPARSE_CANDIDATES)):
                order = np.delete(order, np.flatnonzero(label[order] == crowded)[self.per_class :])
            row, label, end = row[order], label[order], len(order)
            ranked[image, :end], labels[image, :end], rows[image, :end] = (
                values[image, row, label],
                label,
                row,
            )
        return torch.from_numpy(ranked).to(scores.dtype), torch.from_numpy(labels), torch.from_numpy(rows)

    def _rank_dense(self, scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return each image's scores in descending order, with their classes and their rows in `scores`.

        The class is -1 where the score does not pass the threshold.
        """
        by_class = scores.transpose(1, 2).contiguous().nan_to_num(-torch.inf)
        depth = min(self.per_class or scores.shape[1], scores.shape[1])
        total = depth * scores.shape[2]
        if _on_host(scores):  # Counting candidates saves work, but on a GPU it would force a sync.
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

"""Greedy per-class NMS for a batch, on the tensors' device.

A box's fate depends only on better-scoring boxes. So each image's candidates, of all classes together, are
settled a block at a time in order of score, and the work ends when every image has its quota or runs out.
The result is that of NMS on each class followed by a cut to the best of the image.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torchvision import ops

from runner.inputs import Detections
from runner.models.detection.boxes import iou, pick

# Small blocks waste fewer pairs; large ones save a GPU launches and waits.
_CPU_BLOCK, _GPU_BLOCK = 256, 1024
_FEW = 10_000
_FAR = 1e4
"""Beyond any real coordinate. Classes are moved this far apart, in float64, so that they never overlap."""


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
        scores, labels, rows = (scores.is_cpu and self._few_ranked(scores)) or self._ranked(scores)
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
        candidates = (labels >= 0).sum(1)
        quota = self.per_image or scores.shape[1]
        survivors = self._by_image if boxes.is_cpu else self._all_at_once
        ranks, kept = survivors(boxes, labels, rows, candidates, quota)
        labels = _padded(labels.gather(1, ranks), kept, -1)
        found = torch.where(labels.unsqueeze(2) >= 0, pick(boxes, rows.gather(1, ranks)), 0)
        return Detections(found, _padded(scores.gather(1, ranks), kept, 0), labels, candidates)

    def _by_image(
        self, boxes: Tensor, labels: Tensor, rows: Tensor, candidates: Tensor, quota: int
    ) -> tuple[Tensor, Tensor]:
        """Each image's survivors as places in its ranking, and their number. A plain loop suits a CPU."""
        apart = pick(boxes, rows).double().clamp_(-_FAR, _FAR).add_(labels.unsqueeze(2), alpha=3 * _FAR)
        ranks, kept = rows.new_zeros(len(rows), quota), []
        for image, count in enumerate(candidates.tolist()):
            alive, seen = rows.new_empty(0), 0
            while seen < count and len(alive) < quota:
                # Half as many again as would fill the quota, at the rate that they have survived so far.
                wanted = 16 + 3 * (quota - len(alive)) * max(seen, 1) // (2 * max(len(alive), 1))
                start, seen = seen, min(seen + min(wanted, _CPU_BLOCK), count)
                places = torch.cat([alive, torch.arange(start, seen)])
                alive = places[ops.nms(apart[image].index_select(0, places), -places.double(), self.overlap)]
            kept.append(min(len(alive), quota))
            ranks[image, : kept[-1]] = alive[:quota]
        return ranks, rows.new_tensor(kept)

    def _all_at_once(
        self, boxes: Tensor, labels: Tensor, rows: Tensor, candidates: Tensor, quota: int
    ) -> tuple[Tensor, Tensor]:
        """The same in a few large operations, for a GPU."""
        # Survivors beyond the quota, and losers, are all written to one spare column.
        ranks = rows.new_zeros(len(rows), quota + 1)
        kept = torch.zeros_like(candidates)
        for start in range(0, labels.shape[1], _GPU_BLOCK):
            open_ = (kept < quota) & (candidates > start)
            left, width = torch.stack([(candidates - start) * open_, kept * open_]).amax(1).tolist()
            if not left:
                break
            span, earlier = slice(start, start + min(_GPU_BLOCK, left)), ranks[:, :width]
            contenders = pick(boxes, rows[:, span]), labels[:, span]
            alive = labels[:, span] >= 0
            if width:
                winners = pick(boxes, rows.gather(1, earlier)), _padded(labels.gather(1, earlier), kept, -1)
                alive &= ~self._clashes(*winners, *contenders).any(1)
            alive = _settle(self._clashes(*contenders, *contenders), alive)
            places = torch.where(alive, kept.unsqueeze(1) + alive.cumsum(1) - 1, quota).clamp_(max=quota)
            ranks.scatter_(
                1, places, torch.arange(span.start, span.stop, device=rows.device).expand_as(places)
            )
            kept = (kept + alive.sum(1)).clamp_(max=quota)
        return ranks[:, :quota], kept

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
        counts = (by_class > self.score).sum(2).clamp_(max=self.per_class or scores.shape[1])
        depth, total = torch.stack([counts.max(), counts.sum(1).max()]).clamp_(min=1).tolist()
        best, rows = by_class.topk(depth, dim=2, sorted=False)
        ranked, order = best.flatten(1).topk(total, dim=1)
        return ranked, torch.where(ranked > self.score, order // depth, -1), rows.flatten(1).gather(1, order)

    def _clashes(self, boxes: Tensor, labels: Tensor, other_boxes: Tensor, other_labels: Tensor) -> Tensor:
        return (iou(boxes, other_boxes) > self.overlap) & (labels.unsqueeze(2) == other_labels.unsqueeze(1))


SSD_NMS = Nms(score=0.01, overlap=0.45, per_class=400, per_image=200)


def _padded(values: Tensor, counts: Tensor, padding: int) -> Tensor:
    return torch.where(
        torch.arange(values.shape[1], device=values.device) < counts.unsqueeze(1), values, padding
    )


def _settle(clashes: Tensor, eligible: Tensor) -> Tensor:
    """Greedy suppression as a fixed point: a box lives if no better living box clashes with it."""
    beats = clashes.triu(1).float()
    alive = eligible
    while True:
        update = eligible & (torch.bmm(alive.unsqueeze(1).float(), beats).squeeze(1) == 0)
        if torch.equal(update, alive):
            return alive
        alive = update


def clipped(found: Detections) -> Detections:
    return found._replace(boxes=found.boxes.clamp(0, 1))

"""Find which of an image's ranked candidates survive greedy NMS, on the host or on a GPU.

Whether a box survives depends only on higher-scoring boxes. So the candidates of all classes are processed in
blocks, by descending score, until every image has `max_kept` survivors or no candidates left.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torchvision import ops

from runner.models.detection.boxes import iou, pick

HOST_BLOCK = 256
MAX_COORDINATE = 1e4
"""Beyond any real coordinate. Each class is offset by a multiple of it, in float64, so none overlap."""

GPU_BLOCK = 1024
GPU_PASSES = 2
"""Each pass ends with one host sync. Finishing on the host adds one more, so there are at most three."""
GPU_ROUNDS = 16
"""Iterations in a pass. They resolve a chain of up to this many boxes, each overlapping the next."""


class RankedCandidates(NamedTuple):
    """Each image's candidates, in descending order of score."""

    boxes: Tensor
    """(B, N, 4), in any order."""
    rows: Tensor
    """(B, L): each candidate's row of `boxes`."""
    labels: Tensor
    """(B, L); -1 after the last candidate."""
    counts: Tensor
    """(B,): the number of candidates in each image."""

    def at(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        """Return the boxes and labels at these positions in the ranking."""
        return pick(self.boxes, self.rows.gather(1, positions)), self.labels.gather(1, positions)


Survivors = tuple[Tensor, Tensor]
"""The survivors' positions in the ranking, (B, max_kept), and the number of survivors in each image."""


def on_host(ranking: RankedCandidates, overlap: float, max_kept: int) -> Survivors:
    boxes = pick(ranking.boxes, ranking.rows)
    return _image_by_image(boxes, ranking.labels, ranking.counts.tolist(), overlap, max_kept)


def _image_by_image(
    boxes: Tensor, labels: Tensor, counts: list[int], overlap: float, max_kept: int
) -> Survivors:
    """Run torchvision's NMS on each image, block by block. `boxes` must be in the ranking's order."""
    apart = (
        boxes.double()
        .clamp(-MAX_COORDINATE, MAX_COORDINATE)
        .add_(labels.unsqueeze(2), alpha=3 * MAX_COORDINATE)
    )
    survivors, kept = torch.zeros(len(counts), max_kept, dtype=torch.int64), []
    for image, count in enumerate(counts):
        alive, seen = survivors.new_empty(0), 0
        while seen < count and len(alive) < max_kept:
            # Take 1.5 times the candidates needed to reach `max_kept` at the survival rate so far.
            wanted = 16 + 3 * (max_kept - len(alive)) * max(seen, 1) // (2 * max(len(alive), 1))
            start, seen = seen, min(seen + min(wanted, HOST_BLOCK), count)
            positions = torch.cat([alive, torch.arange(start, seen)])
            alive = positions[ops.nms(apart[image].index_select(0, positions), -positions.double(), overlap)]
        kept.append(min(len(alive), max_kept))
        survivors[image, : kept[-1]] = alive[:max_kept]
    return survivors, survivors.new_tensor(kept)


def on_gpu(ranking: RankedCandidates, overlap: float, max_kept: int) -> Survivors:
    """Run NMS on the whole batch with fixed-size operations. The host usually waits for the GPU only once."""
    batch, length = ranking.labels.shape
    block = torch.arange(min(GPU_BLOCK, length), device=ranking.labels.device)
    # Suppressed boxes, and survivors beyond `max_kept`, are all written to one spare column.
    survivors = block.new_zeros(batch, max_kept + 1)
    kept, resolved = block.new_zeros(2, batch, 1)
    counts = ranking.counts.unsqueeze(1)
    for number in range(GPU_PASSES):
        positions = resolved + block
        eligible = positions < counts
        candidates = ranking.at(positions.clamp_(max=length - 1))
        if number:
            width = min(max_kept, number * len(block))
            boxes, labels = ranking.at(survivors[:, :width])
            eligible &= ~_conflicts(boxes, padded(labels, kept[:, 0], -1), *candidates, overlap).any(1)
        alive, certain = _resolve_block(_conflicts(*candidates, *candidates, overlap), eligible)
        columns = torch.where(alive, kept + alive.cumsum(1) - 1, max_kept).clamp_(max=max_kept)
        survivors.scatter_(1, columns, positions)
        kept = (kept + alive.sum(1, keepdim=True)).clamp_(max=max_kept)
        resolved = resolved + certain.sum(1, keepdim=True)
        unfinished = (kept < max_kept) & (resolved < counts)
        if not any(left := (counts * unfinished).flatten().tolist()):
            return survivors[:, :max_kept], kept[:, 0]
    other_survivors, other_kept = _finish_on_host(ranking, left, overlap, max_kept)
    return (
        torch.where(unfinished, other_survivors, survivors[:, :max_kept]),
        torch.where(unfinished[:, 0], other_kept, kept[:, 0]),
    )


def _finish_on_host(ranking: RankedCandidates, counts: list[int], overlap: float, max_kept: int) -> Survivors:
    """Redo NMS on the host for the images whose count is not 0. This takes one blocking copy."""
    length, device = max(counts), ranking.labels.device
    boxes = pick(ranking.boxes, ranking.rows[:, :length]).float()
    copied = torch.cat([boxes, ranking.labels[:, :length, None].float()], dim=2).cpu()
    survivors, kept = _image_by_image(copied[..., :4], copied[..., 4], counts, overlap, max_kept)
    return survivors.to(device, non_blocking=True), kept.to(device, non_blocking=True)


def _conflicts(boxes: Tensor, labels: Tensor, others: Tensor, other_labels: Tensor, overlap: float) -> Tensor:
    return (iou(boxes, others) > overlap) & (labels.unsqueeze(2) == other_labels.unsqueeze(1))


def _resolve_block(conflicts: Tensor, eligible: Tensor) -> tuple[Tensor, Tensor]:
    """Return two masks: the boxes that are certain to survive, and the boxes whose outcome is certain.

    A box survives if no higher-scoring survivor conflicts with it. That rule is applied a fixed number of
    times. Every box before the first one that changed in the last round has converged.
    """
    suppresses = conflicts.triu_(1).float()
    alive = start = eligible.unsqueeze(1).float()
    for _ in range(GPU_ROUNDS):
        before, alive = alive, torch.baddbmm(start, alive, suppresses, alpha=-1).relu_()
    certain = (alive != before).squeeze(1).cumsum(1) == 0
    return alive.squeeze(1).bool() & certain, certain


def padded(values: Tensor, counts: Tensor, padding: int) -> Tensor:
    """Keep the first `counts` values of each row, and replace the rest with `padding`."""
    positions = torch.arange(values.shape[1], device=values.device)
    return torch.where(positions < counts.unsqueeze(1), values, padding)

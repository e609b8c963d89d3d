"""Which of an image's ranked candidates survive greedy NMS, worked out on the host or on a GPU.

A box's fate depends only on better-scoring boxes. So the candidates of all classes are settled a block at a
time in order of score, and the work ends when every image has its quota or runs out.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torchvision import ops

from runner.models.detection.boxes import iou, pick

HOST_BLOCK = 256
FAR = 1e4
"""Beyond any real coordinate. Classes are moved this far apart, in float64, so that they never overlap."""

GPU_BLOCK = 1024
GPU_PASSES = 2
"""Each ends with one read on the host. Finishing there takes one more, which makes three at most."""
GPU_ROUNDS = 16
"""A pass settles chains of this many boxes, each of which overlaps the next."""


class Ranking(NamedTuple):
    """Each image's candidates, from the best down."""

    boxes: Tensor
    """(B, N, 4), in any order."""
    rows: Tensor
    """(B, L): each candidate's row of `boxes`."""
    labels: Tensor
    """(B, L); -1 after the last candidate."""
    counts: Tensor
    """(B,)"""

    def at(self, places: Tensor) -> tuple[Tensor, Tensor]:
        """The boxes and labels at these places."""
        return pick(self.boxes, self.rows.gather(1, places)), self.labels.gather(1, places)


Survivors = tuple[Tensor, Tensor]
"""Their places in the ranking, (B, quota), and their number in each image."""


def on_host(ranking: Ranking, overlap: float, quota: int) -> Survivors:
    boxes = pick(ranking.boxes, ranking.rows)
    return _image_by_image(boxes, ranking.labels, ranking.counts.tolist(), overlap, quota)


def _image_by_image(
    boxes: Tensor, labels: Tensor, counts: list[int], overlap: float, quota: int
) -> Survivors:
    """`boxes` are in the ranking's order."""
    apart = boxes.double().clamp(-FAR, FAR).add_(labels.unsqueeze(2), alpha=3 * FAR)
    survivors, kept = torch.zeros(len(counts), quota, dtype=torch.int64), []
    for image, count in enumerate(counts):
        alive, seen = survivors.new_empty(0), 0
        while seen < count and len(alive) < quota:
            # Half as many again as would fill the quota, at the rate that they have survived so far.
            wanted = 16 + 3 * (quota - len(alive)) * max(seen, 1) // (2 * max(len(alive), 1))
            start, seen = seen, min(seen + min(wanted, HOST_BLOCK), count)
            places = torch.cat([alive, torch.arange(start, seen)])
            alive = places[ops.nms(apart[image].index_select(0, places), -places.double(), overlap)]
        kept.append(min(len(alive), quota))
        survivors[image, : kept[-1]] = alive[:quota]
    return survivors, survivors.new_tensor(kept)


def on_gpu(ranking: Ranking, overlap: float, quota: int) -> Survivors:
    """The whole batch at once, in operations of fixed size. The host usually waits for the GPU only once."""
    batch, length = ranking.labels.shape
    block = torch.arange(min(GPU_BLOCK, length), device=ranking.labels.device)
    # Survivors beyond the quota, and losers, are all written to one spare column.
    survivors = block.new_zeros(batch, quota + 1)
    kept, settled = block.new_zeros(2, batch, 1)
    counts = ranking.counts.unsqueeze(1)
    for number in range(GPU_PASSES):
        places = settled + block
        eligible = places < counts
        contenders = ranking.at(places.clamp_(max=length - 1))
        if number:
            width = min(quota, number * len(block))
            boxes, labels = ranking.at(survivors[:, :width])
            eligible &= ~_clashes(boxes, padded(labels, kept[:, 0], -1), *contenders, overlap).any(1)
        alive, certain = _settle(_clashes(*contenders, *contenders, overlap), eligible)
        columns = torch.where(alive, kept + alive.cumsum(1) - 1, quota).clamp_(max=quota)
        survivors.scatter_(1, columns, places)
        kept = (kept + alive.sum(1, keepdim=True)).clamp_(max=quota)
        settled = settled + certain.sum(1, keepdim=True)
        unfinished = (kept < quota) & (settled < counts)
        if not any(left := (counts * unfinished).flatten().tolist()):
            return survivors[:, :quota], kept[:, 0]
    other_survivors, other_kept = _finish_on_host(ranking, left, overlap, quota)
    return (
        torch.where(unfinished, other_survivors, survivors[:, :quota]),
        torch.where(unfinished[:, 0], other_kept, kept[:, 0]),
    )


def _finish_on_host(ranking: Ranking, counts: list[int], overlap: float, quota: int) -> Survivors:
    """From the start, for the images whose count is not 0, with one copy that the host waits for."""
    length, device = max(counts), ranking.labels.device
    boxes = pick(ranking.boxes, ranking.rows[:, :length]).float()
    copied = torch.cat([boxes, ranking.labels[:, :length, None].float()], dim=2).cpu()
    survivors, kept = _image_by_image(copied[..., :4], copied[..., 4], counts, overlap, quota)
    return survivors.to(device, non_blocking=True), kept.to(device, non_blocking=True)


def _clashes(boxes: Tensor, labels: Tensor, others: Tensor, other_labels: Tensor, overlap: float) -> Tensor:
    return (iou(boxes, others) > overlap) & (labels.unsqueeze(2) == other_labels.unsqueeze(1))


def _settle(clashes: Tensor, eligible: Tensor) -> tuple[Tensor, Tensor]:
    """Which boxes are certain to live, and which have a certain fate.

    A box lives if no better living box clashes with it. That rule is applied a fixed number of times, and
    every box before the first that the last round changed has reached the rule's fixed point.
    """
    beats = clashes.triu_(1).float()
    alive = start = eligible.unsqueeze(1).float()
    for _ in range(GPU_ROUNDS):
        before, alive = alive, torch.baddbmm(start, alive, beats, alpha=-1).relu_()
    certain = (alive != before).squeeze(1).cumsum(1) == 0
    return alive.squeeze(1).bool() & certain, certain


def padded(values: Tensor, counts: Tensor, padding: int) -> Tensor:
    """Each row's first `counts` values, and then padding."""
    places = torch.arange(values.shape[1], device=values.device)
    return torch.where(places < counts.unsqueeze(1), values, padding)

"""Accuracy, gathered during the test pass."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from runner.benchmarks.phase import Phase
from runner.data import average_precision
from runner.data.feed import Feed
from runner.execution.device import Device
from runner.inputs import Batch, Detections
from runner.models.network import Network


class TopK:
    """Top-1 and top-5 hits, counted on the device so that the host never waits."""

    def __init__(self, scores: Callable[[Any], Tensor], trained: bool, device: Device) -> None:
        self._scores = scores
        self._trained = trained
        self._hits = torch.zeros(5, dtype=torch.int64, device=device.torch)

    def reset(self) -> None:
        self._hits.zero_()

    def add(self, batch: Batch, output: Any) -> None:
        assert isinstance(batch.target, Tensor)
        scores = self._scores(output)
        ranks = min(5, scores.shape[1])
        best = scores.topk(ranks).indices
        self._hits[:ranks] += (best == batch.target[:, None]).sum(0)

    def report(self, phase: Phase, images: int) -> None:
        """`images`: those that this rank saw."""
        group = phase.context.group
        hits, images = torch.stack(group.gather(self._hits.cpu())).sum(0), sum(group.gather(images))
        phase.record(top1=int(hits[0]) / images, top5=int(hits.sum()) / images)
        _qualify(phase, self._trained)


class MeanAveragePrecision:
    """Keeps the detections, and scores them once the clock has stopped."""

    def __init__(self, evaluator: average_precision.Scorer, trained: bool) -> None:
        self._evaluator = evaluator
        self._trained = trained
        self._found: list[tuple[tuple[int, ...], Detections]] = []

    def reset(self) -> None:
        self._found.clear()

    def add(self, batch: Batch, found: Detections) -> None:
        # As one tensor, since the host waits for the GPU at each copy.
        columns = [found.boxes, found.scores.unsqueeze(2), found.labels.unsqueeze(2)]
        copied = torch.cat([each.float() for each in columns], dim=2).cpu()
        kept = Detections(copied[..., :4], copied[..., 4], copied[..., 5].long(), None)
        self._found.append((batch.indices, kept))

    def report(self, phase: Phase, images: int) -> None:
        phase.context.progress("test: scoring detections", 0, None)
        for indices, found in itertools.chain(*phase.context.group.gather(self._found)):
            self._evaluator.add(indices, found)
        score = self._evaluator.result()
        if math.isnan(score.map_area):
            phase.section.notes.append("test: the images hold no object to find, so there is no mAP.")
            return
        phase.record(map=score.map_11_point, map_area=score.map_area)
        phase.section.tables["average_precision"] = score.rows
        _qualify(phase, self._trained)


def scorer(network: Network, feed: Feed, device: Device) -> TopK | MeanAveragePrecision | None:
    """None where there are no real labels for what the network predicts."""
    if not feed.labelled:
        return None
    if network.scores:
        return TopK(network.scores, network.trained, device)
    evaluator = average_precision.scorer(feed) if network.detect else None
    return MeanAveragePrecision(evaluator, network.trained) if evaluator else None


def _qualify(phase: Phase, trained: bool) -> None:
    if not trained:
        phase.section.notes.append("test: no weights were loaded, so expect the accuracy of chance.")
    if "test/projected_images" in phase.section.metrics:
        phase.section.notes.append("test: accuracy covers only the images reached within budget_s.")

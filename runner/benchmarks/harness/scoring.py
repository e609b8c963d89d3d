"""Measure accuracy during the test pass: top-1 and top-5 for a classifier, mAP for a detector."""

import itertools
import math
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from runner.benchmarks.harness import label_checks
from runner.benchmarks.harness.phase import Phase
from runner.benchmarks.harness.workload import Workload
from runner.data.scoring import average_precision
from runner.data.sources.coco import CocoSource
from runner.inputs import Detections
from runner.inputs.batches import Batch
from runner.inputs.signature import IGNORED_LABEL
from runner.result import accuracy, jackknife, summary
from runner.result.jackknife import Jackknife
from runner.runtime.devices import Device

if TYPE_CHECKING:
    from runner.data.scoring.coco_precision import CocoScorer


class TopK:
    """Keeps each image's top-5 hits on the device, so that the host never waits for it."""

    def __init__(
        self, scores: Callable[[Any], Tensor], records: int, batch_size: int, device: Device
    ) -> None:
        self._scores, self._records = scores, records
        self._hits = torch.zeros(records + batch_size, 5, dtype=torch.bool, device=device.torch)
        self._is_ignored = torch.zeros(records + batch_size, dtype=torch.bool, device=device.torch)
        self._top_scores = torch.zeros(records + batch_size, device=device.torch)
        self._indices: list[int] = []
        self._count = 0

    def reset(self) -> None:
        self._indices.clear()
        self._count = 0

    def add(self, batch: Batch, output: Any) -> None:
        assert isinstance(batch.target, Tensor)
        if self._count > self._records:  # Only a warm-up, `ab` or `tune` goes round the set again.
            self.reset()
        scores, start = self._scores(output), self._count
        ranks = min(5, scores.shape[1])
        values, best = scores.topk(ranks)
        self._top_scores[start : start + batch.size] = values[:, 0]
        self._hits[start : start + batch.size, :ranks] = best == batch.target[:, None]
        torch.eq(batch.target, IGNORED_LABEL, out=self._is_ignored[start : start + batch.size])
        self._indices += batch.indices
        self._count += batch.size

    def top1_hits(self, held_out: Collection[int]) -> np.ndarray:
        """Return whether each labelled image was right."""
        is_held_out = np.isin(self._indices, list(held_out)) if held_out else False
        return self._true_hits()[:, 0][~(self._ignored() | is_held_out)]

    def _true_hits(self) -> np.ndarray:
        return self._hits[: self._count].cpu().numpy() & ~self._has_no_answer()[:, None]

    def _has_no_answer(self) -> np.ndarray:
        """topk puts NaN first, and orders scores of minus infinity by their place."""
        return ~(self._top_scores[: self._count] > -math.inf).cpu().numpy()

    def _ignored(self) -> np.ndarray:
        return self._is_ignored[: self._count].cpu().numpy()

    def record(self, phase: Phase) -> str:
        """Record the accuracy over all ranks, and return `Result.scored`, or "" if none has a label."""
        hits, group = self._true_hits(), phase.context.group
        # If the batches do not name their records, number them as they were dealt to the ranks.
        mine = self._indices or range(group.rank, group.size * self._count, group.size)
        marks = np.full(self._records, accuracy.NOT_REACHED, "S1")
        own = np.where(self._ignored(), accuracy.UNLABELLED, (hits @ np.arange(1, 6)).astype(str))
        for indices, ranks in group.gather((mine, own)):
            marks[indices] = ranks
        marks[list(phase.held_out)] = accuracy.NOT_REACHED
        if unanswered := sum(group.gather(int(self._has_no_answer().sum()))):
            message = f"{unanswered:,} {phase.unit} have scores that are not finite, and count as wrong."
            phase.section.warnings[:] = [w for w in phase.section.warnings if w.code != "nonfinite_output"]
            phase.warn("nonfinite_output", message, "Check those inputs, or use bf16 in place of fp16.")
        if not accuracy.scored_count(scored := marks.tobytes().decode()):
            phase.section.notes.append("test: no label is left to score, so there is no accuracy.")
            return ""
        for name in accuracy.TOP_RANKS:
            found = accuracy.top_k(scored, name)
            phase.section.metrics |= summary.with_interval(name, found.value, found.interval)
        return scored


class MeanAveragePrecision:
    """Collects the detections, and computes VOC's mAP or COCO's AP after the timed steps."""

    def __init__(self, evaluator: "average_precision.Scorer | CocoScorer") -> None:
        self._evaluator = evaluator
        self._found: list[tuple[tuple[int, ...], Detections]] = []

    def reset(self) -> None:
        self._found.clear()

    def add(self, batch: Batch, found: Detections) -> None:
        # Copy them as one tensor, because each copy makes the host wait for the GPU.
        columns = [found.boxes, found.scores.unsqueeze(2), found.labels.unsqueeze(2)]
        copied = torch.cat([each.float() for each in columns], dim=2).cpu()
        kept = Detections(copied[..., :4], copied[..., 4], copied[..., 5].long(), None)
        self._found.append((batch.indices, kept))

    @property
    def metric(self) -> str:
        return "test/map" if isinstance(self._evaluator, average_precision.Scorer) else "test/coco_ap"

    def jackknife(self, held_out: Collection[int]) -> Jackknife | None:
        """Score this rank's detections. Return None if the images hold no object to find."""
        evaluator = self._evaluator
        for indices, found in self._found:
            evaluator.add(*_without(held_out, indices, found))
        if not isinstance(evaluator, average_precision.Scorer) and not evaluator.evaluate():
            return None
        return jackknife.of(evaluator.without, np.flatnonzero(evaluator.seen).tolist())

    def record(self, phase: Phase) -> str:
        """Record the mAP over all ranks, and return `Result.scored`, which is empty if there is no mAP."""
        phase.context.progress("test: scoring detections", 0, None)
        for indices, found in itertools.chain(*phase.context.group.gather(self._found)):
            self._evaluator.add(*_without(phase.held_out, indices, found))
        if isinstance(self._evaluator, average_precision.Scorer):
            recorded = _record_voc(phase, self._evaluator)
        else:
            recorded = _record_coco(phase, self._evaluator)
        if not recorded:
            phase.section.notes.append("test: the images hold no object to find, so there is no mAP.")
        return "".join(np.where(self._evaluator.seen, "0", accuracy.NOT_REACHED)) if recorded else ""


def _without(
    held_out: Collection[int], indices: tuple[int, ...], found: Detections
) -> tuple[list[int], Detections]:
    rows = [row for row, index in enumerate(indices) if index not in held_out]
    return [indices[row] for row in rows], Detections(
        found.boxes[rows], found.scores[rows], found.labels[rows], None
    )


def _record_voc(phase: Phase, evaluator: average_precision.Scorer) -> bool:
    if math.isnan((score := evaluator.result()).map_area):
        return False
    for name, value, by_area in (
        ("test/map", score.map_11_point, False),
        ("test/map_area", score.map_area, True),
    ):
        phase.section.metrics |= _with_interval(
            name, value, partial(evaluator.without, by_area=by_area), evaluator.seen
        )
    phase.section.tables["average_precision"] = score.rows
    return True


def _record_coco(phase: Phase, evaluator: "CocoScorer") -> bool:
    if not (figures := evaluator.evaluate()):
        return False
    phase.record(**{f"coco_{name}": value for name, value in figures.items()})
    phase.section.metrics |= _with_interval("test/coco_ap", figures["ap"], evaluator.without, evaluator.seen)
    phase.section.tables["average_precision"] = evaluator.rows()
    return True


def _with_interval(
    name: str, value: float, score_without: Callable[[set[int]], float | None], seen: np.ndarray
) -> dict[str, float]:
    """Return the score, with a confidence interval if it is of only a part of the set."""
    found = None if seen.all() else jackknife.of(score_without, np.flatnonzero(seen).tolist())
    return summary.with_interval(name, value, jackknife.interval(found) if found else None)


Scorer = TopK | MeanAveragePrecision


def scorer(workload: Workload, device: Device) -> Scorer | None:
    """Return a scorer, or None if the feed has no real labels for what the network predicts."""
    network, feed, batch_size = workload
    if not feed.labelled or feed.records is None:
        return None
    if network.scores:
        return TopK(network.scores, feed.records, batch_size, device)
    split = getattr(feed, "split", None)
    if network.detect and split and isinstance(split.source, CocoSource):
        from runner.data.scoring.coco_precision import CocoScorer  # pycocotools is slow to import.

        return MeanAveragePrecision(CocoScorer(split.source, split.targets.match.labels))
    evaluator = average_precision.scorer(feed) if network.detect else None
    return MeanAveragePrecision(evaluator) if evaluator else None


def report(phase: Phase, workload: Workload, scorer: Scorer) -> None:
    """Record the accuracy and the images that it covers, unless the labels cannot be the model's."""
    section, network = phase.section, workload.network
    can_report = label_checks.can_report_accuracy(phase, network, workload.feed)
    scored = scorer.record(phase) if can_report else ""
    if scored and label_checks.is_guess_refuted(phase, network, workload.feed):
        section.metrics = {k: v for k, v in section.metrics.items() if not k.startswith(accuracy.METRICS)}
        section.tables.pop("average_precision", None)
        can_report = False
    label_checks.warn_of_doubts(phase, network, workload.feed, can_report)
    if not (scored and can_report):
        return
    images, ignored = accuracy.scored_count(scored), scored.count(accuracy.UNLABELLED)
    section.scored[phase.name], whole = scored, len(scored) - ignored
    phase.record(**{f"scored_{phase.unit}": images, f"set_{phase.unit}": whole})
    if ignored:
        label = "no label" if phase.context.spec.dataset.kind == "text" else f"the label {IGNORED_LABEL}"
        section.notes.append(f"test: accuracy leaves out {ignored:,} {phase.unit} with {label}.")
    if images < whole - len(phase.held_out):
        section.notes.append(f"test: accuracy is for a random sample, {images:,} of {whole:,} {phase.unit}.")
    label_checks.check_accuracy(phase, workload.network)

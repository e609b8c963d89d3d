"""PASCAL VOC's average precision (AP), computed over the images that a detector was run on."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from runner.data.feed import Feed
from runner.data.loaders.opened_split import OpenedSplit
from runner.data.sources.boxes import Boxes
from runner.inputs import Detections
from runner.result import Row

MIN_OVERLAP = 0.5


@dataclass(frozen=True)
class Scores:
    """A detector's mean average precision by both of VOC's definitions, and the AP of each class."""

    map_11_point: float
    """The mean over `rows`; NaN if the images contain no object to detect."""
    map_area: float
    rows: list[Row]
    """One row for each class that has an object, not marked difficult, in the scored images."""
    images: int


class _Ranked(NamedTuple):
    """One class's detections by descending score, and the image of each of its objects."""

    hits: np.ndarray
    images: np.ndarray
    object_images: np.ndarray


class Scorer:
    """Accumulates AP batch by batch, keeping each detection's score, its image and whether it was correct."""

    def __init__(self, truth: Boxes, class_labels: np.ndarray, names: Sequence[str]) -> None:
        self._truth, self._class_labels, self._names = truth, class_labels, names
        self.seen = np.zeros(len(truth), bool)
        self._object_images = [array("q") for _ in names]
        self._scores = [array("f") for _ in names]
        self._images = [array("q") for _ in names]
        self._hits = [bytearray() for _ in names]

    def add(self, indices: Sequence[int], detections: Detections) -> None:
        """Score a batch of detections, which must be on the CPU. A repeated image counts only once."""
        boxes, scores = detections.boxes.detach().double().numpy(), detections.scores.detach().float().numpy()
        for index, *found in zip(indices, boxes, scores, detections.labels.numpy(), strict=True):
            if not self.seen[index]:
                self.seen[index] = True
                self._add_image(index, *found)

    def result(self) -> Scores:
        rows: list[Row] = []
        for class_index, ranked in self._ranked().items():
            eleven, area = _average_precisions(ranked, self.seen)
            counts = {"objects": len(ranked.object_images), "detections": len(ranked.hits)}
            rows.append({"class": self._names[class_index], "ap_11_point": eleven, "ap_area": area, **counts})
        eleven, area = (
            fmean(row[ap] for row in rows) if rows else math.nan for ap in ("ap_11_point", "ap_area")
        )
        return Scores(eleven, area, rows, int(self.seen.sum()))

    def without(self, images: set[int], by_area: bool = False) -> float | None:
        """Return the mAP of the other images, at 11 points or by area, or None if they hold no object."""
        counts = self.seen.astype(int)
        counts[list(images)] = 0
        present = [each for each in self._ranked().values() if counts[each.object_images].any()]
        return fmean(_average_precisions(each, counts)[by_area] for each in present) if present else None

    def _ranked(self) -> dict[int, _Ranked]:
        """Return the detections of each class that has an object."""
        found = {}
        for index, objects in enumerate(self._object_images):
            if objects:
                order = np.argsort(-np.array(self._scores[index]), kind="stable")
                hits, images = np.array(self._hits[index], bool), np.array(self._images[index], np.int64)
                found[index] = _Ranked(hits[order], images[order], np.array(objects))
        return found

    def _add_image(self, index: int, boxes: np.ndarray, scores: np.ndarray, labels: np.ndarray) -> None:
        truth, class_indices, difficult = self._truth.objects(index)
        for class_index in class_indices[~difficult]:
            self._object_images[class_index].append(index)
        order = np.argsort(-scores, kind="stable")
        # Rounded, so that float32 error cannot push an IoU of exactly 0.5 over the threshold.
        boxes, scores, labels = (
            (boxes[order] * self._truth.extents[index]).round(3),
            scores[order],
            labels[order],
        )
        for class_index in np.flatnonzero(np.isin(self._class_labels, labels)):
            is_detected = labels == self._class_labels[class_index]
            is_annotated = class_indices == class_index
            hits, counted = _match(boxes[is_detected], truth[is_annotated], difficult[is_annotated])
            self._scores[class_index].extend(scores[is_detected][counted].tolist())
            self._hits[class_index] += hits[counted].tobytes()
            self._images[class_index].extend([index] * int(counted.sum()))


def scorer(feed: Feed) -> Scorer | None:
    """Return a scorer for the feed's images, or None if it has no real boxes for the detector's classes."""
    split = getattr(feed, "split", None)
    if not isinstance(split, OpenedSplit) or (truth := split.source.boxes) is None:
        return None
    labels, names = split.targets.match.labels, split.request.task.names
    if labels is None:
        return None
    return Scorer(
        truth, labels, [names[label] for label in labels] if truth.numbered and names else truth.classes
    )


def _match(boxes: np.ndarray, truth: np.ndarray, difficult: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Match one class's detections, sorted by descending score, to the ground truth.

    Return two masks: the true positives, and the detections that count. A detection that matches an object
    marked difficult does not count.
    """
    hits = np.zeros(len(boxes), bool)
    if not len(truth):
        return hits, ~hits
    sides = np.minimum(boxes[:, None, 2:], truth[:, 2:]) - np.maximum(boxes[:, None, :2], truth[:, :2])
    intersection = sides.clip(0).prod(axis=2)
    areas = [(each[:, 2:] - each[:, :2]).clip(0).prod(axis=1) for each in (boxes, truth)]
    overlaps = intersection / (areas[0][:, None] + areas[1] - intersection)
    nearest, close = overlaps.argmax(axis=1), overlaps.max(axis=1) > MIN_OVERLAP
    _, firsts = np.unique(nearest[close], return_index=True)
    hits[np.flatnonzero(close)[firsts]] = True
    return hits, ~(close & difficult[nearest])


def _average_precisions(ranked: _Ranked, counts: np.ndarray) -> tuple[float, float]:
    """Return VOC 2007's 11-point AP, and the area under the precision-recall curve that later years use.

    `counts` says how many times each image is counted.
    """
    weights = counts[ranked.images]
    hits = np.cumsum(weights * ranked.hits)
    recall, precision = hits / counts[ranked.object_images].sum(), hits / np.cumsum(weights).clip(1)
    interpolated = np.maximum.accumulate(np.append(precision, 0)[::-1])[::-1]
    # Use the same recall thresholds as py-faster-rcnn, which produced the published figures.
    # Floating-point error puts its 0.3 slightly above 3/10.
    eleven = interpolated[np.searchsorted(recall, np.arange(0, 1.1, 0.1))].mean()
    return float(eleven), float(np.diff(recall, prepend=0) @ interpolated[:-1])

"""COCO's average precision, computed by pycocotools over the images that a detector was run on."""

import contextlib
import copy
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from runner.data.sources.coco import CocoSource
from runner.inputs import Detections
from runner.result import Row

FIGURES = {"ap": 0, "ap50": 1, "ap75": 2, "ap_small": 3, "ap_medium": 4, "ap_large": 5, "ar100": 8}
"""The position of each figure in `COCOeval.stats`."""


class CocoScorer:
    """Collects detections batch by batch, and scores them at the end."""

    def __init__(self, source: CocoSource, class_labels: np.ndarray) -> None:
        assert source.boxes is not None
        self._truth, self._areas = source.boxes, source.areas
        self._class_of_label = {int(label): index for index, label in enumerate(class_labels)}
        self.seen = np.zeros(len(source), bool)
        self._found: list[dict[str, Any]] = []

    def add(self, indices: Sequence[int], detections: Detections) -> None:
        """Add a batch of detections, which must be on the CPU. A repeated image counts only once."""
        for index, boxes, scores, labels in zip(indices, *detections[:3], strict=True):
            if self.seen[index]:
                continue
            self.seen[index] = True
            # Rounded, so that float32 error cannot push an IoU over a threshold.
            pixels = (boxes.double().numpy() * self._truth.extents[index]).round(3)
            for box, score, label in zip(pixels, scores.tolist(), labels.tolist(), strict=True):
                if label in self._class_of_label:  # A class with no object in the set has no AP.
                    self._found.append(_entry(index, self._class_of_label[label], box) | {"score": score})

    def evaluate(self) -> dict[str, float]:
        """Return the figures by name. One for which the images hold no object is left out."""
        objects = [
            _entry(index, int(class_index), box) | {"area": area, "iscrowd": int(crowd)}
            for index in np.flatnonzero(self.seen).tolist()
            for box, class_index, crowd, area in zip(
                *self._truth.objects(index), self._areas[index], strict=True
            )
        ]
        if not objects:
            return {}
        with contextlib.redirect_stdout(io.StringIO()):
            self._evaluation = COCOeval(self._indexed(objects), self._indexed(self._found), "bbox")
            self._evaluation.evaluate()
            self._evaluation.accumulate()
            self._evaluation.summarize()
        found = self._evaluation.stats
        return {name: float(found[position]) for name, position in FIGURES.items() if found[position] >= 0}

    def rows(self) -> list[Row]:
        """Return the AP of each class that has an object. Call `evaluate` first."""
        by_class = np.moveaxis(self._evaluation.eval["precision"][:, :, :, 0, -1], 2, 0)
        return [
            {"class": name, "ap": float(each.mean()), "ap50": float(each[0].mean())}
            for name, each in zip(self._truth.classes, by_class, strict=True)
            if each.min() >= 0
        ]

    def without(self, images: set[int]) -> float | None:
        """Return the AP of the other images, or None if they hold no object. Call `evaluate` first."""
        part, settings = copy.copy(self._evaluation), copy.copy(self._evaluation.params)
        part.evalImgs = [each if each and each["image_id"] not in images else None for each in part.evalImgs]
        settings.areaRng, settings.maxDets = settings.areaRng[:1], settings.maxDets[-1:]
        with contextlib.redirect_stdout(io.StringIO()):
            part.accumulate(settings)
        defined = part.eval["precision"][part.eval["precision"] >= 0]
        return float(defined.mean()) if defined.size else None

    def _indexed(self, entries: list[dict[str, Any]]) -> COCO:
        made = COCO()
        made.dataset = {
            "images": [{"id": index} for index in np.flatnonzero(self.seen).tolist()],
            "categories": [{"id": index} for index in range(len(self._truth.classes))],
            # From 1, because pycocotools takes a match with id 0 for no match.
            "annotations": [each | {"id": number} for number, each in enumerate(entries, 1)],
        }
        made.createIndex()
        return made


def _entry(image: int, class_index: int, box: np.ndarray) -> dict[str, Any]:
    left, top, right, bottom = box.tolist()
    width, height = right - left, bottom - top
    bbox = [left, top, width, height]
    return {"image_id": image, "category_id": class_index, "bbox": bbox, "area": width * height, "iscrowd": 0}

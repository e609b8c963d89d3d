"""A batch's targets: the dataset's own labels if they suit the network's task, or else placeholders."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from runner.data.feed import FeedRequest
from runner.data.loaders.folder_classes import match_folders
from runner.data.loaders.synthetic import synthetic_target
from runner.data.order import Draw
from runner.data.sources.class_names import ClassMatch, match_categories, match_classes, match_numbers
from runner.data.sources.coco import CocoSource
from runner.data.sources.files import FileSource
from runner.data.sources.source import Source
from runner.errors import InputError
from runner.inputs import Target, Truth
from runner.inputs.batches import first_targets


class Targets:
    """Builds each batch's training targets, and checks that the labels fit the network's classes."""

    def __init__(self, source: Source, request: FeedRequest) -> None:
        task = request.task
        self._source = source
        self._classes = task.classes if task.kind == "classification" and source.labelled else 0
        self._boxes = source.boxes if task.kind == "detection" else None
        self._placeholder: Target | None = None
        self.match = ClassMatch(None)
        if self._boxes is not None:
            if isinstance(source, CocoSource):
                self.match = match_categories(
                    self._boxes.classes, list(source.categories.values()), source.spelt_categories, task
                )
            else:
                self.match = (match_numbers if self._boxes.numbered else match_classes)(
                    self._boxes.classes, task
                )
            if self.match.labels is None:
                self._boxes = None
            else:
                _require_whole_image(request)
        if self._classes and isinstance(source, FileSource):
            if source.folders:
                self.match = match_folders(source.folders, task)
            for index in (int(source.labels.argmax()), int(source.labels.argmin())):
                self.check(index, int(source.labels[index]))
        self.note = self.match.note
        self.labelled = bool(self._classes) or self._boxes is not None
        if not self.labelled:
            self._placeholder = _placeholder(request)
            reason = self.note or "the set has no labels for this model's task"
            self.note = f"{'random targets' if request.training else 'no accuracy'}: {reason}"

    def check(self, index: int, label: int) -> None:
        label = label if self.match.labels is None or not self._classes else self.match.labels[label]
        if self._classes and not 0 <= label < self._classes:
            raise InputError(
                f"{self._source.name(index)} has label {label}, but the model has {self._classes} classes, "
                f"0 to {self._classes - 1}. Number the labels from 0, or use a model with more classes."
            )

    def arrays(self, draws: Sequence[Draw], labels: np.ndarray) -> dict[str, np.ndarray]:
        """Return the target arrays to copy to the device. `labels` holds these records' stored labels."""
        matched = self.match.labels
        if matched is None:
            return {"labels": labels} if self.labelled else {}
        if self._boxes is None:
            return {"labels": matched[labels]}
        boxes = np.zeros((len(draws), self._boxes.max_objects, 4), np.float32)
        classes = np.full(boxes.shape[:2], -1, np.int64)
        for row, draw in enumerate(draws):
            found, class_indices = self._boxes.training_boxes(draw.record, draw.mirror)
            boxes[row, : len(found)], classes[row, : len(found)] = found, matched[class_indices]
        return {"boxes": boxes, "labels": classes}

    def target(self, on_device: Mapping[str, Tensor], draws: Sequence[Draw]) -> Target:
        """Build the target from the device's copy of `arrays`. The target shares no memory with that copy."""
        if not self.labelled:
            return first_targets(self._placeholder, len(draws))
        if self._boxes is None:
            return on_device["labels"].clone()
        counts = tuple(self._boxes.training_box_count(draw.record) for draw in draws)
        return Truth(on_device["boxes"].clone(), on_device["labels"].clone(), counts)


def _placeholder(request: FeedRequest) -> Target:
    images, device = request.batch_size, request.device
    if request.task.kind == "detection" and not request.training:
        return Truth(torch.zeros(images, 1, 4, device=device), torch.full((images, 1), -1, device=device))
    return synthetic_target(request)


def _require_whole_image(request: FeedRequest) -> None:
    preprocess = request.preprocess
    if preprocess.fit != "warp" or tuple(preprocess.resize_to) != tuple(preprocess.size[1:]):
        raise InputError(
            "This detector crops its input, and the dataset gives boxes only for whole images. "
            "Have its preprocessing warp to the input size, or pass dataset=synthetic."
        )

"""A batch's targets: the dataset's own where they suit the network's task, else stand-ins."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from runner.data.feed import Request
from runner.data.files import FileSource
from runner.data.order import Draw
from runner.data.source import Source
from runner.data.synthetic import first_targets, random_target
from runner.data.voc import VocSource
from runner.data.voc_classes import match_classes
from runner.errors import InputError
from runner.inputs import Target, Truth, counted


class Targets:
    def __init__(self, source: Source, request: Request) -> None:
        task = request.task
        self._source = source
        self._classes = task.classes if task.kind == "classification" and source.labelled else 0
        self._voc: VocSource | None = None
        self._stand_in: Target | None = None
        self.class_labels: np.ndarray | None = None
        """With real boxes: the network's label for each of the dataset's classes."""
        self.remark = ""
        if task.kind == "detection" and isinstance(source, VocSource):
            self.class_labels, self.remark = match_classes(source.classes, task)
            if self.class_labels is not None:
                _require_whole_image(request)
                self._voc = source
        if self._classes and isinstance(source, FileSource):
            for index in (int(source.labels.argmax()), int(source.labels.argmin())):
                self.check(index, int(source.labels[index]))
        self.labelled = bool(self._classes) or self._voc is not None
        if not self.labelled:
            self._stand_in = _stand_in(request)
            reason = self.remark or "the set has no labels for this model's task"
            self.remark = f"{'random targets' if request.training else 'no accuracy'}: {reason}"

    def check(self, index: int, label: int) -> None:
        if self._classes and not 0 <= label < self._classes:
            raise InputError(
                f"{self._source.name(index)} has label {label}, but the model has {self._classes} classes, "
                f"0 to {self._classes - 1}. Number the labels from 0, or use a model with more classes."
            )

    def arrays(self, draws: Sequence[Draw], labels: np.ndarray) -> dict[str, np.ndarray]:
        """What must go to the device for these records, whose own labels are `labels`."""
        if self._voc is None or self.class_labels is None:
            return {"labels": labels} if self.labelled else {}
        boxes = np.zeros((len(draws), self._voc.most_objects, 4), np.float32)
        classes = np.full(boxes.shape[:2], -1, np.int64)
        for row, draw in enumerate(draws):
            found, kinds = self._voc.truth(draw.record, draw.mirror)
            boxes[row, : len(found)], classes[row, : len(found)] = found, self.class_labels[kinds]
        return {"boxes": boxes, "labels": classes}

    def target(self, arrived: Mapping[str, Tensor], draws: Sequence[Draw]) -> Target:
        """From `arrays` on the device to a target that shares no memory with them."""
        if self._stand_in is not None:
            return first_targets(self._stand_in, len(draws))
        if self._voc is None:
            return arrived["labels"].clone()
        counts = tuple(self._voc.truth_count(draw.record) for draw in draws)
        return counted(arrived["boxes"].clone(), arrived["labels"].clone(), counts)


def _stand_in(request: Request) -> Target:
    images, device = request.batch_size, request.device
    if request.task.kind == "detection" and not request.training:
        return Truth(torch.zeros(images, 1, 4, device=device), torch.full((images, 1), -1, device=device))
    return random_target(request.task, images, torch.Generator().manual_seed(request.seed), device)


def _require_whole_image(request: Request) -> None:
    preprocess = request.preprocess
    if preprocess.fit != "warp" or tuple(preprocess.resize_to) != tuple(preprocess.size[1:]):
        raise InputError(
            "This detector crops its input, and dataset=voc gives boxes only for whole images. "
            "Have its preprocessing warp to the input size, or pass dataset=synthetic."
        )

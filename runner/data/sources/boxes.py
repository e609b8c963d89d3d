"""The annotated objects of a detection dataset, whichever format they were read from."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from runner.data.sources.class_names import canonical

MIN_SIDE = 1e-6
"""The smallest side of a box to train on, as a fraction of the image. Less could round to 0 in float32."""

Box = tuple[float, float, float, float]


class AnnotatedObject(NamedTuple):
    name: str
    box: Box
    """The left, top, right and bottom edges in pixels, from 0."""
    difficult: bool


class Annotation(NamedTuple):
    """An image's objects, and the size of the frame that their boxes are given in."""

    width: float
    height: float
    objects: list[AnnotatedObject]


class Objects(NamedTuple):
    """Annotated objects, with one row for each in every array."""

    boxes: np.ndarray
    """(N, 4) edges in pixels."""
    class_indices: np.ndarray
    """Indices into `Boxes.classes`."""
    difficult: np.ndarray


class Boxes:
    """The objects of every image in a split, in a few arrays."""

    def __init__(self, annotations: Iterable[Annotation], numbered: bool = False) -> None:
        self.numbered = numbered
        """Whether the classes' names are numbers from 1, as in SSD's databases, where 0 is the background."""
        numbers, sizes = array("d"), array("d")
        self._starts = array("Q", [0])
        seen: dict[str, tuple[int, str]] = {}
        self.max_objects = 1
        """An upper bound on the number of boxes that `training_boxes` returns for one image."""
        for width, height, objects in annotations:
            for found in objects:
                class_index, _ = seen.setdefault(canonical(found.name), (len(seen), found.name))
                numbers.extend((*found.box, class_index, found.difficult))
            sizes.extend((width, height, width, height))
            self._starts.append(self._starts[-1] + len(objects))
            self.max_objects = max(self.max_objects, sum(not found.difficult for found in objects))
        ranked = [seen[name] for name in sorted(seen, key=int if numbered else str)]
        self.classes = tuple(name for _, name in ranked)
        table = np.asarray(numbers).reshape(-1, 6)
        ranks = np.argsort(np.array([class_index for class_index, _ in ranked], np.int64))
        self._objects = Objects(table[:, :4], ranks[table[:, 4].astype(np.int64)], table[:, 5] > 0)
        self.extents = np.asarray(sizes).reshape(-1, 4)
        """Each image's (width, height, width, height). Multiply a box by it to turn fractions into pixels."""
        extents = np.repeat(self.extents, np.diff(self._starts.tolist()), axis=0)
        inside = (self._objects.boxes / extents).clip(0, 1)
        self._trained_on = ~self._objects.difficult & (inside[:, 2:] - inside[:, :2] > MIN_SIDE).all(axis=1)

    def _span(self, index: int) -> slice:
        """Return the image's rows in the arrays of all objects."""
        return slice(self._starts[index], self._starts[index + 1])

    def objects(self, index: int) -> Objects:
        span = self._span(index)
        return Objects(*(column[span] for column in self._objects))

    def training_boxes(self, index: int, mirror: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return the image's boxes, as fractions of its size, and their class indices.

        Objects that are marked difficult or lie outside the image are left out.
        """
        boxes, class_indices, _ = self.objects(index)
        boxes = (boxes / self.extents[index]).clip(0, 1)
        if mirror:
            boxes[:, [0, 2]] = 1 - boxes[:, [2, 0]]
        kept = self._trained_on[self._span(index)]
        return boxes[kept], class_indices[kept]

    def training_box_count(self, index: int) -> int:
        return int(np.count_nonzero(self._trained_on[self._span(index)]))

    def __len__(self) -> int:
        return len(self.extents)

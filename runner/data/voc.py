"""`dataset=voc`: the images and boxes of a VOCdevkit folder."""

from array import array
from pathlib import Path
from typing import NamedTuple

import numpy as np

from runner.data import splits
from runner.data.files import FileSource
from runner.data.lists import lines
from runner.data.voc_annotation import read_annotation
from runner.data.voc_classes import canonical
from runner.errors import InputError

_SUFFIXES = (".jpg", ".jpeg", ".png", ".JPG", ".JPEG", ".PNG")

THINNEST = 1e-6
"""As a fraction of the image. A thinner box could become empty in float32."""


class Objects(NamedTuple):
    boxes: np.ndarray
    """(N, 4) edges in pixels."""
    kinds: np.ndarray
    """Positions in the source's `classes`."""
    difficult: np.ndarray


def open_voc(path: Path, split: str, training: bool) -> "VocSource":
    year = _year(path)
    present = {file.stem: file for file in (year / "ImageSets" / "Main").glob("[!.]*.txt")}
    if not present:
        raise InputError(f"{year} has no split: add a list of image names, such as ImageSets/Main/val.txt.")
    offered = set(present)
    if split == "auto" and "test" in present and not _annotated(year, present["test"]) and len(present) > 1:
        offered.remove("test")  # VOC 2012 publishes none of its test annotations.
    if split == "auto" and {"trainval", "test"} <= offered:
        name = "trainval" if training else "test"
        words = f"split {name}"
    elif split == "auto" and {"trainval", "test"} & offered and not {"train", "val"} & offered:
        name = "test" if "test" in offered else "trainval"
        words = f"split {name}, {splits.BOTH}"
    else:
        name, words = splits.choose(split, training, offered, year / "ImageSets" / "Main")
    ids = _ids(present[name])
    if not ids:
        raise InputError(f"{present[name]} names no images. Choose another with dataset.split.")
    return VocSource(year, ids, words)


def _year(path: Path) -> Path:
    for pattern in ("Annotations", "*/Annotations", "VOCdevkit/*/Annotations"):
        years = sorted(folder.parent for folder in path.glob(pattern))
        if len(years) > 1:
            raise InputError(
                f"{path} holds {' and '.join(year.name for year in years)}. "
                f"Choose one, as in dataset.path={years[0]}."
            )
        if years:
            return years[0]
    raise InputError(f"{path} has no Annotations folder. Give VOCdevkit, or a year's folder such as VOC2007.")


def _ids(listing: Path) -> list[str]:
    ids: dict[str, None] = {}
    for number, name in lines(listing):
        if name in ids:
            raise InputError(f"{listing}, line {number}: {name!r} is listed twice. Remove one.")
        ids[name] = None
    return list(ids)


def _annotated(year: Path, listing: Path) -> bool:
    return any((year / "Annotations" / f"{name}.xml").is_file() for name in _ids(listing)[:1])


def _image(year: Path, name: str) -> str:
    for suffix in _SUFFIXES:
        if (year / "JPEGImages" / f"{name}{suffix}").is_file():
            return f"{name}{suffix}"
    raise InputError(
        f"The split names {name!r}, but there is no {year / 'JPEGImages' / name}.jpg. "
        "Restore it, or take it out of the split, which must have one image name on each line."
    )


class VocSource(FileSource):
    def __init__(self, year: Path, ids: list[str], words: str) -> None:
        super().__init__(year / "JPEGImages", ((_image(year, name), 0) for name in ids), labelled=False)
        self.description = f"VOC {year} ({words})"
        numbers, sizes = array("d"), array("d")
        self._starts = array("Q", [0])
        seen: dict[str, tuple[int, str]] = {}
        self.most_objects = 1
        """The most that `truth` gives for one image."""
        for name, image in zip(ids, self.files(), strict=True):
            width, height, objects = read_annotation(year / "Annotations" / f"{name}.xml", image)
            for found in objects:
                kind, _ = seen.setdefault(canonical(found.name), (len(seen), found.name))
                numbers.extend((*found.box, kind, found.difficult))
            sizes.extend((width, height, width, height))
            self._starts.append(self._starts[-1] + len(objects))
            self.most_objects = max(self.most_objects, sum(not found.difficult for found in objects))
        ranked = [seen[name] for name in sorted(seen)]
        self.classes = tuple(name for _, name in ranked)
        table = np.asarray(numbers).reshape(-1, 6)
        ranks = np.argsort(np.array([kind for kind, _ in ranked], np.int64))
        self._objects = Objects(table[:, :4], ranks[table[:, 4].astype(np.int64)], table[:, 5] > 0)
        self.extents = np.asarray(sizes).reshape(-1, 4)
        """Each image's width, height, width and height: what turns fractions into pixels."""
        extents = np.repeat(self.extents, np.diff(self._starts.tolist()), axis=0)
        inside = (self._objects.boxes / extents).clip(0, 1)
        self._trained_on = ~self._objects.difficult & (inside[:, 2:] - inside[:, :2] > THINNEST).all(axis=1)

    def _span(self, index: int) -> slice:
        """The image's rows among all objects."""
        return slice(self._starts[index], self._starts[index + 1])

    def objects(self, index: int) -> Objects:
        span = self._span(index)
        return Objects(*(column[span] for column in self._objects))

    def truth(self, index: int, mirror: bool) -> tuple[np.ndarray, np.ndarray]:
        """Boxes as fractions and their kinds, without difficult objects or any outside the image."""
        boxes, kinds, _ = self.objects(index)
        boxes = (boxes / self.extents[index]).clip(0, 1)
        if mirror:
            boxes[:, [0, 2]] = 1 - boxes[:, [2, 0]]
        kept = self._trained_on[self._span(index)]
        return boxes[kept], kinds[kept]

    def truth_count(self, index: int) -> int:
        return int(np.count_nonzero(self._trained_on[self._span(index)]))

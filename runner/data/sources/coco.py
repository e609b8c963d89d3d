"""`dataset=coco`: images whose boxes are in one JSON file."""

import string
from collections import defaultdict
from pathlib import Path

from runner.data.sources import coco_annotations, splits
from runner.data.sources.annotated_files import AnnotatedFiles
from runner.data.sources.boxes import AnnotatedObject, Annotation, Boxes
from runner.data.sources.class_names import canonical
from runner.data.sources.coco_annotations import CocoFile, CocoObject, Id
from runner.errors import InputError
from runner.spec.dataset import CocoSpec

PATTERNS = (
    "annotations/instances_*.json",
    "*/_annotations.coco.json",
    "annotations/[!.]*.json",
    "[!.]*.json",
)
"""Where annotations are looked for, in order: as COCO and CVAT keep them, as Roboflow does, and others."""


def open_coco(spec: CocoSpec, training: bool) -> "CocoSource":
    if given := (spec.train_annotations if training else None) or spec.annotations:
        file, note = (
            given,
            given.name if spec.train_annotations else f"{given.name}, {splits.SINGLE_SET_NOTE}",
        )
    else:
        file, note = _find(spec.path, spec.split, training)
    content = coco_annotations.read(file)
    names = [each["file_name"].replace("\\", "/") for each in content["images"]]
    split = _split_name(file)
    places = (spec.path / split, spec.path / "images" / split, spec.path / "images", spec.path, file.parent)
    folder = next((place for place in places if (place / names[0]).is_file()), None)
    if folder is None:
        raise InputError(
            f"{file} names {names[0]}, which is not in {spec.path}. Set dataset.path to its folder."
        )
    return CocoSource(folder, names, content, f"COCO {folder} ({note})")


def _find(path: Path, split: str, training: bool) -> tuple[Path, str]:
    files = next((found for pattern in PATTERNS if (found := sorted(path.glob(pattern)))), None)
    if not files:
        raise InputError(f"{path} has no JSON file of annotations. Name it with dataset.annotations.")
    present = {_split_name(file): file for file in files}
    without_year = {name.rstrip(string.digits): file for name, file in present.items()}
    if split not in present and len(without_year) == len(present) and all(without_year):
        present = without_year
    name, note = splits.choose(split, training, present, path)
    return present[name], note


def _split_name(file: Path) -> str:
    return file.parent.name if file.name.startswith("_annotations") else file.stem.removeprefix("instances_")


class CocoSource(AnnotatedFiles):
    """A `Source` of COCO images. A crowd is held as a difficult object: it is not trained on."""

    def __init__(self, folder: Path, names: list[str], content: CocoFile, description: str) -> None:
        super().__init__(folder, names, description)
        if (missing := self.first_missing()) is not None:
            raise InputError(f"{self.name(missing)} is annotated but missing. Restore it, or take it out.")
        spelt = {each["id"]: each["name"] for each in sorted(content["categories"], key=lambda c: c["id"])}
        self.spelt_categories = list(spelt.values())
        self.categories = _distinct(spelt, {each["category_id"] for each in content["annotations"]})
        by_image: dict[Id, list[CocoObject]] = defaultdict(list)
        for each in content["annotations"]:
            by_image[each["image_id"]].append(each)
        self.areas = [[_area(each) for each in by_image[image["id"]]] for image in content["images"]]
        """Each object's area in pixels, which decides whether it counts as small, medium or large."""
        declared = (
            Annotation(
                each.get("width") or 0, each.get("height") or 0, list(map(self._object, by_image[each["id"]]))
            )
            for each in content["images"]
        )
        self.boxes = Boxes(map(self.fitted, declared, self.files()))

    def _object(self, found: CocoObject) -> AnnotatedObject:
        left, top, width, height = found["bbox"]
        box = (left, top, left + width, top + height)
        return AnnotatedObject(self.categories[found["category_id"]], box, bool(found.get("iscrowd")))


def _area(found: CocoObject) -> float:
    return found.get("area") or found["bbox"][2] * found["bbox"][3]


def _distinct(names: dict[int, str], used: set[int]) -> dict[int, str]:
    """Add its id to a category that shares its name, unless it alone of them has objects.

    Roboflow names a root category, which has none, after the project, and so often after a class.
    """
    by_name: dict[str, set[int]] = defaultdict(set)
    for key, name in names.items():
        by_name[canonical(name)].add(key)
    return {
        key: name if {key} in (same := by_name[canonical(name)], same & used) else f"{name} ({key})"
        for key, name in names.items()
    }

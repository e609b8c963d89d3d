"""`dataset=voc`: the images and boxes of a VOCdevkit folder, or of XML files beside their images."""

from pathlib import Path

from runner.data.sources import splits
from runner.data.sources.annotated_files import AnnotatedFiles
from runner.data.sources.boxes import Boxes
from runner.data.sources.list_file import lines
from runner.data.sources.voc_annotation import read_annotation
from runner.errors import InputError

_SUFFIXES = (".jpg", ".jpeg", ".png", ".JPG", ".JPEG", ".PNG")


def open_voc(path: Path, split: str, training: bool) -> "VocSource":
    if not (year := _year_folder(path)):
        return _open_flat(path, split, training)
    present = {file.stem: file for file in (year / "ImageSets" / "Main").glob("[!.]*.txt")}
    if not present:
        raise InputError(f"{year} has no split: add a list of image names, such as ImageSets/Main/val.txt.")
    offered = set(present)
    if split == "auto" and "test" in present and not _annotated(year, present["test"]) and len(present) > 1:
        offered.remove("test")  # VOC 2012 publishes none of its test annotations.
    if split == "auto" and {"trainval", "test"} <= offered:
        name = "trainval" if training else "test"
        split_note = f"split {name}"
    elif split == "auto" and {"trainval", "test"} & offered and not {"train", "val"} & offered:
        name = "test" if "test" in offered else "trainval"
        split_note = f"split {name}, {splits.SINGLE_SET_NOTE}"
    else:
        name, split_note = splits.choose(split, training, offered, year / "ImageSets" / "Main")
    ids = _ids(present[name])
    if not ids:
        raise InputError(f"{present[name]} names no images. Choose another with dataset.split.")
    return VocSource(year / "JPEGImages", year / "Annotations", ids, f"VOC {year} ({split_note})")


def _open_flat(path: Path, split: str, training: bool) -> "VocSource":
    """Open XML files that lie beside their images, in `path` or in one subfolder for each split."""
    present = {file.parent.name for file in path.glob("[!._]*/[!.]*.xml")}
    if split == "auto" and any(path.glob("[!.]*.xml")):
        folder, split_note = path, splits.SINGLE_SET_NOTE
    elif present or split != "auto":
        name, split_note = splits.choose(split, training, present, path)
        folder = path / name
    else:
        raise InputError(
            f"{path} has no Annotations folder and no XML files. "
            "Give VOCdevkit, a year's folder such as VOC2007, or a folder of images with their XML files."
        )
    ids = sorted(file.stem for file in folder.glob("[!.]*.xml"))
    return VocSource(folder, folder, ids, f"VOC {folder} ({split_note})")


def _year_folder(path: Path) -> Path | None:
    for pattern in ("Annotations", "*/Annotations", "VOCdevkit/*/Annotations"):
        years = sorted(folder.parent for folder in path.glob(pattern))
        if len(years) > 1:
            raise InputError(
                f"{path} holds {' and '.join(year.name for year in years)}. "
                f"Choose one, as in dataset.path={years[0]}."
            )
        if years:
            return years[0]
    return None


def _ids(listing: Path) -> list[str]:
    ids: dict[str, None] = {}
    for number, name in lines(listing):
        if name in ids:
            raise InputError(f"{listing}, line {number}: {name!r} is listed twice. Remove one.")
        ids[name] = None
    return list(ids)


def _annotated(year: Path, listing: Path) -> bool:
    return any((year / "Annotations" / f"{name}.xml").is_file() for name in _ids(listing)[:1])


def _image(folder: Path, name: str) -> str:
    for suffix in _SUFFIXES:
        if (folder / f"{name}{suffix}").is_file():
            return f"{name}{suffix}"
    raise InputError(
        f"{name!r} is in the split, but there is no {folder / name}.jpg. "
        "Restore it, or take it out of the split. A split's list has one image name on each line."
    )


class VocSource(AnnotatedFiles):
    """A `Source` of PASCAL VOC images."""

    def __init__(self, images: Path, annotations: Path, ids: list[str], description: str) -> None:
        super().__init__(images, (_image(images, name) for name in ids), description)
        declared = (read_annotation(annotations / f"{name}.xml") for name in ids)
        self.boxes = Boxes(map(self.fitted, declared, self.files()))

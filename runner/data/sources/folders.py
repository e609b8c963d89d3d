"""`dataset=folder`: one folder of images for each class."""

import os
from collections.abc import Iterator
from pathlib import Path

from runner.data.sources import splits
from runner.data.sources.files import FileSource
from runner.data.sources.folder_layout import split_folders, subfolders, visible_entries
from runner.errors import InputError

SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".webp",
    ".ppm",
    ".pgm",
)
MAX_DEPTH = 16


def open_folder(path: Path, split: str, training: bool) -> FileSource:
    present = subfolders(path)
    named = split_folders(path)
    if split == "auto" and not named:
        return read_tree(path, splits.SINGLE_SET_NOTE)
    chosen, split_note = splits.choose(split, training, present, path)
    # Number the classes from the training split, so that labels do not shift if another split lacks a class.
    numbering = [name for name in named if name.lower() in splits.TRAINING] or [*named, chosen]
    classes = sorted({name for folder in numbering for name in subfolders(path / folder)})
    return read_tree(path / chosen, split_note, classes)


def read_tree(root: Path, split_note: str, classes: list[str] | None = None) -> FileSource:
    """List the images under `root`, labelled by class folder. With under two classes they are unlabelled."""
    present = subfolders(root)
    labels = {name: label for label, name in enumerate(classes or present)}
    unknown = [name for name in present if name not in labels]
    if len(labels) < 2 or not present or (unknown and len(present) == 1):
        source = FileSource(root, ((name, 0) for name in _images(root, "")), labelled=False)
        source.description = f"folder {root} ({split_note}; not sorted into class folders)"
    elif unknown:
        raise InputError(
            f"{root / unknown[0]} is a class that the training split lacks, so it has no label. "
            f"Add that folder to the training split, or pass dataset.path={root}."
        )
    else:
        entries = ((name, labels[folder]) for folder in present for name in _images(root, f"{folder}/"))
        source = FileSource(root, entries, labelled=True)
        source.description = f"folder {root} ({split_note}; {len(labels)} class folders"
        source.folders = tuple(labels)
        if loose := sum(_is_image(entry) for entry in visible_entries(root)):
            source.description += f"; {loose} images outside the class folders left out"
        source.description += ")"
    if not len(source):
        hint = "It is a database: pass dataset=lmdb." if any(root.glob("*.mdb")) else "Check the path."
        raise InputError(f"{root} holds no images ({', '.join(SUFFIXES)}). {hint}")
    return source


def _images(root: Path, prefix: str) -> Iterator[str]:
    if prefix.count("/") > MAX_DEPTH:
        raise InputError(f"{root / prefix} is over {MAX_DEPTH} folders deep. Remove any link that loops.")
    for entry in visible_entries(root / prefix):
        if entry.is_dir():
            yield from _images(root, f"{prefix}{entry.name}/")
        elif _is_image(entry):
            yield prefix + entry.name


def _is_image(entry: os.DirEntry[str]) -> bool:
    return entry.name.lower().endswith(SUFFIXES) and not entry.is_dir()

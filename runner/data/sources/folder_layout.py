"""List a dataset's splits and class folders. It needs no torch, so the parent process can too."""

import os
from pathlib import Path

from runner.data.sources import splits
from runner.errors import InputError


def split_folders(path: Path) -> list[str]:
    """Return the names of the subfolders that are splits, such as `train` and `val`.

    A `train` folder that holds only images and sits beside other class folders is a class, not a split.
    """
    present = subfolders(path)
    named = [name for name in present if name.lower() in splits.TRAINING + splits.TESTING]
    return named if named == present or any(subfolders(path / name) for name in named) else []


def subfolders(folder: Path) -> list[str]:
    return [entry.name for entry in visible_entries(folder) if entry.is_dir()]


def visible_entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            kept = [e for e in entries if not e.name.startswith(".") and e.name not in ("__MACOSX", "@eaDir")]
    except OSError as error:
        raise InputError(f"Cannot list {folder}: {error.strerror}. Check its permissions.") from error
    return sorted(kept, key=lambda entry: entry.name)

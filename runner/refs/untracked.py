"""Let a checkout find what git does not track: data, weights, and whatever lies beside the repository."""

import contextlib
import os
import shutil
from pathlib import Path

from runner.refs import git


def add(work_tree: Path, checkout: Path) -> None:
    for name in git.entries(work_tree, "ls-files", "-z", "--others", "--directory"):
        place = checkout / name
        if not place.parent.resolve().is_relative_to(checkout):  # The commit has a link on the way.
            continue
        if name.endswith(".py") and not place.parent.is_dir():  # It belongs to a later package.
            continue
        _add(work_tree / name, place)


def _add(source: Path, place: Path) -> None:
    """Python follows a link to find what lies beside a file, so code is copied. All else is linked."""
    if source.name in ("__pycache__", ".git") or source.suffix == ".pyc" or place.is_symlink():
        return
    with contextlib.suppress(PermissionError, FileNotFoundError, FileExistsError, NotADirectoryError):
        place.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and not source.is_symlink() and (place.is_dir() or _has_code(source)):
            for each in source.iterdir():
                _add(each, place / each.name)
        elif source.suffix == ".py" and source.is_file() and not place.exists():
            shutil.copy(source, place)
        else:
            place.symlink_to(source)


def _has_code(folder: Path) -> bool:
    with os.scandir(folder) as entries:
        return Path.cwd().is_relative_to(folder) or any(each.name.endswith(".py") for each in entries)


def link_surroundings(work_tree: Path, root: Path) -> None:
    """The checkout has the work tree's whole path below `root`, so that `../data` leads where it did."""
    for folder in work_tree.parents:
        with contextlib.suppress(PermissionError):
            for each in folder.iterdir():
                if not work_tree.is_relative_to(each):
                    (root / each.relative_to("/")).symlink_to(each)

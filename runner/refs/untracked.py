"""Let a checkout find what git does not track: data, weights, and whatever lies beside the repository.

Code and small files are copied. Python follows a link to find what lies beside a file, and a commit's
code may write to a cache. Large files and folders are linked.
"""

import contextlib
import itertools
import os
import re
import shutil
from collections import deque
from pathlib import Path

from runner.refs import git

LARGE_FILE_BYTES, LARGE_FOLDER_ENTRIES = 1_000_000, 200
MOST_ENTRIES, MOST_BYTES = 5000, 100_000_000
"""Once so much has been copied, the nearest first, the rest is linked unless it is code."""
ALWAYS_LINKED = ("pyvenv.cfg", "conda-meta", "mlflow.db")
"""What an environment has at its top, or Runner's own outputs."""


def add(work_tree: Path, checkout: Path) -> None:
    waiting: deque[tuple[Path, Path]] = deque()
    for name in git.entries(work_tree, "ls-files", "-z", "--others", "--directory"):
        place = checkout / name
        is_behind_link = not place.parent.resolve().is_relative_to(checkout)
        is_in_later_package = name.endswith(".py") and not place.parent.is_dir()
        if not (is_behind_link or is_in_later_package):
            waiting.append((work_tree / name, place))
    entries = copied_bytes = 0
    while waiting:
        source, place = waiting.popleft()
        if source.name in ("__pycache__", ".git") or source.suffix == ".pyc" or place.is_symlink():
            continue
        entries += 1
        has_room = entries < MOST_ENTRIES and copied_bytes < MOST_BYTES
        with contextlib.suppress(PermissionError, FileNotFoundError, FileExistsError, NotADirectoryError):
            place.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink():
                place.symlink_to(_target(source, work_tree, checkout))
            elif source.is_dir() and (place.is_dir() or _is_copied_folder(source, has_room)):
                place.mkdir(exist_ok=True)
                waiting.extend((each, place / each.name) for each in source.iterdir())
            elif source.is_file() and not place.exists() and _is_copied_file(source, has_room):
                shutil.copy2(source, place)
                copied_bytes += place.stat().st_size
            else:
                place.symlink_to(source)


def _target(link: Path, work_tree: Path, checkout: Path) -> Path:
    target = link.readlink()
    return checkout / target.relative_to(work_tree) if target.is_relative_to(work_tree) else target


def _is_copied_folder(folder: Path, has_room: bool) -> bool:
    if Path.cwd().is_relative_to(folder):
        return True
    if any((folder / name).exists() for name in ALWAYS_LINKED):
        return False
    with os.scandir(folder) as entries:
        names = [each.name for each in itertools.islice(entries, LARGE_FOLDER_ENTRIES + 1)]
    return (has_room and len(names) <= LARGE_FOLDER_ENTRIES) or any(name.endswith(".py") for name in names)


def _is_copied_file(file: Path, has_room: bool) -> bool:
    """A compiled library is linked, so that it can be seen to come from the work tree."""
    is_small = file.stat().st_size <= LARGE_FILE_BYTES and not re.search(r"\.so(\.|$)", file.name)
    return file.suffix == ".py" or (has_room and is_small)


def link_surroundings(work_tree: Path, root: Path) -> None:
    """The checkout has the work tree's whole path below `root`, so that `../data` leads where it did."""
    for folder in work_tree.parents:
        with contextlib.suppress(PermissionError):
            for each in folder.iterdir():
                if not work_tree.is_relative_to(each):
                    (root / each.relative_to("/")).symlink_to(each)

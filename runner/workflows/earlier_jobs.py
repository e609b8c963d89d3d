"""Keep an earlier sweep's jobs apart from those of a new one that is given the same folder."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from runner.errors import InputError
from runner.formats import counted
from runner.result import store


def move_aside(folder: Path, say: Callable[[str], object], sweep_id: str | None = None) -> None:
    """Move the jobs that a sweep or `tune` left in `folder` to `FOLDER-earlier-N`. Delete nothing.

    `sweep_id` is that sweep's id, if it is known. It finds the jobs even if the folder has been renamed.
    """
    folder, jobs = folder.resolve(), []
    for file in store.find(folder):
        with contextlib.suppress(InputError):
            sweep = store.load(file).sweep
            if (
                sweep
                and file.parent != folder
                and (sweep.id == sweep_id or Path(sweep.folder).resolve() == folder)
            ):
                jobs.append(file.parent)
    if not jobs:
        return
    names = (Path(f"{folder}-earlier-{number}") for number in itertools.count(1))
    target = next(name for name in names if not name.exists())
    try:
        for job in filter(Path.exists, jobs):
            (target / job.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(job, target / job.relative_to(folder))
    except OSError as error:
        raise InputError(
            f"{folder} holds an earlier sweep's jobs, which cannot be moved to {target}: {error.strerror}. "
            "Choose another folder."
        ) from None
    say(
        f"{os.path.relpath(folder)} held {counted(len(jobs), 'earlier job')}. "
        f"They are now in {os.path.relpath(target)}."
    )

"""Save a result and upload it. Runs, sweeps, cluster jobs, `ab` and `tune` all end here."""

import contextlib
import os
import shutil
from pathlib import Path

from runner.errors import InputError
from runner.reporting import charts
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.unsaved import Unsaved
from runner.result import Result, store
from runner.workflows.resuming import journal


def save_and_upload(
    result: Result, folder: Path, uploader: Uploader | None, resuming: bool = False, can_resume: bool = False
) -> None:
    """Write the result and its pictures, then upload them, so that a failed upload loses nothing.

    If the folder cannot be written, save to a temporary one, or else upload the figures without the files.
    `uploader.unsaved` then says so. Pass `resuming` if the result's MLflow run may exist already.
    With no uploader, the result is only saved. `can_resume` keeps its journal, whatever its status.
    """
    unsaved = uploader.unsaved if uploader else Unsaved()
    note_missing_files(result, unsaved)
    place: Path | None = folder
    try:
        _save(result, folder)
        if result.status != "interrupted" and not can_resume:
            (folder / journal.FILE).unlink(missing_ok=True)
    except OSError as error:
        place = _save_elsewhere(result, folder, error, unsaved)
    if uploader:
        uploader.upload(result, place, resuming)


def note_missing_files(result: Result, unsaved: Unsaved) -> None:
    """Count the files that the worker could not write among what is unsaved."""
    if any(warning.code == "not_saved" for warning in result.warnings):
        unsaved.lost(f"the files in the warning not_saved of {result.name}")


def is_saved(result: Result, folder: Path) -> bool:
    try:
        return store.load(folder / store.RESULT).id == result.id
    except InputError:
        return False


def _save(result: Result, folder: Path) -> None:
    store.save(result, folder)
    try:
        charts.draw(result, folder)
    except OSError:
        for name in charts.names(result.tables):
            (folder / name).unlink(missing_ok=True)  # It may be half written.
        raise


def _save_elsewhere(result: Result, folder: Path, error: OSError, unsaved: Unsaved) -> Path | None:
    """Save the result in a spare folder. Return the folder that holds the most of it, if any does."""
    root = (
        Path(result.sweep.folder) if result.sweep and folder.is_relative_to(result.sweep.folder) else folder
    )
    with contextlib.suppress(OSError):
        spare = unsaved.spare_folder(root) / os.path.relpath(folder, root)
        _save(result, spare)
        for name in result.artifacts:
            if (folder / name).is_file() and not (spare / name).exists():
                (spare / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, spare / name)
        unsaved.rescued(root, error)
        return spare
    if is_saved(result, folder):
        unsaved.lost(f"some files beside the {store.RESULT} of {result.name}", root, error)
        return folder
    unsaved.lost(f"the result of {result.name}", root, error)
    return None

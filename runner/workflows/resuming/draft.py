"""The result that stands in a run's folder while it goes on, so that a kill leaves what has been measured."""

import contextlib
import uuid
from dataclasses import replace
from pathlib import Path

from runner.errors import InputError
from runner.reporting.mlflow import receipts
from runner.result import Result, store


class Draft:
    """It is saved but not uploaded, unless `sync` finds it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._id = folder, uuid.uuid4().hex

    def save(self, result: Result) -> None:
        with contextlib.suppress(OSError):  # Saving the final result meets the same error, and reports it.
            store.save_alone(replace(result, id=self._id), self._folder)

    def replaced_by(self, final: Result) -> Result:
        is_uploaded = bool(receipts.uploads(self._folder, self._id))
        return replace(final, replaces=[*final.replaces, self._id]) if is_uploaded else final


def earlier_attempts(folder: Path) -> tuple[str, ...]:
    """Return the ids that a resumed command's result in this folder replaces."""
    try:
        stored = store.load(folder / store.RESULT)
    except InputError:
        return ()
    return *stored.replaces, stored.id

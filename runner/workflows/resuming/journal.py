"""The file in which an unfinished command keeps its finished measurements, one JSON line for each.

Only the code that wrote it reads it, since Runner's code is among the conditions for resuming.
"""

import contextlib
import json
import os
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from runner.result import store

FILE = "unfinished.jsonl"
Entry = TypeVar("Entry")
_UNREADABLE = (OSError, ValueError, TypeError, RecursionError)


class Heading(NamedTuple):
    """A journal's first line."""

    subject: list[Any]
    """What is being measured, in JSON's types."""
    conditions: dict[str, str]


def heading_of(file: Path) -> Heading | None:
    with contextlib.suppress(*_UNREADABLE), file.open("rb") as lines:
        return TypeAdapter(Heading).validate_json(lines.readline())
    return None


class Journal(Generic[Entry]):
    """`earlier` has the entries that the file held, if this command is resuming and has the same heading."""

    def __init__(self, file: Path, entry_type: type[Entry], heading: Heading, resuming: bool) -> None:
        self._file, self._adapter = file, TypeAdapter(entry_type)
        self.earlier: list[Entry] = []
        self._kept: list[str] | None = [f"{json.dumps(heading)}\n"]
        """The lines that the file is to begin with, until it has been written."""
        if resuming and heading_of(file) == heading:
            with contextlib.suppress(*_UNREADABLE):  # A kill may have cut the last line short.
                for line in file.read_bytes().splitlines()[1:]:
                    self.earlier.append(self._adapter.validate_python(json.loads(line)))
                    self._kept.append(f"{line.decode()}\n")

    def add(self, entry: Entry) -> None:
        line = f"{json.dumps(self._adapter.dump_python(entry, warnings=False))}\n"
        with contextlib.suppress(OSError):  # Saving the result meets the same error, and reports it.
            if self._kept:
                self._kept.append(line)
                store.write(self._file, "".join(self._kept))
                self._kept = None
                return
            with self._file.open("a", encoding="utf-8") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())

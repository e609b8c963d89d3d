"""Name a line of the user's code."""

import linecache
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner import masking
from runner.formats import short_path
from runner.result import Row
from runner.script_hooks.frames import Frame

LONGEST_CODE = 70


def row_of(frame: Frame) -> Row:
    code = masking.masked(" ".join(linecache.getline(frame.file, frame.line).split()))
    shown = code if len(code) <= LONGEST_CODE else f"{code[: LONGEST_CODE - 3]}..."
    return {
        "function": frame.function,
        "file": short_path(Path(frame.file)),
        "line": frame.line,
        "code": shown,
    }


def place_of(frame: Sequence[Any] | None) -> str | None:
    """Return `FILE:LINE`, for a frame that may have come as a list."""
    return f"{short_path(Path(frame[0]))}:{frame[2]}" if frame else None


def at(frame: Sequence[Any] | None) -> str:
    """Return the words to add to a sentence."""
    return f" at {place_of(frame)}" if frame else ""

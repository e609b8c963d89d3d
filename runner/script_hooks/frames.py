"""Tell the user's own code from libraries, in a stack of calls."""

import functools
import inspect
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

HOOKS = str(Path(__file__).parent)
_NOT_OWN = (HOOKS, sysconfig.get_path("stdlib"), "<")


class Frame(NamedTuple):
    """A line that is running."""

    file: str
    function: str
    line: int


def stack() -> tuple[Frame, ...]:
    """Return this thread's frames, the outermost first."""
    frames, frame = [], inspect.currentframe()
    while frame:
        frames.append(Frame(frame.f_code.co_filename, frame.f_code.co_name, frame.f_lineno))
        frame = frame.f_back
    return tuple(reversed(frames))


@functools.cache
def is_own(file: str) -> bool:
    is_library = any(part in file for part in ("/site-packages/", "/dist-packages/", "/torchinductor_"))
    return not (is_library or file.startswith(_NOT_OWN))


def own_frame(frames: Iterable[Frame]) -> Frame | None:
    """Return the innermost frame of the user's code."""
    return next((each for each in reversed(list(frames)) if is_own(each.file)), None)

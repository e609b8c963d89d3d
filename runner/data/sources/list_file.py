"""Read a text file of `file label` lines. It needs no torch, so the parent process can too."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from runner import text_files
from runner.errors import InputError

MAX_LINE = 8192
_LABEL = re.compile(r"[0-9]{1,9}")


def entries(listing: Path) -> Iterator[tuple[str, int]]:
    """Yield each line's file name and label. The label is the last word, so a name may contain spaces."""
    for number, line in lines(listing):
        *name, label = line.rsplit(None, 1)
        if not name or not _LABEL.fullmatch(label):
            raise InputError(
                f"{listing}, line {number}: {line[:80]!r} is not `file label`. "
                "Give a file name, a space or a tab, and a class number from 0."
            )
        yield name[0], int(label)


def lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the number and stripped text of each line that is neither blank nor a `# comment`."""
    with text_files.opened(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), start=1):
            if len(line) > MAX_LINE:
                raise InputError(f"{path}, line {number} is over {MAX_LINE} characters. Is it a list?")
            if "\0" in line:
                raise InputError(f"{path} is not UTF-8 text (line {number}). Save it as UTF-8.")
            if (text := line.strip()) and text.split(None, 1)[0] != "#":
                yield number, text

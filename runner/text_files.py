"""Read a user's text file."""

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from runner.errors import InputError

MIB = 2**20


@contextlib.contextmanager
def opened(path: Path, max_mib: float = math.inf, hint: str = "") -> Iterator[TextIO]:
    """Open UTF-8 text, with or without a BOM. Raise InputError if it is too large or cannot be read.

    `hint` is added to the errors that suggest the wrong kind of file.
    """
    try:
        if path.stat().st_size > max_mib * MIB:
            raise InputError(f"{path} is over the limit of {max_mib:,} MiB. {hint}".strip())
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8. {hint}".strip()) from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read(path: Path, max_mib: int, hint: str = "") -> str:
    with opened(path, max_mib, hint) as file:
        return file.read()

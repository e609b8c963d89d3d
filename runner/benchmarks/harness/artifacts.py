"""Write a benchmark's own files, so that a full disk loses the file and not the figures."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from runner.result import RunWarning, Section


@contextlib.contextmanager
def artifact(section: Section, folder: Path, name: str) -> Iterator[Path]:
    """Yield the path to write. Then list the file in the section, or warn that it could not be written."""
    try:
        yield folder / name
    except OSError as error:
        with contextlib.suppress(OSError):
            (folder / name).unlink()  # It may be half written.
        section.warnings.append(not_saved(name, error))
    else:
        section.artifacts.append(name)


def not_saved(name: str, error: OSError) -> RunWarning:
    message = f"{name} could not be written: {error.strerror or error}. The figures are not affected."
    return RunWarning("not_saved", message, "Free some space, and run it again if you need the file.")

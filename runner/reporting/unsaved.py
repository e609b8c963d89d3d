"""Keep track of the files that a command could not write, and of where they went instead."""

import shlex
import tempfile
from pathlib import Path

from runner.formats import first_few, short_path


class Unsaved:
    """What one command failed to save. Its `message` is None for as long as everything has been saved."""

    def __init__(self) -> None:
        self._errors: dict[Path, str] = {}
        self._spares: dict[Path, Path] = {}
        self._rescued: set[Path] = set()
        self._lost: list[str] = []

    def spare_folder(self, folder: Path) -> Path:
        """Return a temporary folder that stands in for the folder of a run or a sweep. It is not removed."""
        if folder not in self._spares:
            self._spares[folder] = Path(tempfile.mkdtemp(prefix="runner-unsaved-"))
        return self._spares[folder]

    def rescued(self, folder: Path, error: OSError) -> None:
        """Record that something meant for `folder` is in its spare folder."""
        self._errors.setdefault(folder, error.strerror or str(error))
        self._rescued.add(folder)

    def lost(self, what: str, folder: Path | None = None, error: OSError | None = None) -> None:
        """Record that something is saved nowhere."""
        if folder and error:
            self._errors.setdefault(folder, error.strerror or str(error))
        self._lost.append(what)

    def message(self) -> str | None:
        if not (self._errors or self._lost):
            return None
        parts = [f"Cannot write in {short_path(folder)}: {why}." for folder, why in self._errors.items()]
        if lost := list(dict.fromkeys(self._lost)):
            parts.append(f"Not saved: {first_few(lost, 5)}.")
        parts.append("Free some space, or choose another place with hydra.run.dir or hydra.sweep.dir.")
        for folder in sorted(self._rescued):
            copy = shlex.join(["cp", "-r", f"{self._spares[folder]}/.", short_path(folder)])
            parts.append(f"The results are saved in {self._spares[folder]} instead. To put them back: {copy}")
        return " ".join(parts)

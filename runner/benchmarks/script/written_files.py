"""Move what an isolated script wrote out of its overlays, and remove the rest."""

import contextlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path

from runner.benchmarks.script.isolation import LOWER_PATH, UPPER

FOLDER = "script_files"
ELSEWHERE = "_elsewhere"
"""In that folder: what was written outside the working directory, by its whole path."""
NOT_THE_SCRIPTS = ("__pycache__", "pymp-", "torchelastic_", "torchinductor_")


def collect(writes: Path, destination: Path | None) -> None:
    """Keep the files in `destination`, if there is one."""
    with contextlib.suppress(OSError):
        for file, meant_for in _written(writes) if destination else ():
            assert destination
            place = destination / _relative(meant_for)
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, place)
    for folder, names, _ in os.walk(writes):
        for name in names:  # The kernel makes a folder that not even its owner may enter.
            if not (path := Path(folder, name)).is_symlink():
                with contextlib.suppress(OSError):
                    path.chmod(stat.S_IRWXU)
    shutil.rmtree(writes, ignore_errors=True)


def _written(writes: Path) -> Iterator[tuple[Path, Path]]:
    """Yield each file, and the path that the script wrote it to. Python's and PyTorch's own are left out."""
    for overlay in writes.glob(f"*/{UPPER}"):
        lower = overlay.with_name(LOWER_PATH).readlink()
        for folder, _, names in os.walk(overlay):
            for file in (Path(folder, name) for name in names):
                meant_for = lower / file.relative_to(overlay)
                is_own = not any(part.startswith(NOT_THE_SCRIPTS) for part in meant_for.parts)
                if is_own and stat.S_ISREG(file.lstat().st_mode):
                    yield file, meant_for


def _relative(path: Path) -> Path:
    cwd = Path.cwd()
    return path.relative_to(cwd) if path.is_relative_to(cwd) else ELSEWHERE / path.relative_to("/")

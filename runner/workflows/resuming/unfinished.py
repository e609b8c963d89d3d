"""Find the folder of an unfinished `ab` or `tune`, to go on in."""

import contextlib
import glob
import os
from collections.abc import Callable
from pathlib import Path

from runner.errors import InputError
from runner.result import store
from runner.workflows.resuming import fingerprint, journal
from runner.workflows.resuming.journal import Heading


def find(heading: Heading, folder: Path, earlier: str | None, say: Callable[[str], object]) -> Path | None:
    """`folder` is the one that Hydra made for this command, and `earlier` a glob for earlier commands'."""
    files = map(Path, glob.glob(f"{earlier or glob.escape(str(folder))}/{journal.FILE}"))  # noqa: PTH207
    reason = ""
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        if not (stored := journal.heading_of(file)) or stored.subject != heading.subject:
            continue
        if stored == heading:
            if file.parent != folder:
                with contextlib.suppress(OSError):
                    folder.rmdir()
            say(f"Resuming {os.path.relpath(file.parent)}.")
            return file.parent
        changes = fingerprint.changed(stored.conditions, heading.conditions) or ["the input files"]
        reason = reason or f"Since {os.path.relpath(file.parent)}, {' and '.join(changes[:3])} changed."
    reason = reason or f"No unfinished `{heading.subject[0]}` has these settings."
    if not earlier and any((folder / name).exists() for name in (journal.FILE, store.RESULT)):
        raise InputError(f"{reason} To overwrite {os.path.relpath(folder)}, remove resume.")
    say(f"{reason} It starts anew.")
    return None

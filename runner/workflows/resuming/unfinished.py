"""Find the folder of an unfinished `ab` or `tune`, to go on in."""

import contextlib
import glob
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from runner.config.plan import Plan
from runner.errors import InputError
from runner.result import store
from runner.workflows.resuming import fingerprint, journal
from runner.workflows.resuming.journal import Heading


class Unfinished(NamedTuple):
    """A command's folder, and the heading of the journal there."""

    folder: Path
    heading: Heading
    is_resumed: bool


def choose(subject: list[Any], plan: Plan, say: Callable[[str], object]) -> Unfinished:
    """Return the earlier command to go on from, if `resume` asks for that, or else the plan's own folder."""
    folder, earlier = plan.jobs[0].folder, plan.earlier
    heading = Heading(subject, fingerprint.conditions(plan))
    if not any(job.spec.resume for job in plan.jobs):
        return Unfinished(folder, heading, False)
    files = map(Path, glob.glob(f"{earlier or glob.escape(str(folder))}/{journal.FILE}"))  # noqa: PTH207
    reason = ""
    for file in sorted(files, key=lambda file: -file.stat().st_mtime_ns):
        if not (stored := journal.heading_of(file)) or stored.subject != heading.subject:
            continue
        changes = fingerprint.changed_since(stored.conditions, heading.conditions, plan.jobs, [file])
        if not changes:
            if file.parent != folder:
                with contextlib.suppress(OSError):
                    folder.rmdir()
            say(f"Resuming {os.path.relpath(file.parent)}.")
            return Unfinished(file.parent, stored, True)
        reason = reason or f"Since {os.path.relpath(file.parent)}, {' and '.join(changes[:3])} changed."
    reason = reason or f"No unfinished `{heading.subject[0]}` has these settings."
    if not earlier and any((folder / name).exists() for name in (journal.FILE, store.RESULT)):
        raise InputError(f"{reason} To overwrite {os.path.relpath(folder)}, remove resume.")
    say(f"{reason} It starts anew.")
    return Unfinished(folder, heading, False)

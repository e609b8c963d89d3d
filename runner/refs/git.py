"""Call git, with no network, no hooks and no writes to the user's index."""

import os
import subprocess
from pathlib import Path

from runner.errors import InputError, shortened

REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)
"""git sets these for its hooks. They would turn a command in a checkout on the user's repository."""
SETTINGS = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "",  # A partial clone would fetch what it lacks.
    "GIT_LFS_SKIP_SMUDGE": "1",
    "LC_ALL": "C",
}


class GitFailed(InputError):
    """The message is git's own."""


def output(folder: Path, *arguments: str | Path) -> str:
    environ = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    options = ["-C", folder, "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"]
    try:
        done = subprocess.run(
            ["git", *map(str, [*options, *arguments])],
            env=environ | SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            start_new_session=True,  # Ctrl-C is for Runner to handle.
        )
    except FileNotFoundError:
        raise InputError("ref and bisect need git, which is not on the PATH. Install it.") from None
    if done.returncode:
        raise GitFailed(shortened(os.fsdecode(done.stderr).removeprefix("fatal: "), 300))
    return os.fsdecode(done.stdout).removesuffix("\n")


def entries(folder: Path, *arguments: str) -> list[str]:
    """Return the output of a command that is given `-z`."""
    return output(folder, *arguments).split("\0")[:-1]


def succeeds(folder: Path, *arguments: str) -> bool:
    try:
        output(folder, *arguments)
    except GitFailed:
        return False
    return True

"""Where the built-in config and the outputs are."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"
"""The built-in config folder. It is inside the package in a wheel, and beside the package in a checkout."""

PYTHON_VARIABLE = "RUNNER_PYTHON"
"""In a job's environment: the interpreter of its fork server, if that is not this process's."""
VERSION_VARIABLE = "RUNNER_VERSION"
"""Tells a worker in such an environment, which need not have Runner installed, which one it is running."""

OUTPUTS = Path("outputs")
"""Relative to the working directory."""


def import_path(environ: dict[str, str]) -> list[str]:
    """Return a worker's `sys.path`: its own PYTHONPATH, if it has one, and then this process's path."""
    own = environ.get("PYTHONPATH", "")
    added = own.split(os.pathsep) if own != os.environ.get("PYTHONPATH", "") else []
    return [*added, *sys.path, str(Path.cwd())]

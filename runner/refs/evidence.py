"""Find what a process in a checkout has loaded from the commit, and anything that it took from elsewhere.

This also runs in a script's own environment, so it needs only the standard library of Python 3.10.
"""

import filecmp
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from runner.refs.imports import Checkout, InstalledFile, installed_files, is_installed, is_library

COMPILED_SOURCES = (".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".pyx", ".pxd", ".rs", ".f90")
BUILD_EACH = "Build each commit in an environment of its own, and compare those with python=."


def gather(checkout: Checkout) -> dict[str, Any]:
    """Say how many modules came from the checkout, and what has been loaded that is not the commit's."""
    installed = installed_files(checkout)
    # A lazy module would load itself for `getattr`.
    modules = [each for each in list(sys.modules.values()) if isinstance(each, ModuleType)]
    named = [object.__getattribute__(each, "__dict__").get("__file__") for each in modules]
    files = [
        each for each in named if isinstance(each, str) and (each in installed or not is_installed(each))
    ]
    files = [each for each in files if Path(each).is_file()]
    problems = [_why_foreign(checkout, each, installed) for each in files if not is_library(each)]
    copies = [name for finder in sys.meta_path for name in getattr(finder, "replaced_copies", ())]
    return {
        "modules": sum(map(checkout.holds, files)),
        "problem": next(filter(None, problems), None) or _why_built_otherwise(checkout, installed),
        "installed_copies": sorted(set(copies)),
    }


def _why_foreign(checkout: Checkout, file: str, installed: dict[str, InstalledFile]) -> str | None:
    if file in installed:
        return f"{file} came from an installed copy of the project. {BUILD_EACH}"
    if checkout.place_of(file) != file:
        return f"{file} came from the work tree. Load it by a relative path, or with `import`."
    return None


def _why_built_otherwise(checkout: Checkout, installed: dict[str, InstalledFile]) -> str | None:
    """The process's memory map also has the libraries that `ctypes` or `torch.ops` has loaded."""
    mapped = {
        line.split(maxsplit=5)[-1] for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    }
    for library in filter(is_library, sorted(mapped)):
        is_in_work_tree = Path(library).is_relative_to(checkout.work_tree) and not checkout.holds(library)
        is_of_environment = is_installed(library) or Path(library).is_relative_to(Path(sys.prefix).resolve())
        if library in installed or (is_in_work_tree and not is_of_environment):
            source = _changed_source(checkout)
            built = f"{Path(library).name} was built from the work tree"
            return source and f"{built}, and the commit has another {source}. {BUILD_EACH}"
    return None


def _changed_source(checkout: Checkout) -> str | None:
    for folder, _, names in os.walk(checkout.folder):
        for file in (Path(folder, name) for name in names if name.endswith(COMPILED_SOURCES)):
            theirs = Path(checkout.work_tree, name := file.relative_to(checkout.folder))
            if not (theirs.is_file() and filecmp.cmp(file, theirs, shallow=False)):
                return str(name)
    return None

"""Have a process import the user's code from a checkout, and find any that it took from elsewhere.

This also runs in a script's own environment, so it needs only the standard library of Python 3.10.
"""

import filecmp
import importlib.util
import json
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, NamedTuple

VARIABLE = "RUNNER_CHECKOUT"
RUNNER = Path(__file__).resolve().parents[1]
COMPILED_SOURCES = (".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".pyx", ".pxd", ".rs", ".f90")
BUILD_EACH = "Build each commit in an environment of its own, and compare those with python=."


class Checkout(NamedTuple):
    """A commit's files. The work tree's whole path is repeated below `root`."""

    root: str
    work_tree: str
    ref: str
    commit: str
    packages: dict[str, str]
    """By name, the file of each of the project's top-level packages and modules."""

    def holds(self, path: str) -> bool:
        return Path(path).resolve().is_relative_to(self.root)

    def place_of(self, path: str) -> str:
        """Return where the commit has a path of the work tree. Any other path stays as it is."""
        real = Path(path).resolve()
        if not real.is_relative_to(self.work_tree) or _is_installed(str(real)):
            return path
        if real.is_relative_to(self.root) or real.is_relative_to(RUNNER):
            return path
        place = self.root + str(real)
        return path if Path(place).resolve() == real else place  # What is untracked is a link back.

    def is_installed_copy(self, name: str, file: str) -> bool:
        """Whether `pip install .` has put the project's own package there, as its modules' names show."""
        if name == "runner" or name not in self.packages or not _is_installed(file):
            return False
        if Path(file).name != "__init__.py":
            return Path(file).name == Path(self.packages[name]).name
        installed, own = (_module_names(Path(each).parent) for each in (file, self.packages[name]))
        return 2 * len(installed & own) >= min(len(installed), len(own))


def _is_installed(path: str) -> bool:
    return "/site-packages/" in f"{path}/" or "/dist-packages/" in f"{path}/"


def _module_names(package: Path) -> set[str]:
    return {each.stem for each in package.iterdir() if not each.name.startswith("__")}


def current() -> Checkout | None:
    return Checkout(*json.loads(text)) if (text := os.environ.get(VARIABLE)) else None


class CheckoutFinder:
    """Whatever leads an import to the work tree, such as an editable install, it ends in the checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._asking: set[str] = set()
        self.replaced_copies: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self._asking:
            return None
        self._asking.add(name)
        try:
            found = next(filter(None, (each.find_spec(name, path, target) for each in sys.meta_path)), None)
        finally:
            self._asking.discard(name)
        return found and self._redirected(name, found)

    def _redirected(self, name: str, found: ModuleSpec) -> ModuleSpec | None:
        checkout = self._checkout
        if not (found.has_location and found.origin):
            folders = list(found.submodule_search_locations or ())
            if (placed := list(map(checkout.place_of, folders))) != folders:
                found.submodule_search_locations = placed
            return found
        if checkout.is_installed_copy(name, found.origin):
            if found.submodule_search_locations and any(Path(found.origin).parent.rglob("*.so")):
                return found
            self.replaced_copies.append(name)
            return importlib.util.spec_from_file_location(name, checkout.packages[name])
        if _is_installed(found.origin) or (place := checkout.place_of(found.origin)) == found.origin:
            return found
        if Path(place).is_file():
            return importlib.util.spec_from_file_location(name, place)
        if name in checkout.packages:  # It has moved since, as into src/.
            return importlib.util.spec_from_file_location(name, checkout.packages[name])
        beside = Path(place).parents[1 if found.submodule_search_locations else 0]
        if not (other_form := PathFinder.find_spec(name, [str(beside)])):
            raise ModuleNotFoundError(f"No module named {name!r} in ref={checkout.ref}", name=name)
        return other_form


def redirect() -> None:
    """From now on, import the user's code from the current checkout, if there is one."""
    if checkout := current():
        sys.path[:] = [checkout.place_of(each) if Path(each).is_absolute() else each for each in sys.path]
        sys.path_importer_cache.clear()
        sys.meta_path.insert(0, CheckoutFinder(checkout))


def evidence(checkout: Checkout) -> dict[str, Any]:
    """Say how many modules came from the checkout, and what has been imported that is not the commit's."""
    modules, problem = 0, None
    for name, module in list(sys.modules.items()):
        # A lazy module would load itself for `getattr`.
        file = (
            object.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(module, type(sys))
            else None
        )
        if not isinstance(file, str) or (_is_installed(file) and name not in checkout.packages):
            continue
        if Path(file).is_file():
            modules += checkout.holds(file)
            problem = problem or _why_foreign(checkout, name, file)
    copies = [name for finder in sys.meta_path for name in getattr(finder, "replaced_copies", ())]
    return {"modules": modules, "problem": problem, "installed_copies": sorted(set(copies))}


def _why_foreign(checkout: Checkout, name: str, file: str) -> str | None:
    if checkout.is_installed_copy(name, file):
        return f"{name} came from its installed copy, {Path(file).parent}. {BUILD_EACH}"
    if checkout.place_of(file) != file:
        return f"{file} came from the work tree. Load it by a relative path, or with `import`."
    is_built_here = file.endswith(".so") and Path(file).resolve().is_relative_to(checkout.work_tree)
    if is_built_here and not checkout.holds(file) and (source := _changed_source(checkout)):
        return (
            f"{Path(file).name} was built in the work tree, and the commit has another {source}. {BUILD_EACH}"
        )
    return None


def _changed_source(checkout: Checkout) -> str | None:
    for folder, _, names in os.walk(top := checkout.root + checkout.work_tree):
        for file in (Path(folder, name) for name in names if name.endswith(COMPILED_SOURCES)):
            theirs = Path(checkout.work_tree, file.relative_to(top))
            if not (theirs.is_file() and filecmp.cmp(file, theirs, shallow=False)):
                return str(file.relative_to(top))
    return None

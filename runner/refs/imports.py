"""Have a process import the user's code from a checkout.

This also runs in a script's own environment, so it needs only the standard library of Python 3.10.
"""

import csv
import glob
import importlib.util
import json
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

VARIABLE = "RUNNER_CHECKOUT"
RUNNER = Path(__file__).resolve().parents[1]


class Checkout(NamedTuple):
    """A commit's files. The work tree's whole path is repeated below `root`."""

    root: str
    work_tree: str
    ref: str
    commit: str
    projects: dict[str, str]
    """The folder of each Python project in it, by its distribution's name."""

    @property
    def folder(self) -> Path:
        return Path(self.root + self.work_tree)

    def holds(self, path: str) -> bool:
        return Path(path).resolve().is_relative_to(self.root)

    def place_of(self, path: str) -> str:
        """Return where the commit has a path of the work tree. Any other path stays as it is."""
        real = Path(path).resolve()
        if not real.is_relative_to(self.work_tree) or is_installed(str(real)):
            return path
        if real.is_relative_to(self.root) or real.is_relative_to(RUNNER):
            return path
        place = self.root + str(real)
        return path if Path(place).resolve() == real else place  # What is untracked is a link back.


class InstalledFile(NamedTuple):
    """A file that pip has copied or built from the user's repository."""

    name: str
    """Its path below `site-packages`."""
    project: Path
    """Its project's folder in the checkout."""
    has_compiled_parts: bool


def distribution_key(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def installed_files(checkout: Checkout) -> dict[str, InstalledFile]:
    """Return them by their paths. Of an editable install, only what has been compiled is among them."""
    found = {}
    for info in (each for site in sys.path if is_installed(site) for each in Path(site).glob("*.dist-info")):
        file = info / "direct_url.json"
        origin = json.loads(file.read_bytes()) if file.is_file() else {}
        source = Path(unquote(origin.get("url", "").removeprefix("file://")))
        project = checkout.projects.get(distribution_key(info.name.partition("-")[0]))
        if not project and source.is_absolute() and source.resolve().is_relative_to(checkout.work_tree):
            project = checkout.root + (str(source.resolve()) if source.is_dir() else checkout.work_tree)
        if not (project and (info / "RECORD").is_file()):
            continue
        names = [row[0] for row in csv.reader((info / "RECORD").read_text("utf-8").splitlines()) if row]
        compiled = list(filter(is_library, names))
        for name in compiled if origin.get("dir_info", {}).get("editable") else names:
            if not (info.parent / name).is_relative_to(RUNNER):
                found[str(info.parent / name)] = InstalledFile(name, Path(project), bool(compiled))
    return found


def is_library(path: str) -> bool:
    return bool(re.search(r"\.so(\.[\d.]+)?$", path))


def is_installed(path: str) -> bool:
    return "/site-packages/" in f"{path}/" or "/dist-packages/" in f"{path}/"


def _source_of(installed: InstalledFile) -> Path | None:
    """Return the commit's file that would be installed under this name, if there is just one."""
    depth = len(Path(installed.name).parts)
    for homes in ("", "*/", "*/*/"):
        files = installed.project.glob(homes + glob.escape(installed.name))
        found = [each for each in files if not (each.parents[depth - 1] / "__init__.py").exists()]
        found = [each for each in found if "build" not in each.relative_to(installed.project).parts[:-depth]]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def current() -> Checkout | None:
    return Checkout(*json.loads(text)) if (text := os.environ.get(VARIABLE)) else None


class CheckoutFinder:
    """Whatever leads an import to the work tree, such as an editable install, it ends in the checkout."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._installed = installed_files(checkout)
        self.replaced_copies: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        found = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        return found and self._redirected(name, found)

    def _redirected(self, name: str, found: ModuleSpec) -> ModuleSpec | None:
        checkout = self._checkout
        if not (found.has_location and found.origin):
            folders = list(found.submodule_search_locations or ())
            if (placed := list(map(checkout.place_of, folders))) != folders:
                found.submodule_search_locations = placed
            return found
        if installed := self._installed.get(found.origin):
            if installed.has_compiled_parts or not (source := _source_of(installed)):
                return found
            self.replaced_copies.append(name)
            return importlib.util.spec_from_file_location(name, source)
        if is_installed(found.origin) or (place := checkout.place_of(found.origin)) == found.origin:
            return found
        if Path(place).is_file():
            return importlib.util.spec_from_file_location(name, place)
        # It may have moved since, as into src/, or have become a package.
        beside = Path(place).parents[1 if found.submodule_search_locations else 0]
        homes = [beside] if "." in name else [beside, checkout.folder, checkout.folder / "src"]
        if not (other_form := PathFinder.find_spec(name, list(map(str, homes)))):
            raise ModuleNotFoundError(f"No module named {name!r} in ref={checkout.ref}", name=name)
        return other_form


def redirect() -> None:
    """From now on, import the user's code from the current checkout, if there is one."""
    if checkout := current():
        sys.path[:] = [checkout.place_of(each) if Path(each).is_absolute() else each for each in sys.path]
        sys.path_importer_cache.clear()
        sys.meta_path.insert(0, CheckoutFinder(checkout))

"""Python imports this as the script starts. It installs Runner's hooks once the script has imported torch."""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

FOLDER = Path(__file__).parent


def install_hooks() -> None:
    """The script may have a module named `runner` too, so Runner's own has that name only meanwhile."""
    theirs = take_modules("runner")
    sys.modules["runner"] = package = ModuleType("runner")
    package.__path__ = [str(FOLDER.parents[1])]
    try:
        importlib.import_module("runner.script_hooks.install").install()
    finally:
        take_modules("runner")
        sys.modules.update(theirs)


def take_modules(package: str) -> "dict[str, ModuleType]":
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == package}


class _AfterTorch:
    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name != "torch":
            return None
        others = (each.find_spec(name, path) for each in sys.meta_path[sys.meta_path.index(self) + 1 :])
        spec: Any = next(filter(None, others), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_install(module: ModuleType) -> None:
                execute(module)
                install_hooks()

            spec.loader.exec_module = execute_and_install
        return spec


def _redirect_imports() -> None:
    """With `ref`, this must come before any of the script's imports."""
    spec: Any = importlib.util.spec_from_file_location("_runner_refs", FOLDER.parents[1] / "refs/imports.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.redirect()


def _import_the_users_own() -> None:
    sys.path[:] = [entry for entry in sys.path if entry != str(FOLDER)]
    if (spec := PathFinder.find_spec("sitecustomize")) and spec.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if __name__ == "sitecustomize":
    if "RUNNER_CHECKOUT" in os.environ:
        _redirect_imports()
    try:
        _import_the_users_own()
    finally:
        if "torch" in sys.modules:
            install_hooks()
        else:
            sys.meta_path.insert(0, _AfterTorch())

"""Find the source code of the user's model, and identify its version. Nothing here imports that code."""

import hashlib
import importlib.util
import os
import re
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from runner.refs import imports
from runner.runtime.hardware.host import git_state
from runner.spec.dataset import DatasetSpec
from runner.spec.model import IN_MEMORY_BUILDER, IN_MEMORY_FILE, ModelFileSpec, ModelSpec

CONFIG = "config.json"
"""What defines a transformers model in a folder."""
_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def packages(model: ModelSpec, dataset_target: str | None = None) -> list[str]:
    """Return the top-level packages, other than Runner and torch, whose code makes and trains the model."""
    library = model.kind if model.kind in ("torchvision", "timm") else "runner"
    optimizer = model.optimizer.name if re.search("[.:]", model.optimizer.name) else None
    extras = [re.split("[.:]", name)[0] for name in (model.loss, optimizer, dataset_target) if name]
    target = "runner" if model.builder == IN_MEMORY_BUILDER else getattr(model, "target", library)
    names = [re.split("[.:]", name)[0] for name in (target, model.builder)]
    names += [name for name in extras if name != "torch"]
    return [
        name for name in dict.fromkeys(names) if name.isidentifier() and name not in ("runner", "__main__")
    ]


def source_files(package: str, import_path: list[str]) -> list[Path]:
    """Return a package's Python files, and those of the modules beside it that it imports.

    For an installed package, return only its own files.
    """
    found = None if imports.current() else PathFinder.find_spec(package, import_path)
    places = _places(found or importlib.util.find_spec(package))  # An editable install has its own finder.
    files, seen = _python_files(places), {package, "runner"}
    beside = [str(place.parent) for place in places if not is_installed(place)]
    for file in files if beside else []:  # The list grows as imports are found.
        for name in sorted(_imported_names(file) - seen):
            seen.add(name)
            files += _python_files(_places(PathFinder.find_spec(name, beside)))
    return files


def digest(files: Iterable[Path]) -> str:
    """Hash the files' contents. Where they are makes no difference."""
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as opened:
            total.update(hashlib.file_digest(opened, "sha256").digest())
    return total.hexdigest()[:20]


def describe(model: ModelSpec, weight_files: Sequence[Path] = ()) -> dict[str, Any]:
    """Return the entries of `environment` that say which code has built the model in this process.

    `weight_files` are those that the model's own file refers to.
    """
    found: dict[str, Any] = {}
    if model.builder == IN_MEMORY_BUILDER:
        found["model_code"] = {
            "file": "a module in memory",
            "hash": digest([Path(os.environ[IN_MEMORY_FILE])]),
        }
    elif file := _defining_file(model):
        is_data = model.kind in ("caffe", "exported", "onnx") or file.name == CONFIG
        files = [file, *weight_files] if is_data else []
        files += [each for package in packages(model) for each in source_files(package, sys.path)]
        git = None if is_installed(file) else git_state(file.parent)
        found["model_code"] = {"file": str(file), "hash": digest(files or [file])} | (git or {})
    if entries := path_entries(os.environ.get("PYTHONPATH", "")):
        roots = _roots_of_imported_modules()
        found["python_path_used"] = [str(entry) for entry in entries if entry in roots]
    return found


def describe_dataset(dataset: DatasetSpec) -> dict[str, str]:
    """Return the entry of `environment` that identifies the code of `dataset=custom`."""
    if dataset.kind != "custom" or (package := re.split("[.:]", dataset.target)[0]) == "torch":
        return {}
    return {"dataset_code": digest(source_files(package, sys.path))}


def identity(model: ModelSpec) -> list[str]:
    """Return what identifies the code that has built the model, whether it is a library's or the user's."""
    library = model.kind if model.kind in ("torchvision", "timm", "transformers") else "runner"
    version = getattr(sys.modules.get(library), "__version__", "")
    return [
        describe(model).get("model_code", {}).get("hash", ""),
        version,
        repr(getattr(model, "args", None)),
        *([checkout.commit] if (checkout := imports.current()) else []),
    ]


def path_entries(python_path: str) -> list[Path]:
    return [Path(entry).resolve() for entry in python_path.split(os.pathsep) if entry]


def _defining_file(model: ModelSpec) -> Path | None:
    """Return None for Runner's own models and an installed library's, which their versions identify."""
    if model.kind == "caffe":
        return model.prototxt
    if isinstance(model, ModelFileSpec):
        return model.path
    if model.kind == "transformers" and (config := Path(model.name, CONFIG)).is_file():
        return config
    name = model.target if model.kind == "custom" else next(iter(packages(model)), "")
    name = model.builder if model.builder.startswith(f"{name}.") else name.replace(":", ".")
    while name and name not in sys.modules:
        name = name.rpartition(".")[0]
    if not (text := getattr(sys.modules.get(name), "__file__", None)) or not Path(text).is_file():
        return None
    file = Path(text).resolve()
    return None if name in ("torchvision", "timm") and is_installed(file) else file


def _roots_of_imported_modules() -> set[Path]:
    modules = [module for name, module in list(sys.modules.items()) if "." not in name]
    specs = [getattr(module, "__spec__", None) for module in modules]
    places = [each for spec in specs if spec for each in spec.submodule_search_locations or [spec.origin]]
    folders = {Path(place).parent for place in places if place}
    return {folder.resolve() for folder in folders if folder.is_absolute()}


def _places(found: ModuleSpec | None) -> list[Path]:
    places = (found.submodule_search_locations or [str(found.origin)]) if found else []
    return [Path(place).absolute() for place in places if Path(place).exists()]


def _python_files(places: list[Path]) -> list[Path]:
    found = (
        file for place in places for file in (sorted(place.rglob("*.py")) if place.is_dir() else [place])
    )
    return [file for file in found if file.is_file()]


def _imported_names(file: Path) -> set[str]:
    lists = (source or names for source, names in _IMPORT.findall(file.read_bytes()))
    return {name.decode() for names in lists for name in re.findall(rb"(?:^|,)\s*(\w+)", names)}


def is_installed(place: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(place.parts)

"""Copy the winner's exported or quantized model out of the cache, to beside its experiment file."""

import shutil
from pathlib import Path
from typing import Any

from runner.reporting.unsaved import Unsaved
from runner.result import Result
from runner.runtime import engine_cache

SUFFIXES = (".onnx", ".xml", ".bin", ".pt2", ".pt", "")
"""An experiment NAME.yaml may get a file NAME with any of these beside it, or a folder NAME."""


def hold(environment: dict[str, Any]) -> None:
    """Keep a trial's files in the cache, from which they are copied once the search has ended."""
    engine_cache.hold(map(Path, environment.get("engine_files", [])))


def is_folder(winner: Result) -> bool:
    """Whether the winner is a language model in another engine, which loads a whole folder."""
    return winner.config["benchmark"]["kind"] == "generate" and "engine" in winner.environment


def copy_beside(experiment: Path, winner: Result, unsaved: Unsaved, replace: bool) -> list[Path]:
    """Return the copies, the model itself first. There are none if the winner is PyTorch's own module."""
    if not (files := list(map(Path, winner.environment.get("engine_files", [])))):
        return []
    if is_folder(winner):
        folder = experiment.with_suffix("")
        try:
            if replace and folder.exists():
                shutil.rmtree(folder)
            shutil.copytree(files[0].parent, folder)
        except OSError as error:
            unsaved.lost(folder.name, folder.parent, error)
            return []
        return [folder]
    copies = []
    for file in files:
        # OpenVINO finds its weights by the model's name. An ONNX file has their path written in it.
        renamed = file is files[0] or files[0].suffix == ".xml"
        suffix = (
            ".onnx" if file is files[0] and winner.environment.get("engine") == "onnxruntime" else file.suffix
        )
        copy = (
            experiment.with_suffix(suffix)
            if renamed
            else experiment.parent / file.relative_to(files[0].parent)
        )
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            with file.open("rb") as source, copy.open("wb" if replace else "xb") as destination:
                shutil.copyfileobj(source, destination)
        except OSError as error:
            unsaved.lost(copy.name, copy.parent, error)
            return []
        copies.append(copy)
    return copies

"""Apply `model.class_names`: the names of a network's classes, in the order of its labels."""

from dataclasses import replace
from pathlib import Path

from runner import text_files
from runner.errors import InputError
from runner.inputs import Task

MAX_MIB = 16


def named(task: Task, given: tuple[str, ...] | Path) -> Task:
    names = _read(given) if isinstance(given, Path) else given
    if task.kind == "other":
        raise InputError("model.class_names: this model is neither a classifier nor a detector. Remove it.")
    has_background = len(names) == task.classes + 1 and names[0].strip("_").casefold() == "background"
    if task.kind == "detection" and has_background:
        names = names[1:]
    if len(names) != task.classes:
        raise InputError(
            f"model.class_names has {len(names)} names, but the model has {task.classes} classes. "
            "Give one name for each, in the order of the model's labels."
        )
    return replace(task, names=names)


def _read(path: Path) -> tuple[str, ...]:
    text = text_files.read(path, MAX_MIB, "model.class_names takes one name on each line.")
    return tuple(filter(None, map(str.strip, text.splitlines())))

"""Match the labels of texts to a classifier's classes."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from runner.data.sources.class_names import canonical, labels_by_name
from runner.data.sources.text_tables import TextRow
from runner.errors import InputError
from runner.formats import first_few, printable
from runner.inputs import Task
from runner.inputs.signature import IGNORED_LABEL

NUMBER = re.compile(r"(?:LABEL_)?([+-]?[0-9]{1,9})(?:[.,]0*)?", re.IGNORECASE)
UNKNOWN = (-1, IGNORED_LABEL)
"""What published test sets have in place of a label."""


def matched(path: Path, rows: Sequence[TextRow], task: Task) -> tuple[np.ndarray, str] | None:
    """Return each row's class, and how the labels were read. None if no row has a label."""
    given = sorted({row.label for row in rows} - {""})
    numbers = {name: int(found[1]) for name in given if (found := NUMBER.fullmatch(name))}
    names = task.names or ()
    own = {int(found[1]): at for at, name in enumerate(names) if (found := NUMBER.fullmatch(name))}
    if len(numbers) == len(given) and own and len(own) == len(names):  # Its classes are named 1 to 5, say.
        classes, how = {name: own.get(value, task.classes) for name, value in numbers.items()}, "by name"
    elif len(numbers) == len(given):
        if set(numbers.values()) == {-1, 1}:
            raise InputError(
                f"{path} has the labels -1 and 1, and -1 may be a class or mean that there is none. "
                "Name the model's classes in order, as in model.class_names=[-1,1]."
            )
        classes = {name: IGNORED_LABEL if value in UNKNOWN else value for name, value in numbers.items()}
        how = "as the model's class numbers"
    else:
        known = set(map(canonical, names))
        words = [name for name in given if numbers.get(name) not in UNKNOWN]
        _refuse_unknown(path, rows, task, [name for name in words if canonical(name) not in known])
        classes, how = dict(zip(words, labels_by_name(words, names).tolist(), strict=True)), "by name"
    _refuse_unknown(
        path,
        rows,
        task,
        [name for name, at in classes.items() if at != IGNORED_LABEL and not 0 <= at < task.classes],
    )
    labels = np.array([classes.get(row.label, IGNORED_LABEL) for row in rows], np.int64)
    return (labels, f"labels read {how}") if (labels != IGNORED_LABEL).any() else None


def _refuse_unknown(path: Path, rows: Sequence[TextRow], task: Task, unknown: list[str]) -> None:
    if not unknown:
        return
    row = next(each for each in rows if each.label in unknown)
    numbered = f"numbered 0 to {task.classes - 1}"
    has = (
        f"are {first_few(task.names, 8)}, {numbered}" if task.names else f"are {numbered}, and have no names"
    )
    raise InputError(
        f"{path}, row {row.number}: the label is {printable(row.label[:60])}, and the model's classes {has}. "
        "Name them as the file does in model.class_names, or pass dataset.label=null."
    )

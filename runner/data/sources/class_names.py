"""Match a dataset's classes to a network's labels."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runner.errors import InputError

if TYPE_CHECKING:
    from runner.inputs import Task  # It imports torch, which `pack` does without.

VOC_CLASSES = tuple(
    "aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse motorbike person "  # noqa: SIM905
    "pottedplant sheep sofa train tvmonitor".split()
)
_FROM_COCO = {"airplane": "aeroplane", "motorcycle": "motorbike", "couch": "sofa", "tv": "tvmonitor"}


def canonical(name: str) -> str:
    """Normalise a class name, so that synonyms match, as do VOC's `diningtable` and COCO's `dining table`."""
    plain = re.sub(r"[\s_/-]", "", name.casefold())
    return _FROM_COCO.get(plain, plain)


class ClassMatch(NamedTuple):
    """How a dataset's classes became a network's labels."""

    labels: np.ndarray | None
    """The network's label for each class. None if they cannot be matched."""
    note: str = ""
    """How they were matched, or why they could not be."""
    doubt: str = ""
    """Why these may not be the network's labels."""
    unlikely: bool = False
    """Whether they probably are not."""


def match_classes(classes: Sequence[str], task: "Task") -> ClassMatch:
    """Match named classes, which are in order of name, to a detector's labels."""
    if task.names is not None:
        return ClassMatch(labels_by_name(classes, task.names))
    if task.classes == len(VOC_CLASSES) and {canonical(name) for name in classes} <= set(VOC_CLASSES):
        note = "the model's classes taken to be VOC's 20 in their usual order"
        return ClassMatch(labels_by_name(classes, VOC_CLASSES), note)
    if task.classes == len(classes):
        doubt = f"the model's classes have no names, so they are taken to be {', '.join(classes[:3])}"
        doubt += f"{', ...' if len(classes) > 3 else ''}, in order of name"
        note = "the model's classes taken to be the set's in order of name"
        return ClassMatch(np.arange(len(classes)), note, doubt if len(classes) > 1 else "")
    reason = f"the model's {task.classes} classes have no names to match the set's {len(classes)}"
    return ClassMatch(None, f"{reason}; set model.class_names")


def match_categories(
    classes: Sequence[str], categories: Sequence[str], spelt: Sequence[str], task: "Task"
) -> ClassMatch:
    """Match COCO's classes to a detector's labels.

    `categories` has a distinct name for each, in order of id, and `spelt` the names as the file has them.
    """
    names = list(categories)
    if task.names is not None and list(map(canonical, task.names)) == list(map(canonical, spelt)):
        return ClassMatch(labels_by_name(classes, names))
    if task.names is not None or task.classes != len(names):
        return match_classes(classes, task)
    doubt = f"the model's classes have no names, so they are taken to be {', '.join(names[:3])}"
    doubt += f"{', ...' if len(names) > 3 else ''}, in order of category id"
    note = "the model's classes taken to be the set's in order of id"
    return ClassMatch(labels_by_name(classes, names), note, doubt if len(names) > 1 else "")


def match_numbers(classes: Sequence[str], task: "Task") -> ClassMatch:
    """Match the classes of an SSD database, which are numbered from 1, to a detector's labels."""
    labels = np.array([int(name) - 1 for name in classes], np.int64)
    if (labels >= task.classes).any():
        raise InputError(
            f"The database has label {labels.max() + 1}, but the model has {task.classes} classes besides "
            "the background. Use a model with the database's classes."
        )
    return ClassMatch(labels, "the database's labels from 1 taken as the model's classes in order")


def labels_by_name(classes: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """Return the position of each class in `names`. A name that is spelt exactly the same comes first."""
    last_first = list(enumerate(names))[::-1]
    exact = {name: label for label, name in last_first}
    loose = {canonical(name): label for label, name in last_first}
    if unknown := [name for name in classes if canonical(name) not in loose]:
        raise InputError(
            f"The dataset has classes that the model lacks: {', '.join(unknown[:10])}. Correct their names "
            f"or model.class_names, or use a model with the set's {len(classes)} classes."
        )
    counts = Counter(names)
    if twice := [name for name in classes if counts[names[exact.get(name, loose[canonical(name)])]] > 1]:
        raise InputError(
            f"The model has several classes named {twice[0]}. Tell them apart in model.class_names."
        )
    return np.array([exact.get(name, loose[canonical(name)]) for name in classes], np.int64)

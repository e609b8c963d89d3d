"""Match the class folders of a dataset to a classifier's labels."""

import re
from collections.abc import Sequence

import numpy as np

from runner.data.sources.class_names import ClassMatch, labels_by_name
from runner.inputs import IMAGENET_CLASSES, Task


def match_folders(folders: Sequence[str], task: Task) -> ClassMatch:
    """`folders` are in order of name, which is how torchvision's ImageFolder numbers them for training."""
    in_order = ClassMatch(np.arange(len(folders)), "classes numbered in order of name")
    background = _background_offset(task)
    synsets = background is not None and all(re.fullmatch(r"n\d{8}", name) for name in folders)
    if task.names and (not synsets or set(folders) <= set(task.names)):
        return ClassMatch(labels_by_name(folders, task.names), "classes matched to the model's by name")
    if synsets and (len(folders) < IMAGENET_CLASSES or background):
        from timm.data import ImageNetInfo  # It takes seconds to import.

        if set(folders) <= set(known := ImageNetInfo("imagenet-1k").label_names()):
            is_guess = background and not task.names
            doubt = (
                "the model has 1,001 classes, and its first is taken to be the background" if is_guess else ""
            )
            labels = labels_by_name(folders, known) + (background or 0)
            return ClassMatch(labels, "classes matched by ImageNet synset", doubt)
    numbers = [int(name) for name in folders if re.fullmatch(r"[0-9]{1,9}", name)]
    are_labels = len(set(numbers)) == len(folders) and max(numbers) < task.classes
    if len(folders) < task.classes:
        counts = f"the set has {len(folders)} class folders and the model has {task.classes} classes"
        if are_labels:
            doubt = f"{counts}; each folder's name is taken as its label"
            return ClassMatch(np.array(numbers), "classes numbered by their folders' names", doubt)
        doubt = f"{counts}, so numbering the folders in order of name may not give the model's labels"
        return in_order._replace(doubt=doubt, unlikely=True)
    if len(numbers) == len(folders) and numbers != sorted(numbers):
        return in_order._replace(
            doubt="the folders' order by name, with 10 before 2, is not that of their numbers", unlikely=True
        )
    return in_order


def _background_offset(task: Task) -> int | None:
    """Return the model's label for ImageNet's first class, or None if its classes are not ImageNet's."""
    if task.classes == IMAGENET_CLASSES:
        return 0
    if task.classes != IMAGENET_CLASSES + 1:
        return None
    if not task.names or "background" in task.names[0].casefold():  # TensorFlow's models have it first.
        return 1
    return 0 if "background" in task.names[-1].casefold() else None

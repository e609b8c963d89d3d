"""Match the class folders of a dataset to a classifier's labels."""

import re
from collections.abc import Sequence

import numpy as np

from runner.data.sources.class_names import ClassMatch, labels_by_name
from runner.inputs import Task

IMAGENET_CLASSES = 1000


def match_folders(folders: Sequence[str], task: Task) -> ClassMatch:
    """`folders` are in order of name, which is how torchvision's ImageFolder numbers them for training."""
    in_order = ClassMatch(np.arange(len(folders)), "classes numbered in order of name")
    synsets = task.classes == IMAGENET_CLASSES and all(re.fullmatch(r"n\d{8}", name) for name in folders)
    if task.names and (not synsets or set(folders) <= set(task.names)):
        return ClassMatch(labels_by_name(folders, task.names), "classes matched to the model's by name")
    if synsets and len(folders) < IMAGENET_CLASSES:
        from timm.data import ImageNetInfo  # It takes seconds to import.

        if set(folders) <= set(known := ImageNetInfo("imagenet-1k").label_names()):
            return ClassMatch(labels_by_name(folders, known), "classes matched by ImageNet synset")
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
        return in_order._replace(doubt="the folders are numbered in order of name, so 10 comes before 2")
    return in_order

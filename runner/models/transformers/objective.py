"""Synthetic labels for each task, and the loss that a transformers model computes from them."""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from runner.errors import InputError
from runner.inputs import IMAGENET_CLASSES, Task
from runner.inputs.signature import IGNORED_LABEL, MakeBatch, no_target, sequence_length
from runner.inputs.trees import call, tensors
from runner.models.network import Forward, Loss
from runner.models.transformers import text

MASKED_SHARE = 0.15
"""The share of tokens that BERT's pre-training predicts."""
LABELS_PER_SECOND = 10
"""For a CTC loss: about the characters in a second of speech."""
OBJECTS = 3


def classes(task: str, config: Any) -> Task:
    """Return the task as scoring sees it: classification only where each sample has one class."""
    if not task.endswith("-classification") or task == "token-classification" or _has_float_labels(config):
        return Task("other")
    names = tuple(config.id2label[label] for label in range(config.num_labels)) if config.id2label else ()
    # ImageNet's folders are matched by synset, which these descriptions do not give.
    unnamed = not names or names[0] == "LABEL_0" or len(names) == IMAGENET_CLASSES
    return Task("classification", config.num_labels, None if unnamed else names)


def _has_float_labels(config: Any) -> bool:
    return config.num_labels == 1 or config.problem_type in ("regression", "multi_label_classification")


def target(task: str, config: Any, inputs: Any, seconds: float | None) -> MakeBatch | None:
    """Return a maker of labels for inputs like these, or None for a classifier's."""
    if classes(task, config).kind == "classification":
        return None
    if task in ("text-generation", "feature-extraction"):
        return no_target
    first = next(tensors(inputs)).shape[1:]
    length = sequence_length(inputs.get("decoder_input_ids", inputs) if isinstance(inputs, dict) else inputs)

    def make(size: int, generator: torch.Generator) -> Any:
        def below(limit: int, *shape: int) -> Tensor:
            return torch.randint(limit, (size, *shape), generator=generator)

        match task:
            case "fill-mask":
                ids = text.random_ids(config, (size, length), generator)
                order = torch.rand(size, length, generator=generator).argsort(dim=1)
                return ids.masked_fill(order >= max(1, round(MASKED_SHARE * length)), IGNORED_LABEL)
            case "automatic-speech-recognition" if not config.is_encoder_decoder:
                return text.random_ids(
                    config, (size, max(1, int(LABELS_PER_SECOND * (seconds or 0)))), generator
                )
            case "text2text-generation" | "automatic-speech-recognition":
                return text.random_ids(config, (size, length), generator)
            case "token-classification":
                return below(config.num_labels, length)
            case "question-answering":
                return {"start_positions": below(length), "end_positions": below(length)}
            case "semantic-segmentation":
                return below(config.num_labels, *first[-2:])
            case "object-detection":  # Centres and sizes, as fractions of the image.
                boxes = 0.25 + 0.25 * torch.rand(size, OBJECTS, 4, generator=generator)
                return {"class_labels": below(config.num_labels, OBJECTS), "boxes": boxes}
        return below(2, config.num_labels).float()

    return make


def text_target(task: str, config: Any) -> Callable[[Any], Any] | None:
    """Return a maker of arbitrary labels for a batch of real texts, of whatever length."""

    def make(inputs: Any) -> Any:
        ids = inputs["input_ids"]
        if task == "token-classification":
            return (ids % config.num_labels).masked_fill(inputs["attention_mask"] == 0, IGNORED_LABEL)
        if task == "question-answering":
            return dict.fromkeys(("start_positions", "end_positions"), torch.zeros_like(ids[:, 0]))
        return (ids.sum(1, keepdim=True) % 2).float().expand(-1, config.num_labels)

    is_regression = task == "text-classification" and _has_float_labels(config)
    return make if is_regression or task in ("token-classification", "question-answering") else None


def loss(task: str) -> Loss:
    def own_loss(forward: Forward, inputs: Any, target: Any) -> Tensor:
        if target is None:  # A language model's labels are its input, which it shifts itself.
            labels = {"labels": inputs["input_ids"]} if task in ("text-generation", "fill-mask") else {}
        elif task == "object-detection":
            labels = {
                "labels": [
                    dict(zip(target, each, strict=True)) for each in zip(*target.values(), strict=True)
                ]
            }
        else:
            labels = target if isinstance(target, dict) else {"labels": target}
        if (value := call(functools.partial(forward, **labels), inputs).get("loss")) is None:
            raise InputError(f"The model gave no loss for {task}. Have the dataset's items hold `labels`.")
        return value

    return own_loss

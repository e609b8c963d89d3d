"""`dataset=custom`: the user's own torch `Dataset`, read by a DataLoader."""

import functools
import inspect
import itertools
import json
from collections.abc import Collection, Generator, Iterator, Sequence
from typing import Any

import torch
from torch.utils.data import DataLoader, IterableDataset

from runner.data import order
from runner.data.feed import FeedRequest
from runner.data.loaders import custom_items
from runner.data.loaders.opened_split import pluralise
from runner.data.loaders.synthetic import synthetic_target
from runner.errors import InputError, Unsupported
from runner.inputs.batches import Batch, first_targets
from runner.inputs.signature import IGNORED_LABEL, Example, is_class_labels, without_column_axis
from runner.inputs.trees import sample_shapes, tensors
from runner.spec import user_code
from runner.spec.dataset import CustomDatasetSpec


def example(spec: CustomDatasetSpec, training: bool, input_names: Sequence[str]) -> Example:
    """Return a batch of two items."""
    dataset = _dataset(spec, training)
    return custom_items.collate([dataset[0], dataset[min(1, len(dataset) - 1)]], input_names)


def also_tested(spec: CustomDatasetSpec, records: Collection[int]) -> tuple[list[int], int]:
    """Return those of these training items that the test split has at the same index, and its length."""
    trained, tested = _dataset(spec, True), _dataset(spec, False)
    shared = (
        at for at in records if at < len(tested) and (trained is tested or _is_same(trained[at], tested[at]))
    )
    return list(shared), len(tested)


def _is_same(a: Any, b: Any) -> bool:
    first, second = (list(tensors(custom_items.collate([item], ()).inputs)) for item in (a, b))
    return len(first) == len(second) and all(map(torch.equal, first, second))


def _dataset(spec: CustomDatasetSpec, training: bool) -> Any:
    takes_split = "train" in inspect.signature(user_code.resolve("dataset.target", spec.target)).parameters
    return _create(spec.target, json.dumps(({"train": training} if takes_split else {}) | spec.args))


@functools.cache  # Making a dataset can take minutes, and both the model and the feed need it.
def _create(target: str, args: str) -> Any:
    dataset = user_code.call("dataset", target, user_code.resolve("dataset.target", target), json.loads(args))
    if isinstance(dataset, IterableDataset) or not (
        hasattr(dataset, "__getitem__") and hasattr(dataset, "__len__")
    ):
        raise InputError(
            f"{target} returned a {type(dataset).__name__}. Return a Dataset with __len__ and __getitem__, "
            "so that it can be shuffled and shared between ranks."
        )
    if not len(dataset):
        raise InputError(f"{target} returned an empty dataset.")
    return dataset


class CustomFeed:
    """The `Feed` for `dataset=custom`. The items are used as they are: Runner adds no preprocessing."""

    def __init__(self, spec: CustomDatasetSpec, request: FeedRequest) -> None:
        if request.task.kind == "detection":
            raise Unsupported(
                "dataset=custom cannot give a detector its boxes. Pass dataset=coco or dataset=voc."
            )
        self._request, self._prefetch = request, spec.prefetch
        self._workers = request.threads if spec.workers == "auto" else spec.workers
        self._dataset = _dataset(spec, request.training)
        first = self._for_the_model(example(spec, request.training, request.input_names))
        self._shapes = sample_shapes(first.inputs)
        self.records = len(self._dataset)
        classifies = request.task.kind == "classification"
        self.labelled = classifies and is_class_labels(first.target)
        self._placeholder = synthetic_target(request) if classifies and first.target is None else None
        processes = pluralise(self._workers, "worker process", "worker processes")
        self.description = f"{spec.target}, {self.records:,} items, torch DataLoader with {processes}"
        if self._placeholder is not None:
            self.description += (
                f", {'random targets' if request.training else 'no accuracy'}: it has no labels"
            )

    def batches(self, images: int) -> Generator[Batch, None, None]:
        request = self._request
        loader = DataLoader(
            self._dataset,
            batch_sampler=self._plan(images),
            num_workers=self._workers,
            collate_fn=self._collate,
            pin_memory=request.device.type == "cuda",
            prefetch_factor=self._prefetch if self._workers else None,
            multiprocessing_context="fork" if self._workers else None,
            generator=torch.Generator().manual_seed(request.seed + request.rank),
        )
        # The loader comes first, so that it ends, and stops its workers, before the loop does.
        for loaded, indices in zip(loader, self._plan(images), strict=True):
            if isinstance(loaded, InputError):
                break
            inputs, target = request.converted(loaded)
            if self._placeholder is not None:
                target = first_targets(self._placeholder, len(indices))
            yield Batch(inputs, target, len(indices), request.signature.batch_unit, tuple(indices))
        else:
            return
        raise loaded

    def _plan(self, items: int) -> Iterator[list[int]]:
        request = self._request
        draws = order.draws(self.records, request.training, request.seed, request.sampled)
        mine = itertools.islice(draws, request.rank, None, request.ranks)
        return ([draw.record for draw in batch] for batch in order.batched(mine, items, request.batch_size))

    def _for_the_model(self, batch: Example) -> Example:
        if self._request.task.kind == "classification":
            batch = Example(batch.inputs, without_column_axis(batch.target))
        complete = self._request.signature.from_items
        return complete(batch) if complete else batch

    def _collate(self, items: Sequence[Any]) -> Example | InputError:
        """An error is returned, not raised, because DataLoader would wrap its message in a traceback."""
        try:
            batch = self._for_the_model(custom_items.collate(items, self._request.input_names))
        except InputError as error:
            return error
        if (shapes := sample_shapes(batch.inputs)) != self._shapes:
            return InputError(
                f"dataset=custom: its items differ in shape: {self._shapes} and {shapes}. "
                "Pad or crop them to one shape."
            )
        if not self.labelled:
            return batch
        classes, labels = self._request.task.classes, batch.target.long()
        if len(wrong := labels[(labels >= classes) | (labels < 0) & (labels != IGNORED_LABEL)]):
            return InputError(
                f"The dataset has label {wrong[0]}, but the model has {classes} classes, 0 to {classes - 1}."
            )
        return Example(batch.inputs, labels)

"""`dataset=custom`: the user's own torch `Dataset`, read by a DataLoader."""

import functools
import inspect
import itertools
import json
from collections.abc import Collection, Generator, Iterable, Sequence
from typing import Any

import torch
from torch.utils.data import DataLoader, IterableDataset

from runner.data import order
from runner.data.feed import FeedRequest
from runner.data.loaders import custom_items, custom_lengths
from runner.data.loaders.opened_split import pluralise
from runner.data.loaders.synthetic import synthetic_target
from runner.errors import InputError, Unsupported
from runner.inputs.batches import Batch, first_targets
from runner.inputs.sequences import MASK
from runner.inputs.signature import IGNORED_LABEL, Example, is_class_labels, without_column_axis
from runner.inputs.trees import named_tensors, sample_shapes, tensors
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
    """The `Feed` for `dataset=custom`. The items are used as they are: Runner only pads sequences."""

    def __init__(self, spec: CustomDatasetSpec, request: FeedRequest) -> None:
        if request.task.kind == "detection":
            raise Unsupported(
                "dataset=custom cannot give a detector its boxes. Pass dataset=coco or dataset=voc."
            )
        self._request, self._prefetch = request, spec.prefetch
        self._workers = request.threads if spec.workers == "auto" else spec.workers
        self._dataset = _dataset(spec, request.training)
        self.records = len(self._dataset)
        surveyed = custom_lengths.survey(self._item, self.records, request.seed)
        self.lengths = surveyed[0] if surveyed else None
        self._length_at = surveyed[1] if surveyed else ("", 0)
        self._varies = bool(self.lengths and self.lengths.vary)
        first = self._for_the_model(self._item(0), ())
        self._shapes = sample_shapes(first.inputs)
        if self._varies:
            assert self.lengths
            extremes = [*self.lengths.longest_batch(1), *self.lengths.shortest_batch]
            custom_items.collate(
                [self._dataset[index] for index in extremes], request.input_names
            )  # Checks them.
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
        return self.batches_of(order.of_rank(request, self.records, images, request.sampled or self._varies))

    def batches_of(self, plan: Iterable[list[int]], in_process: bool = False) -> Generator[Batch, None, None]:
        request, workers = self._request, 0 if in_process else self._workers
        for_loader, for_indices = itertools.tee(plan)
        loader = DataLoader(
            self._dataset,
            batch_sampler=for_loader,
            num_workers=workers,
            collate_fn=self._collate_and_count,
            pin_memory=request.device.type == "cuda",
            prefetch_factor=self._prefetch if workers else None,
            multiprocessing_context="fork" if workers else None,
            generator=torch.Generator().manual_seed(request.seed + request.rank),
        )
        # The loader comes first, so that it ends, and stops its workers, before the loop does.
        for (loaded, counts), indices in zip(loader, for_indices, strict=True):
            if isinstance(loaded, InputError):
                break
            inputs, target = request.converted(loaded)
            if self._placeholder is not None:
                target = first_targets(self._placeholder, len(indices))
            yield Batch(inputs, target, len(indices), request.signature.batch_unit, tuple(indices), *counts)
        else:
            return
        raise loaded

    def _item(self, index: int) -> Example:
        return self._collated([self._dataset[index]])

    def _collated(self, items: Sequence[Any]) -> Example:
        """A tuple that holds the model's attention mask gets its names, so that the mask is known as one."""
        signature = self._request.signature
        inputs, target = custom_items.collate(items, self._request.input_names, signature.pad_id)
        names = signature.positional_inputs[: len(inputs)] if type(inputs) is tuple else ()
        if MASK in names and len(names) == len(inputs):
            inputs = dict(zip(names, inputs, strict=True))
        return Example(inputs, target)

    def _for_the_model(self, batch: Example, lengths: Sequence[int]) -> Example:
        """`lengths` are those of the items, if they vary."""
        signature = self._request.signature
        if self._varies and MASK in signature.optional_inputs:
            batch = Example(self._with_mask(batch.inputs, lengths), batch.target)
        if self._request.task.kind == "classification":
            batch = Example(batch.inputs, without_column_axis(batch.target))
        return signature.from_items(batch) if signature.from_items else batch

    def _collate_and_count(self, items: Sequence[Any]) -> tuple[Example | InputError, tuple[int, int]]:
        """Also return the number of tokens, without padding and with it.

        An error is returned, not raised, because DataLoader would wrap its message in a traceback.
        """
        name, axis = self._length_at
        try:
            alone = (self._collated([each]).inputs for each in items)
            lengths = [sample_shapes(each)[name][axis] for each in alone] if self._varies else []
            raw = self._collated(items)
            batch = self._checked(self._for_the_model(raw, lengths))
        except InputError as error:
            return error, (0, 0)
        if not self.lengths:
            return batch, (0, 0)
        lengths = lengths or [int(self.lengths.lengths[0])] * len(items)
        return batch, (custom_lengths.unmasked(raw.inputs) or sum(lengths), max(lengths) * len(items))

    def _checked(self, batch: Example) -> Example:
        if not self._varies and (shapes := sample_shapes(batch.inputs)) != self._shapes:
            raise InputError(
                f"dataset=custom: its items differ in shape: {self._shapes} and {shapes}. "
                "Pad or crop them to one shape."
            )
        if not self.labelled:
            return batch
        classes, labels = self._request.task.classes, batch.target.long()
        if len(wrong := labels[(labels >= classes) | (labels < 0) & (labels != IGNORED_LABEL)]):
            raise InputError(
                f"The dataset has label {wrong[0]}, but the model has {classes} classes, 0 to {classes - 1}."
            )
        return Example(batch.inputs, labels)

    def _with_mask(self, inputs: Any, lengths: Sequence[int]) -> Any:
        """Add an attention mask over Runner's padding, unless the items have their own."""
        names, (varying, axis) = self._request.signature.positional_inputs, self._length_at
        parts = inputs if type(inputs) is tuple else (inputs,)
        named = inputs if type(inputs) is dict else dict(zip(names, parts, strict=False))
        if MASK in named or (type(inputs) is not dict and len(named) < len(parts)):
            return inputs
        main = dict(named_tensors(inputs))[varying]
        positions = torch.arange(main.shape[axis + 1])
        ends = torch.tensor(lengths or [len(positions)] * len(main))
        return named | {MASK: (positions < ends[:, None]).long()}

"""`dataset=text`: texts that are tokenized before the clock starts, and padded batch by batch."""

import functools
from collections.abc import Collection, Generator, Iterable

import numpy as np
import torch
from torch import Tensor

from runner.data import order
from runner.data.feed import FeedRequest
from runner.data.lengths import Lengths
from runner.data.loaders import tokenizing
from runner.data.loaders.synthetic import synthetic_target
from runner.data.sources import text_labels
from runner.errors import Unsupported
from runner.formats import counted, printable
from runner.inputs.batches import Batch, first_targets
from runner.inputs.sequences import MASK, SEGMENTS
from runner.inputs.signature import IGNORED_LABEL, Example
from runner.spec.dataset import TextSpec

EXAMPLE_LENGTH = 16


def example(spec: TextSpec, tokenizer: str, training: bool) -> Example:
    """Return two short texts, as the tokenizer gives them."""
    first = tokenizing.rows(spec, spec.file(training))[0]
    long_enough = first._replace(texts=tuple(" ".join([each[:200]] * EXAMPLE_LENGTH) for each in first.texts))
    length = EXAMPLE_LENGTH if spec.max_length == "auto" else min(spec.max_length, EXAMPLE_LENGTH)
    found = tokenizing.encoded(tokenizer, [long_enough] * 2, length)
    return Example(
        {name: torch.tensor(found[name]) for name in ("input_ids", MASK, SEGMENTS) if name in found}
    )


def also_tested(spec: TextSpec, records: Collection[int]) -> tuple[dict[int, list[int]], int]:
    """Return the test's rows that have the text of each of these training rows, and how many it has."""
    trained, tested = (tokenizing.rows(spec, spec.file(training)) for training in (True, False))
    copies: dict[tuple[str, ...], list[int]] = {trained[index].texts: [] for index in records}
    for index, row in enumerate(tested):
        copies.get(row.texts, []).append(index)
    return {index: found for index in records if (found := copies[trained[index].texts])}, len(tested)


class TextFeed:
    """The `Feed` for `dataset=text`. Its order is always random, since files are often sorted."""

    def __init__(self, spec: TextSpec, request: FeedRequest) -> None:
        if not (complete := request.signature.from_items) or request.signature.unit == "images":
            raise Unsupported("dataset=text gives text, and this model takes other inputs.")
        self._request, self._complete, path = request, complete, spec.file(request.training)
        self.max_length = tokenizing.limit(spec, request.tokenizer, request.signature.max_length)
        self._tokens = tokenizing.tokenized(spec, path, request.tokenizer, self.max_length)
        self.records, self.cut = len(self._tokens.ids), self._tokens.cut
        shuffled = order.sample_order(self.records, request.seed)
        sizes = np.array(list(map(len, self._tokens.ids)))[shuffled]
        self.lengths = Lengths(shuffled, sizes, sizes)

        classifies = request.task.kind == "classification"
        labels = text_labels.matched(path, tokenizing.rows(spec, path), request.task) if classifies else None
        self._labels, self.labelled = labels and labels[0], bool(labels)
        self._make_target = request.signature.text_target if request.training else None
        wants_target = classifies or (request.training and request.signature.target and not self._make_target)
        self._placeholder = synthetic_target(request) if wants_target and not labels else None
        column = tokenizing.rows(spec, path)[0].column
        parts = [path.name, counted(self.records, "text") + (column and f" in {printable(column)}")]
        parts += ["tokenized beforehand", *(["arbitrary targets"] if self._make_target else [])]
        if classifies:
            parts.append(labels[1] if labels else "random targets" if request.training else "no labels")
        if request.training and labels and (missing := labels[0] == IGNORED_LABEL).any():
            # A batch with no label at all would have no loss.
            labels[0][missing] = np.random.default_rng(request.seed).integers(
                request.task.classes, size=missing.sum()
            )
            parts.append(f"random targets for the {missing.sum():,} without one")
        self.description = ", ".join(parts)
        # Check every id once, and not only those of the batches that will be reached.
        highest = max(range(self.records), key=lambda index: self._tokens.ids[index].max())
        self._batch([highest])

    def batches(self, images: int) -> Generator[Batch, None, None]:
        return self.batches_of(order.of_rank(self._request, self.records, images, sampled=True))

    def batches_of(self, plan: Iterable[list[int]], in_process: bool = False) -> Generator[Batch, None, None]:
        return (self._batch(records) for records in plan)

    def _batch(self, records: list[int]) -> Batch:
        request, ids = self._request, [self._tokens.ids[index] for index in records]
        pad = functools.partial(_padded, on_the_left=request.signature.pads_on_the_left)
        inputs = {"input_ids": pad(ids, request.signature.pad_id), MASK: pad(list(map(np.ones_like, ids)), 0)}
        if segments := self._tokens.segments:
            inputs[SEGMENTS] = pad([segments[index] for index in records], 0)
        labels = None if self._labels is None else torch.from_numpy(self._labels[records])
        given, target = request.converted(self._complete(Example(inputs, labels)))
        if self._make_target:
            target = request.converted(self._make_target(inputs))
        elif target is None and self._placeholder is not None:
            target = first_targets(self._placeholder, len(records))
        counts = sum(map(len, ids)), inputs[MASK].numel()
        return Batch(given, target, len(records), "samples", tuple(records), *counts)


def _padded(rows: list[np.ndarray], value: int, on_the_left: bool) -> Tensor:
    table = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for place, row in zip(table, rows, strict=True):
        place[slice(-len(row), None) if on_the_left else slice(len(row))] = row
    return torch.from_numpy(table)

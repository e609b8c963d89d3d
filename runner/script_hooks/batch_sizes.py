"""Count the samples in a loader's batches."""

import collections
import math
from collections.abc import Iterator, Mapping
from typing import Any

from torch import Tensor
from torch.utils.data import IterableDataset

from runner.inputs.trees import tensors

UNKNOWN = math.nan


class BatchSizes:
    """A batch has as many samples as the sampler asked for, if the batch itself bears that out."""

    def __init__(self, batches: Any) -> None:
        self._asked: collections.deque[float] = collections.deque()
        self._is_stream = isinstance(batches._dataset, IterableDataset)
        self._is_batch_first = False
        batches._sampler_iter = self._noted(batches._sampler_iter, batches._auto_collation)

    def _noted(self, indices: Iterator[Any], is_batched: bool) -> Iterator[Any]:
        for each in indices:
            self._asked.append(len(each) if is_batched and hasattr(each, "__len__") else UNKNOWN)
            yield each

    def of(self, batch: Any) -> float:
        """Batches arrive in the order in which they were asked for."""
        asked = self._asked.popleft() if self._asked else UNKNOWN
        first = batch[0] if type(batch) is list and batch else batch  # The usual batch needs no search.
        first = first if type(first) is Tensor else next(tensors(batch), None)
        size = first.shape[0] if first is not None and first.ndim and not first.is_nested else UNKNOWN
        self._is_batch_first |= size == asked
        if self._is_batch_first and size <= asked:  # A stream has ended, or collating has dropped some.
            return size
        return asked if not self._is_stream and (first is None or asked in _lengths(batch)) else UNKNOWN


def _lengths(batch: Any) -> Iterator[float]:
    """Yield the length of each tensor and list in a batch. A batch's own tuple is one of fields."""
    for field in (
        batch.values() if isinstance(batch, Mapping) else batch if isinstance(batch, tuple | list) else ()
    ):
        if isinstance(field, tuple | list):
            yield len(field)
    yield from (each.size(0) for each in tensors(batch) if each.ndim)
    yield from [len(batch)] if isinstance(batch, list) and len(batch) > 2 else []

"""The samples that requests carry, and how they are put together into a batch."""

import contextlib
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from runner.benchmarks.harness.context import Context
from runner.data import lengths
from runner.data.opening import open_feed
from runner.inputs import padding
from runner.inputs.batches import Batch, cloned, head
from runner.inputs.trees import tensors
from runner.models.network import Network

EXTREMES = 6
MOST, MOST_BYTES, LOADING_S = 2048, 256e6, 10.0
"""The limits on the samples that are loaded. Requests draw from those at random."""


class Requests:
    """Samples in the host's memory. Synthetic data stays on the device, as in the other benchmarks."""

    def __init__(self, context: Context, network: Network, largest: Batch) -> None:
        self._request = replace(context.request(network, 1, training=False), sampled=True, rank=0, ranks=1)
        self._pad_id = network.signature.pad_id
        self._resident: list[Batch] = []
        self._samples: list[Batch] = []
        self._first = 0
        self.lengths = self.all_lengths = np.ones(1, int)
        """Those of the loaded samples, and of the dataset's."""
        if (dataset := context.spec.dataset).kind == "synthetic":
            self._resident = [head(largest, size) for size in range(1, largest.size + 1)]
            return
        dataset = dataset.model_copy(update={"workers": 0}) if hasattr(dataset, "workers") else dataset
        feed = open_feed(dataset, replace(self._request, device=torch.device("cpu")))
        known, held = lengths.varying(feed), 0
        # The longest and the shortest come first. They are there to be measured, and are never drawn.
        self._first = 2 if known else 0
        plan = known and [known.longest_batch(1), known.shortest_batch, *known.records[:MOST, None].tolist()]
        with contextlib.closing(lengths.batches(feed, plan) if plan else feed.batches(MOST)) as batches:
            deadline = time.monotonic() + LOADING_S
            for batch in itertools.islice(batches, self._first + min(MOST, feed.records or 0)):
                self._samples.append(cloned(batch._replace(target=None)))
                held += sum(each.nbytes for each in tensors(batch.inputs))
                if len(self._samples) > self._first and (held > MOST_BYTES or time.monotonic() > deadline):
                    break
        # Every instance must draw from the same samples.
        del self._samples[min(context.group.gather(len(self._samples))) :]
        self.lengths = np.array([each.padded_tokens if known else 1 for each in self._samples])
        self.all_lengths = known.lengths if known else self.lengths

    def draw(self, generator: np.random.Generator, count: int) -> list[int]:
        return generator.integers(self._first, len(self.lengths), size=count).tolist()

    @property
    def extremes(self) -> list[int]:
        """If lengths vary: samples from the shortest to the longest, evenly spaced in length."""
        if not self._first:
            return []
        wanted = np.linspace(self.lengths.min(), self.lengths.max(), EXTREMES)
        return [int(np.abs(self.lengths - each).argmin()) for each in wanted]

    def batch(self, chosen: Sequence[int]) -> Batch:
        """Return these samples as a batch on the device, padded to the longest."""
        if self._resident:
            return self._resident[len(chosen) - 1]
        first = self._samples[chosen[0]]
        inputs = first.inputs
        if len(chosen) > 1:
            inputs = padding.joined([self._samples[at].inputs for at in chosen], self._pad_id)
        return Batch(self._request.converted(inputs), None, len(chosen), first.unit)

    def of_every_shape(self, max_batch: int) -> Iterator[Batch]:
        """Yield a batch of each size and length: the longest and the shortest first, then small batches."""
        shortest, *others = np.unique(self.lengths, return_index=True)[1].tolist()
        sizes = range(1, max_batch + 1)
        extremes = itertools.product([max_batch, *sizes], [*others[-1:], shortest])
        rest = itertools.product(sizes, np.random.default_rng(0).permutation(others).tolist())
        return (self.batch([at] * size) for size, at in itertools.chain(extremes, rest))

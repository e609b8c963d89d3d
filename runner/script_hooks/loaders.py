"""Watch the script's DataLoaders: apply the settings for them, and count the samples that they give."""

import collections
import functools
import inspect
import math
import time
from collections.abc import Iterator
from typing import Any

from torch.utils.data import DataLoader, IterableDataset, dataloader

from runner.inputs.trees import tensors
from runner.script_hooks import frames
from runner.script_hooks.outer_calls import OuterCalls

ARGUMENTS = {
    "benchmark.workers": "num_workers",
    "benchmark.pin_memory": "pin_memory",
    "benchmark.persistent_workers": "persistent_workers",
}
UNKNOWN = math.nan


class Loaders:
    """A source of batches is a loader's dataset together with the line that iterates over it."""

    def __init__(self, calls: OuterCalls, settings: dict[str, Any]) -> None:
        self._calls = calls
        self._wanted = {name: settings[key] for key, name in ARGUMENTS.items() if key in settings}
        self._described: dict[tuple[int, Any], dict[str, Any]] = {}
        self._sources: dict[tuple[int, Any], str] = {}
        self.draws: dict[str, Any] = {}
        """The samples from each source since the last step."""
        self.wait_seconds = 0.0
        """The host's time in all loaders, since the window began."""
        self.refusal: str | None = None

    def install(self) -> None:
        base: Any = dataloader._BaseDataLoaderIter
        loader: Any = DataLoader
        build, begin, reset, take = loader.__init__, loader.__iter__, base._reset, base.__next__
        start = base.__init__
        signature = inspect.signature(build)

        @functools.wraps(build)
        def build_loader(*args: Any, **kwargs: Any) -> None:
            given = signature.bind(*args, **kwargs).arguments
            self._apply_settings(given)
            build(**given)
            self._describe(given["self"])

        def begin_epoch(loader: Any) -> Any:
            source = self._source(loader)
            batches = self._calls.run("data", lambda: begin(loader), source=source, begins_epoch=True)
            batches._runner_source = source
            return batches

        def start_counting(batches: Any, loader: Any) -> None:
            start(batches, loader)
            _count_indices(batches)

        def reset_counting(batches: Any, *args: Any, **kwargs: Any) -> None:
            reset(batches, *args, **kwargs)
            _count_indices(batches)

        def next_batch(batches: Any) -> Any:
            source = getattr(batches, "_runner_source", None)
            began = time.perf_counter()
            batch = self._calls.run("data", lambda: take(batches), source=source)
            self.wait_seconds += time.perf_counter() - began
            if source and not (self._calls.is_inside and self._calls.on_main_thread()):
                self.draws[source] = self.draws.get(source, 0) + _samples_in(batch, batches)
            return batch

        loader.__init__, loader.__iter__ = build_loader, begin_epoch
        base.__init__, base._reset, base.__next__ = start_counting, reset_counting, next_batch

    def _apply_settings(self, given: dict[str, Any]) -> None:
        workers = given.get("num_workers", 0)
        if (
            isinstance(given["dataset"], IterableDataset)
            and self._wanted.get("num_workers", workers) != workers
        ):
            self.refusal = (
                "benchmark.workers cannot be applied to an IterableDataset, of which each worker may give "
                "a whole copy. Change the number in the script."
            )
            return
        given.update(self._wanted)
        if self._wanted and not given.get("num_workers"):
            for needs_workers in (
                "prefetch_factor",
                "persistent_workers",
                "multiprocessing_context",
                "timeout",
            ):
                given.pop(needs_workers, None)

    def _describe(self, loader: Any) -> dict[str, Any]:
        """A library may build a loader again from the user's, so the first one's line is kept."""
        is_iterable = isinstance(loader.dataset, IterableDataset)
        key = id(loader.dataset), loader.batch_size or getattr(loader.batch_sampler, "batch_size", None)
        entry = self._described.setdefault(key, {"line": frames.own_frame(frames.stack()), "sources": []})
        replicas = getattr(loader.sampler, "num_replicas", None)
        entry.update(
            workers=loader.num_workers,
            prefetch=loader.num_workers * (loader.prefetch_factor or 0),
            pin_memory=loader.pin_memory,
            persistent_workers=loader.persistent_workers,
            is_iterable=is_iterable,
            batches=None if is_iterable else _length(loader),
            replicas=replicas or getattr(loader.batch_sampler, "num_processes", None),
        )
        return entry

    def _source(self, loader: Any) -> str:
        key = id(loader.dataset), frames.own_frame(frames.stack())
        if key not in self._sources:
            self._sources[key] = str(len(self._sources))
            self._describe(loader)["sources"].append(self._sources[key])
        return self._sources[key]

    def describe(self) -> list[dict[str, Any]]:
        return list(self._described.values())


def _length(loader: Any) -> int | None:
    """Only PyTorch's own samplers are asked, since another may take long or draw random numbers."""
    samplers = (loader.sampler, loader.batch_sampler, getattr(loader.batch_sampler, "sampler", None))
    if not all(type(each).__module__.startswith(("torch.", "accelerate.", "builtins")) for each in samplers):
        return None
    try:
        return len(loader._index_sampler)
    except TypeError:
        return None


def _count_indices(batches: Any) -> None:
    """Have the iterator note the size of each batch that it asks for. They arrive in the same order."""
    sizes: collections.deque[float] = collections.deque()

    def counted(indices: Iterator[Any], is_batched: bool) -> Iterator[Any]:
        for each in indices:
            sizes.append(len(each) if is_batched and hasattr(each, "__len__") else UNKNOWN)
            yield each

    batches._runner_sizes = sizes
    batches._sampler_iter = counted(batches._sampler_iter, batches._auto_collation)


def _samples_in(batch: Any, batches: Any) -> float:
    asked = batches._runner_sizes.popleft() if batches._runner_sizes else UNKNOWN
    if not isinstance(batches._dataset, IterableDataset):
        return asked
    # A stream may end within a batch. Its first axis says so, if that has been the batch's.
    first = next(tensors(batch), None)
    size = len(first) if first is not None and first.ndim else None
    batches._runner_batch_first = getattr(batches, "_runner_batch_first", size == asked)
    return size if size and batches._runner_batch_first else UNKNOWN

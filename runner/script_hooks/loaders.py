"""Watch the script's DataLoaders: apply the settings for them, and note the batches that they give."""

import functools
import inspect
from dataclasses import dataclass
from threading import get_ident
from time import perf_counter
from typing import Any

from torch.utils.data import DataLoader, IterableDataset, dataloader

from runner.script_hooks import frames, worker_state
from runner.script_hooks.batch_sizes import BatchSizes
from runner.script_hooks.outer_calls import OuterCalls
from runner.script_hooks.protocol import LOADER_ARGUMENTS, NEED_WORKERS
from runner.script_hooks.steps import StepFinder


@dataclass(eq=False)
class LoaderPass:
    """One pass over a loader."""

    loader: int
    sizes: BatchSizes
    progress: int | None = None
    """How far the steps had got when its latest batch was asked for."""
    feeds_steps: bool = False
    """Whether they went on between two of its batches, as they do not during an evaluation."""
    has_ended: bool = False


Draw = tuple[LoaderPass, float]
"""A batch, with its number of samples."""


class Loaders:
    """Loaders are numbered in the order in which they were built."""

    def __init__(self, calls: OuterCalls, settings: dict[str, Any], steps: StepFinder) -> None:
        self._calls, self._steps = calls, steps
        self._wanted = {name: settings[key] for key, name in LOADER_ARGUMENTS.items() if key in settings}
        self.described: list[dict[str, Any]] = []
        self._unused: dict[tuple[int, Any], int] = {}
        self.draws: list[Draw] = []
        """Those since the last step."""
        self.wait_seconds = 0.0
        """The host's time in all loaders, since the window began."""
        self.refusal: str | None = None
        self._with_other_persistence: set[int] = set()
        """The ids of the datasets whose workers persist, or do not, because of Runner's setting."""

    def install(self) -> None:
        base: Any = dataloader._BaseDataLoaderIter
        loader: Any = DataLoader
        build, begin, signature = loader.__init__, loader.__iter__, inspect.signature(loader.__init__)
        calls = self._calls
        start, reset, take = base.__init__, base._reset, base.__next__

        @functools.wraps(build)
        def build_loader(*args: Any, **kwargs: Any) -> None:
            given = signature.bind(*args, **kwargs).arguments
            self._apply_settings(given)
            build(**given)
            self._number(given["self"])

        def begin_epoch(loader: Any) -> Any:
            number = self._number(loader)
            self.described[number] |= _describe(loader) | {"is_used": True}
            batches = self._calls.run("data", lambda: begin(loader), source=number, begins_epoch=True)
            if loader.num_workers and id(loader.dataset) in self._with_other_persistence:
                self._require_same_state(loader)
            return batches

        def start_pass(batches: Any, loader: Any) -> None:
            start(batches, loader)
            batches._runner_pass = LoaderPass(self._number(loader), BatchSizes(batches))

        def reset_pass(batches: Any, loader: Any, *args: Any, **kwargs: Any) -> None:
            reset(batches, loader, *args, **kwargs)
            batches._runner_pass = LoaderPass(self._number(loader), BatchSizes(batches))

        def next_batch(batches: Any) -> Any:
            own, began, on_main_thread = batches._runner_pass, perf_counter(), get_ident() == calls.thread
            if calls.is_inside and on_main_thread:
                return take(batches)
            before, own.progress, own.has_ended = own.progress, self._steps.events, True
            own.feeds_steps |= before not in (None, own.progress)
            batch = (
                calls.run("data", lambda: take(batches), source=own.loader)
                if calls.are_watched
                else take(batches)
            )
            own.has_ended = False
            self.draws.append((own, own.sizes.of(batch)))
            self.wait_seconds += perf_counter() - began if on_main_thread else 0.0
            return batch

        loader.__init__, loader.__iter__ = build_loader, begin_epoch
        base.__init__, base._reset, base.__next__ = start_pass, reset_pass, next_batch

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
        persists = given.get("persistent_workers", False)
        if self._wanted.get("persistent_workers", persists) != persists:
            self._with_other_persistence.add(id(given["dataset"]))
        given.update(self._wanted)
        for name in NEED_WORKERS if self._wanted and not given.get("num_workers") else ():
            given.pop(name, None)

    def _require_same_state(self, loader: Any) -> None:
        state = worker_state.of_loader(loader)
        if changed := worker_state.first_change(vars(loader).setdefault("_runner_state", state), state):
            self.refusal = (
                f"benchmark.persistent_workers={str(loader.persistent_workers).lower()} cannot be applied: "
                f"the script changes {changed} between epochs, which persistent workers do not see."
            )

    def _number(self, loader: Any) -> int:
        """A library may build the user's loader anew before it is used, and then the two are one."""
        if (number := vars(loader).get("_runner_number", len(self.described))) < len(self.described):
            return number
        stack, described = frames.stack(), _describe(loader)
        builder = next(each for each in reversed(stack) if not each.file.startswith(frames.HOOKS))
        key = id(loader.dataset), described["batch_size"]
        number = self._unused.get(key, -1)
        if number < 0 or frames.is_own(builder.file) or self.described[number]["is_used"]:
            number = self._unused[key] = len(self.described)
            self.described.append(described | {"line": frames.own_frame(stack), "is_used": False})
        vars(loader)["_runner_number"] = number
        return number

    def of_steps(self, steps: list[list[Draw]]) -> list[dict[int, list[float]]]:
        """Return, for each step and by loader, the samples in each batch that did not go to an evaluation."""
        found: list[dict[int, list[float]]] = [{} for _ in steps]
        for by_loader, draws in zip(found, steps, strict=True):
            feeding = [(own, size) for own, size in draws if own.feeds_steps]
            # The pass that has only just begun has not yet had the chance to show it.
            if (
                draws is steps[-1]
                and draws
                and not draws[-1][0].has_ended
                and all(own.has_ended for own, _ in feeding)
            ):
                feeding += [draw for draw in draws if draw[0] is draws[-1][0] and draw not in feeding]
            for own, size in feeding:
                by_loader.setdefault(own.loader, []).append(size)
        return found


def _describe(loader: Any) -> dict[str, Any]:
    is_iterable = isinstance(loader.dataset, IterableDataset)
    replicas = getattr(loader.sampler, "num_replicas", None)
    return {
        "batch_size": loader.batch_size or getattr(loader.batch_sampler, "batch_size", None),
        "workers": loader.num_workers,
        "prefetch": loader.num_workers * (loader.prefetch_factor or 0),
        "pin_memory": loader.pin_memory,
        "persistent_workers": loader.persistent_workers,
        "is_iterable": is_iterable,
        "batches": None if is_iterable else _length(loader, loader._index_sampler),
        "samples": None if is_iterable else _length(loader, loader.sampler),
        "replicas": replicas or getattr(loader.batch_sampler, "num_processes", None),
    }


def _length(loader: Any, sampler: Any) -> int | None:
    """Only PyTorch's own samplers are asked, since another may take long or draw random numbers."""
    samplers = (loader.sampler, loader.batch_sampler, getattr(loader.batch_sampler, "sampler", None))
    if not all(type(each).__module__.startswith(("torch.", "accelerate.", "builtins")) for each in samplers):
        return None
    try:
        return len(sampler)
    except TypeError:
        return None

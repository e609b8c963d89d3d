"""What every timed phase does around its case: warm up, watch the card, keep to the budget."""

import contextlib
import gc
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from runner.benchmarks import gpu_warmup, together
from runner.benchmarks.context import Context
from runner.clocks import Clock
from runner.data.feed import Feed
from runner.data.synthetic import head
from runner.execution import compilation
from runner.execution.allocator import AllocatorCounts
from runner.execution.graphs import cloned
from runner.hardware.monitor import Monitor
from runner.inputs import Batch
from runner.measure import Case, measure, repeated, time_once
from runner.result import Caution, Samples, Section
from runner.spec.run import GRAPH_MODES

VOTE_PERIOD_S = 0.25
"""How often ranks in lockstep agree on whether the budget is spent."""


def resident(feed: Feed, images: int) -> Batch:
    """The feed's first batch, kept on the device."""
    with contextlib.closing(feed.batches(images)) as batches:
        first = next(batches)
        return first if feed.records is None else cloned(first)


@contextlib.contextmanager
def fed(feed: Feed, images: int) -> Iterator[Iterator[tuple[Batch, int]]]:
    """A case's inputs. The loader starts empty, so nothing is read ahead before the clock starts."""
    with contextlib.closing(feed.batches(images)) as batches:
        if feed.records is not None:
            yield _counted(batches, images)
            return
        # A synthetic feed repeats one batch, so even the microseconds of asking for it can be spared.
        first = next(batches)
        full, rest = divmod(images, len(first.images))
        last = [(head(first, rest), rest)] if rest else []
        yield itertools.chain(itertools.repeat((first, len(first.images)), full), last)


def _counted(batches: Iterator[Batch], images: int) -> Iterator[tuple[Batch, int]]:
    """Stops at the last image without asking for more, which would shut the loader down on the clock."""
    count = 0
    for batch in batches:
        count = min(count or len(batch.images), images)  # Every batch is full but the last.
        yield batch, count
        if (images := images - count) <= 0:
            return


@dataclass
class Phase:
    context: Context
    name: str
    section: Section = field(default_factory=Section)
    lockstep: bool = False
    """Whether the ranks communicate in every step."""
    by_rank: list[Samples] = field(init=False, default_factory=list)
    """The headline measurement, as each rank saw it."""
    _step_s: float = field(init=False, default=VOTE_PERIOD_S)
    _autotuning: gpu_warmup.Autotuning = field(init=False, default_factory=gpu_warmup.Autotuning)

    def __post_init__(self) -> None:
        self.context.device.release_memory()
        self.context.device.reset_peak_memory()

    def record(self, **metrics: float) -> None:
        self.section.metrics.update({f"{self.name}/{key}": value for key, value in metrics.items()})

    def warn(self, code: str, message: str, remedy: str) -> None:
        self.section.warnings.append(Caution(code, f"{self.name}: {message}", remedy))

    def warm_up(
        self, step: Callable[[Any], object], arguments: Sequence[Any], compiling: bool = True
    ) -> None:
        """Run each shape of input until it is steady. The first of `arguments` is the usual one."""
        spec, clock = self.context.spec, self.context.device.latency_clock()
        compiling = compiling and bool(spec.compile)
        self.context.progress(f"{self.name}: {'compiling' if compiling else 'warming up'}", 0, None)
        before = compilation.Counts.now()
        total = setup = 0.0
        steps, now = 0, self.context.group.now
        for argument in reversed(arguments):
            first = time_once(lambda: step(argument), clock)  # noqa: B023
            # A compiled step may record a CUDA graph on its second call, so it is never cut short.
            limit = None if compiling else spec.warmup.limit_s
            later = measure(
                repeated(step, argument, 1, spec.warmup.iterations - 1), clock, limit, now=now
            ).seconds
            if (
                argument is arguments[0]
                and (left := spec.warmup.seconds - self.context.group.largest(sum(later))) > 0
            ):
                later += measure(repeated(step, argument, 1), clock, left, now=now).seconds
            total += first + sum(later)
            setup += max(first - min(later, default=0.0), 0.0)
            steps += 1 + len(later)
        self._step_s = self.context.group.largest(min([first, *later]))
        if self.context.device.is_cuda:
            more_s, more_steps = self._warm_up_gpu(step, arguments, compiling)
            total, steps = total + more_s, steps + more_steps
        self.record(warmup_seconds=total, warmup_iterations=steps, first_step_seconds=first)
        if compiling:
            counts = compilation.Counts.now().since(before)
            self.record(compile_seconds=setup, compile_cache_hits=counts.cache_hits)
            self.section.warnings.extend(compilation.cautions(self.name, counts))

    def _warm_up_gpu(
        self, step: Callable[[Any], object], arguments: Sequence[Any], compiled: bool
    ) -> tuple[float, int]:
        """Finish autotuning, then fill the allocator's cache. Return the seconds and steps that it took."""
        steps = 0

        def run(chosen: Sequence[Any]) -> None:
            nonlocal steps
            for argument in chosen:
                step(argument)
                steps += 1

        def both() -> None:
            self._autotuning = gpu_warmup.meet_every_shape(self.context, lambda: run(arguments[:1]), compiled)
            gpu_warmup.fill_cache(self.context, lambda: run(arguments))

        return time_once(both, self.context.device.latency_clock()), steps

    def check_autotuning(self, timed: AllocatorCounts) -> None:
        """Warn if cuDNN autotuned on the clock, going by what the allocator did meanwhile."""
        self.section.warnings += self._autotuning.warnings(self.name, timed)

    @contextlib.contextmanager
    def on_the_clock(self, images: Callable[[], int] | None = None) -> Iterator[None]:
        """Around the timed steps of a phase that has warmed up."""
        device = self.context.device
        before = AllocatorCounts.now(device)
        with undisturbed(), self.watched(images):
            yield
        if device.is_cuda:
            timed = AllocatorCounts.now(device).since(before)
            self.record(driver_allocations=timed.driver_allocations)
            self.check_autotuning(timed)

    def time(self, case: Case, clock: Clock, images: int) -> Samples:
        """The phase's headline measurement."""
        context, spec = self.context, self.context.spec
        context.progress(self.name, 0, images)
        self.forget_scratch_space()
        before = compilation.Counts.now()
        with self.on_the_clock(lambda: self.own_images):
            self.by_rank = self._measure(
                case,
                clock,
                spec.budget_s,
                lambda done: context.progress(self.name, done * context.group.size, images),
            )
        self.record(**context.device.peak_memory())
        if compilation.Counts.now().since(before).graphs:
            self.warn(
                "recompiled", "torch.compile worked inside the timed steps.", "See TORCH_LOGS=recompiles."
            )
        return together.by_slowest(self.by_rank, spec.budget_s)

    def time_aside(self, case: Case, clock: Clock, budget_s: float) -> Samples:
        """A measurement that explains the headline."""
        with undisturbed():
            return together.by_slowest(self._measure(case, clock, budget_s, None), budget_s)

    def _measure(
        self, case: Case, clock: Clock, budget_s: float | None, progress: Callable[[int], object] | None
    ) -> list[Samples]:
        vote_every = self.steps_in(VOTE_PERIOD_S) if self.lockstep else None
        return together.measure_ranks(self.context.group, case, clock, budget_s, vote_every, progress)

    @property
    def own_images(self) -> int:
        """This rank's part of the headline measurement."""
        return self.by_rank[self.context.group.seat.rank].total_items

    def steps_in(self, seconds: float) -> int:
        """Going by the warm-up, and the same on every rank."""
        return max(1, round(seconds / self._step_s))

    def forget_scratch_space(self) -> None:
        """Leave the autotuner's memory out of the peak. A CUDA graph took its own earlier, at its capture."""
        device, spec = self.context.device, self.context.spec
        if device.is_cuda and spec.compile in GRAPH_MODES:
            self.section.notes.append(
                f"With compile={spec.compile}, peak memory includes the warm-up's scratch space."
            )
        elif not (device.is_cuda and spec.cuda_graphs):
            device.reset_peak_memory()

    @contextlib.contextmanager
    def watched(self, images: Callable[[], int] | None = None, partners: int = 0) -> Iterator[None]:
        """Follow the GPU's state. `images` is asked afterwards, for the energy of each."""
        if self.context.card is None:
            yield
            return
        with Monitor(self.context.card, partners=partners) as monitor:
            yield
        self.section.add(monitor.findings(self.name, images() if images else None))


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """Keep the collector from walking PyTorch's own objects, a pause of 100 ms, in a timed step."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()

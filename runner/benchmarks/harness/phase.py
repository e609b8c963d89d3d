"""What every timed phase has in common: warm-up, GPU monitoring and the time budget."""

import contextlib
import gc
import platform
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from runner.benchmarks.harness import gpu_warmup, input_changes, length_facts, multi_rank
from runner.benchmarks.harness.batches import resident_batch
from runner.benchmarks.harness.context import Context
from runner.data import lengths
from runner.data.feed import Feed
from runner.errors import Unsupported, WrongFigure
from runner.inputs.batches import Batch
from runner.inputs.signature import has_text, sequence_length
from runner.inputs.trees import sample_shapes
from runner.models.network import Network
from runner.result import RunWarning, Samples, Section, summary
from runner.result.warning_codes import WarningCode
from runner.runtime.clocks import Clock
from runner.runtime.devices.allocator import AllocatorCounts
from runner.runtime.engines.base import OpenAxes
from runner.runtime.hardware.contention import ContentionMeter
from runner.runtime.hardware.monitor import Monitor
from runner.runtime.measure import Case, measure, repeated, time_once
from runner.runtime.settings import uses_cuda_graphs
from runner.spec.run import GRAPH_MODES

BUDGET_CHECK_PERIOD_S = 0.25
"""How often ranks in lockstep check, with an all-reduce, whether the budget is spent."""
NOW_EAGER = (
    "{}: no figure, as the model recompiles until torch.compile gives up and runs it eagerly. "
    "Find the cause with TORCH_LOGS=recompiles, or pass compile=false."
)


@dataclass
class Phase:
    """One timed part of a run, such as `train` or `test`.

    It warms up and times the steps, and collects their metrics and warnings in `section`. Creating a phase
    releases cached memory and resets the peak memory.
    """

    context: Context
    name: str
    section: Section = field(default_factory=Section)
    lockstep: bool = False
    """Whether the ranks communicate in every step."""
    is_described: bool = True
    """False if only its times are kept, so that no pass need observe what it runs."""
    is_trial: bool = False
    """Whether `tune` may hand its exported file to the user."""
    open_axes: OpenAxes = field(init=False, default=OpenAxes.BATCH_AND_LENGTH)
    """The most that an export may leave open. A file that has proved wrong lowers it."""
    padding_matters: bool = field(init=False, default=False)
    has_many_shapes: bool = field(init=False, default=False)
    shortest_batches: list[Batch] = field(init=False, default_factory=list)
    """If the data's lengths vary: the shortest sample, as the one batch of this list."""
    unit: str = field(init=False, default="images")
    """What the batches count, in the plural. Metrics are named after it, as in `images_per_s`."""
    tokens: float = field(init=False, default=0)
    """For text: the mean number of tokens in a sample, without padding."""
    new_tokens: int = field(init=False, default=0)
    """For generation: the number of tokens made for each sample. Energy is then given per token."""
    engine_gpu_memory_mb: float = field(init=False, default=0.0)
    """What the engine holds on the GPU outside PyTorch's allocator."""
    by_rank: list[Samples] = field(init=False, default_factory=list)
    """Each rank's samples of the main measurement."""
    held_out: frozenset[int] = field(init=False, default=frozenset())
    """The records of the test set that int8 was calibrated on, which no accuracy counts."""
    autotuned: bool = field(init=False, default=False)
    """Whether cuDNN autotuned in the latest timed steps."""
    _step_s: float = field(init=False, default=BUDGET_CHECK_PERIOD_S)
    _autotuning: gpu_warmup.Autotuning = field(init=False, default_factory=gpu_warmup.Autotuning)

    def __post_init__(self) -> None:
        self.context.device.release_memory()
        self.context.device.reset_peak_memory()

    def first_batch(self, network: Network, feed: Feed, size: int) -> Batch:
        """Return the feed's first batch, or if lengths vary its longest, kept on the device.

        Take the unit and the input shapes from it.
        """
        signature, model = network.signature, self.section.model
        if varying := lengths.varying(feed):
            batch = lengths.one_batch(feed, varying.longest_batch(size))
            shortest = np.resize(varying.shortest_batch, signature.smallest_batch()).tolist()
            self.shortest_batches, self.has_many_shapes = [lengths.one_batch(feed, shortest)], True
        else:
            batch = resident_batch(feed, size)
        self.unit = batch.unit if signature.unit == "images" else signature.batch_unit
        shapes = sample_shapes(batch.inputs)
        model["input_size"] = next(iter(shapes.values()))
        if self.unit != "images" or len(shapes) > 1:
            model |= {"inputs": shapes, "unit": signature.unit}
        if signature.unit == "tokens" or has_text(batch.inputs):
            model["sequence_length"] = sequence_length(batch.inputs)
        if signature.unit == "tokens":
            self.tokens = model["sequence_length"]
            if signature.max_length and self.tokens > signature.max_length:
                raise Unsupported(
                    f"{network.name} takes at most {signature.max_length:,} tokens, and a sample has "
                    f"{self.tokens:,}. Shorten the sequences."
                )
        if known := lengths.of(feed):
            self.tokens = self.tokens and float(known.tokens.mean())
            self.section.add(length_facts.describe(self.name, feed, known))
        return batch

    @property
    def frame_rate(self) -> str:
        """The name of the rate that `latency` and `layers` give."""
        return "fps" if self.unit == "images" else f"{self.unit}_per_s"

    def record(self, **metrics: float) -> None:
        self.section.metrics.update({f"{self.name}/{key}": value for key, value in metrics.items()})

    def note(self, text: str) -> None:
        self.section.add(Section(notes=[text]))

    def warn(self, code: WarningCode, message: str, remedy: str) -> None:
        self.section.warnings.append(RunWarning(code, f"{self.name}: {message}", remedy, self.name))

    def check_timing(self, samples: Samples) -> None:
        """Warn if the timed steps were too few, stalled, or changed their speed."""
        found = summary.timing_warnings(self.name, samples, self.context.device.is_gpu)
        is_uneven = bool(self.shortest_batches)  # Then a long step is no stall, and a few are no trend.
        self.section.warnings += [each for each in found if not is_uneven or each.code == "few_samples"]

    def note_if_cut_short(self, done: int, planned: int, unit: str) -> None:
        if done < planned:
            self.section.notes.append(f"{self.name}: budget_s had room for {done:,} of {planned:,} {unit}.")

    def note_if_too_few_for_percentiles(self, requests: int) -> None:
        for note in summary.too_few_for_percentiles(self.name, requests):
            self.section.note_on_timing(self.name, note)

    def warm_up(
        self, step: Callable[[Any], object], arguments: Sequence[Any], compiling: bool = True
    ) -> None:
        """Warm up the step on each argument.

        `arguments` has one input for each shape that will be timed. The first is the usual shape, and only it
        is warmed up for `warmup.seconds`.
        """
        spec, clock = self.context.spec, self.context.device.latency_clock()
        compiling = compiling and self.context.engine.compiles
        self.context.progress(f"{self.name}: {'compiling' if compiling else 'warming up'}", 0, None)
        compiled_since = self.context.engine.watch_compiler(self.name)
        total = setup = 0.0
        versions = input_changes.versions(arguments[0])
        steps, now = 0, self.context.group.now
        for argument in reversed(arguments):
            first = time_once(lambda: step(argument), clock)  # noqa: B023
            self.context.enforce_settings(self.section)
            # A compiled step may record a CUDA graph on its second call, so no time limit applies to it.
            limit = None if compiling else spec.warmup.limit_s
            later = measure(
                repeated(step, argument, 1, spec.warmup.iterations - 1), clock, limit, now=now
            ).seconds
            if (
                argument is arguments[0]
                and (left := spec.warmup.seconds - self.context.group.max_over_ranks(sum(later))) > 0
            ):
                later += measure(repeated(step, argument, 1), clock, left, now=now).seconds
            total += first + sum(later)
            setup += max(first - min(later, default=0.0), 0.0)
            steps += 1 + len(later)
        self._step_s = self.context.group.max_over_ranks(min([first, *later]))
        if spec.dataset.kind == "synthetic" and input_changes.versions(arguments[0]) != versions:
            input_changes.require_settled(step, arguments[0])
        if self.context.device.is_gpu:
            more_s, more_steps = self._warm_up_gpu(step, arguments, compiling)
            total, steps = total + more_s, steps + more_steps
        self.record(warmup_seconds=total, warmup_iterations=steps, first_step_seconds=first)
        if compiling:
            compilation = compiled_since()
            if not (compilation.happened or any(w.code == "compile_unchecked" for w in compilation.warnings)):
                raise Unsupported(
                    f"{self.name}: torch.compile produced no graph, so the time would be eager mode's. "
                    "Unset TORCHDYNAMO_DISABLE, see TORCH_LOGS=dynamo, or pass compile=false."
                )
            # In a model in pieces, that may be one of many, and `graph_breaks` says that some code is eager.
            if compilation.gave_up and not compilation.is_in_pieces:
                raise WrongFigure(NOW_EAGER.format(self.name))
            self.record(compile_seconds=setup, compile_cache_hits=compilation.cache_hits)
            self.section.warnings.extend(compilation.warnings)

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

        def autotune_and_fill() -> None:
            self._autotuning = gpu_warmup.autotune_all_shapes(
                self.context, lambda: run(arguments[:1]), compiled
            )
            gpu_warmup.fill_allocator_cache(self.context, lambda: run(arguments))

        return time_once(autotune_and_fill, self.context.device.latency_clock()), steps

    def check_autotuning(self, timed: AllocatorCounts) -> None:
        """Warn if cuDNN autotuned during the timed steps. `timed` is the allocator's activity in them."""
        self.autotuned = self._autotuning.releases_mean_autotuning and timed.cache_releases > 0
        self.section.warnings += self._autotuning.warnings(self.name, timed)

    @contextlib.contextmanager
    def timed_region(self, items: Callable[[], int] | None = None) -> Iterator[None]:
        """Wrap the timed steps: hold the settings, freeze the garbage collector, and monitor GPU and CPU."""
        device = self.context.device
        self.context.enforce_settings(self.section)
        before = device.allocator_counts()
        others = self.context.spec.instances_per_gpu - 1  # The card's energy would be theirs too.
        with gc_frozen(), self.monitor_gpu(None if others else items, others), self.monitor_contention():
            yield
        self.context.read_back_settings(self.section)
        if device.has_caching_allocator:
            timed = device.allocator_counts().since(before)
            self.record(driver_allocations=timed.driver_allocations)
            self.check_autotuning(timed)

    def time(self, case: Case, clock: Clock, items: int) -> Samples:
        """Take the phase's main measurement. `items` is the planned total of all ranks, for progress."""
        context, spec = self.context, self.context.spec
        context.progress(self.name, 0, items)
        self.drop_warmup_from_peak()
        with self.timed_region(lambda: self.rank_items):
            self.by_rank = self._measure(
                case,
                clock,
                spec.budget_s,
                lambda done: context.progress(self.name, done * context.group.size, items),
            )
        self.record_peak_memory()
        return multi_rank.merge_samples(self.by_rank, spec.budget_s)

    def time_secondary(self, case: Case, clock: Clock, budget_s: float | None) -> Samples:
        """Take a measurement that helps to explain the main one, such as the loader alone."""
        with gc_frozen():
            return multi_rank.merge_samples(self._measure(case, clock, budget_s, None), budget_s)

    def _measure(
        self, case: Case, clock: Clock, budget_s: float | None, progress: Callable[[int], object] | None
    ) -> list[Samples]:
        check_every = self.steps_in(BUDGET_CHECK_PERIOD_S) if self.lockstep else None
        return multi_rank.measure_ranks(self.context.group, case, clock, budget_s, check_every, progress)

    @property
    def rank_items(self) -> int:
        """The number of items that this rank processed in the main measurement."""
        return self.by_rank[self.context.group.rank].total_items

    def steps_in(self, seconds: float) -> int:
        """Estimate from the warm-up how many steps take `seconds`. Every rank gets the same number."""
        return max(1, round(seconds / self._step_s))

    def record_peak_memory(self) -> None:
        peaks = self.context.device.peak_memory()
        if own := self.engine_gpu_memory_mb:
            peaks |= {name: peaks[name] + own for name in ("peak_memory_mb", "peak_reserved_mb")}
            self.section.metrics["engine/gpu_memory_mb"] = own
        self.record(**peaks)

    def drop_warmup_from_peak(self) -> None:
        """Reset the peak memory, so that it leaves out the workspace that autotuning used.

        With CUDA graphs it is not reset, because a graph allocates its memory at capture, in the warm-up.
        """
        device, spec = self.context.device, self.context.spec
        if device.has_cuda_graphs and spec.compile in GRAPH_MODES:
            self.section.notes.append(
                f"With compile={spec.compile}, peak memory includes the warm-up's scratch space."
            )
        elif not uses_cuda_graphs(spec, device):
            device.reset_peak_memory()

    @contextlib.contextmanager
    def monitor_contention(self) -> Iterator[None]:
        """Record how much CPU time the `with` block loses to other work, and warn if that is notable."""
        meter = ContentionMeter()
        yield
        host, used = platform.node(), meter.used_seconds()
        on_this_host = (seconds for name, seconds in self.context.group.gather((host, used)) if name == host)
        others_s = sum(on_this_host) - used
        found = meter.read(0.0 if self.context.spec.instances > 1 else others_s)  # Each has its own cores.
        self.record(cpu_wait_share=found.wait_share, cpu_steal_share=found.steal_share)
        if found.is_notable:
            on_gpu = " That slows a GPU step only if it waits for the host."
            self.section.warnings.append(
                found.warning(self.name, on_gpu if self.context.device.is_gpu else "")
            )

    @contextlib.contextmanager
    def monitor_gpu(self, items: Callable[[], int] | None = None, expected_others: int = 0) -> Iterator[None]:
        """Monitor the GPU during the `with` block, and add the findings to the section.

        `items` is called afterwards, to compute the energy per item. `expected_others` is the number of other
        Runner processes that are expected on the GPU.
        """
        if self.context.card is None:
            yield
            return
        with Monitor(self.context.card, expected_others=expected_others) as monitor:
            yield
        unit, each = ("tokens", self.new_tokens) if self.new_tokens else (self.unit, 1)
        self.section.add(monitor.findings(self.name, each * items() if items else None, unit))


@contextlib.contextmanager
def gc_frozen() -> Iterator[None]:
    """Hide existing objects from the garbage collector. Scanning PyTorch's would pause a step for 100 ms."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()

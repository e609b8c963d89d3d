"""Notice timed steps whose time is not that of the work, and time them again."""

from dataclasses import dataclass, field

from runner.benchmarks.harness import shapes
from runner.benchmarks.harness.batches import timed_batches
from runner.benchmarks.harness.phase import NOW_EAGER, Phase
from runner.benchmarks.harness.workload import TimedStep
from runner.errors import WrongFigure
from runner.result import Samples
from runner.runtime.clocks import Clock, EventClock

TRIES = 4
CLOCK_TOLERANCE, CLOCK_SLACK_S = 0.02, 0.002
"""The steps' times on a GPU may fall short of the wall clock's by this share, and by this much more."""
RECOMPILED = "torch.compile compiled in the timed steps"
CAPTURED = "a CUDA graph was captured in the timed steps"
SKIPPED = "some steps overflowed in fp16 and skipped their update"
UNSEEN = "the GPU's events missed some of the time"
REMEDIES = {
    RECOMPILED: "Find the cause with TORCH_LOGS=recompiles, or pass compile=false.",
    CAPTURED: "Pass cuda_graphs=false.",
    SKIPPED: "Pass precision=bf16.",
    UNSEEN: "Run it again when the machine is quiet.",
}
OTHER_STREAM = (
    "{}: the model leaves work on another CUDA stream, so the host waits for the GPU after each step."
)


@dataclass
class StepWatch:
    """Watches one series of timed steps at a time. Every rank gets the same verdict."""

    phase: Phase
    timed: TimedStep
    clock: Clock = field(init=False)
    """The step's own, until that has twice in a row missed some of the time."""
    _last_fault: str | None = None

    def __post_init__(self) -> None:
        self.clock = self.timed.clock

    def begin(self) -> None:
        self._compiled = self.phase.context.engine.watch_compiler(self.phase.name)
        self._skipped = self.timed.skipped_steps()

    def fault(self, samples: Samples) -> str | None:
        """Return why the steps since `begin` do not count, or None if they do."""
        context, compiled = self.phase.context, self._compiled()
        unseen_s = samples.wall_seconds * (1 - CLOCK_TOLERANCE) - CLOCK_SLACK_S - samples.total_seconds
        if context.group.max_over_ranks(compiled.gave_up):
            raise WrongFigure(NOW_EAGER.format(self.phase.name))
        faults = {
            RECOMPILED: compiled.happened,
            CAPTURED: compiled.captured,
            SKIPPED: self.timed.skipped_steps() > self._skipped,
            UNSEEN: isinstance(self.clock, EventClock) and unseen_s > 0,
        }
        found = next((fault for fault, is_so in faults.items() if context.group.max_over_ranks(is_so)), None)
        if found == self._last_fault == UNSEEN:
            self.clock = context.device.latency_clock()
            self.phase.note(OTHER_STREAM.format(self.phase.name))
        self._last_fault = found
        return found

    def give_up(self, fault: str) -> WrongFigure:
        return WrongFigure(f"{self.phase.name}: no figure, as {fault}, in {TRIES} tries. {REMEDIES[fault]}")


def time_unspoiled(phase: Phase, timed: TimedStep, rank_items: int, planned: int) -> Samples:
    """Take the phase's main measurement, on this rank's `rank_items` of the `planned` items."""
    watch, warnings, has_autotuned = StepWatch(phase, timed), phase.section.warnings, False
    shapes.warm_up_on_feed(phase, timed.step, timed.workload.feed, rank_items)
    before = len(warnings)
    for tries_left in reversed(range(TRIES)):
        del warnings[before:]
        timed.reset()
        watch.begin()
        counts: list[tuple[int, int]] = []
        with timed_batches(timed.workload.feed, rank_items, counts) as batches:
            samples = phase.time(timed.case(batches), watch.clock, planned)
        fault = watch.fault(samples)
        # If cuDNN autotunes in a second pass too, then that is a lasting part of this model's time.
        if (
            not (fault or has_autotuned)
            and tries_left
            and phase.context.group.max_over_ranks(phase.autotuned)
        ):
            fault, has_autotuned = "cuDNN autotuned in the timed steps", True
        if not fault:
            _count_tokens(phase, samples, counts)
            return samples
        phase.note(f"{phase.name}: it was timed again, as {fault}.")
    raise watch.give_up(fault or "")


def _count_tokens(phase: Phase, samples: Samples, counts: list[tuple[int, int]]) -> None:
    """`counts` has the tokens of each of this rank's batches, without padding and with it."""
    if not (counts and counts[0][1]):
        return
    by_rank = phase.context.group.gather(counts)
    # Only the ranks' common steps count if the budget ended them, and all of them otherwise.
    is_whole = sum(each.total_items for each in phase.by_rank) == samples.total_items
    counted = [each for own in by_rank for each in (own if is_whole else own[: len(samples.seconds)])]
    real, padded = map(sum, zip(*counted, strict=True))
    phase.record(padding_share=1 - real / padded)
    if phase.tokens:
        phase.tokens = real / samples.total_items
        phase.record(tokens=real)

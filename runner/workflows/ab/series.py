"""Run pairs of processes until the stopping rule of `ab` is met."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from runner import kinds
from runner.analysis import paired
from runner.analysis.compare import percentiles, watched
from runner.analysis.compare.gate import Gate
from runner.analysis.compare.verdicts import Estimate, make_comparison
from runner.formats import counted
from runner.kinds.common.catalogue import declared, names, shown
from runner.result import accuracy
from runner.result.comparison import Comparison
from runner.result.metric import Use
from runner.result.metrics import PERCENTILES
from runner.workflows.ab.pairs import Pair, PairRunner, SideEnded
from runner.workflows.ab.stopping import STRICT_ALPHA, Stopping
from runner.workflows.batches.fitting import Fitted
from runner.workflows.paired.alternation import Patience
from runner.workflows.paired.turns import BUSY_MACHINE
from runner.workflows.paired.worker_pair import whole_processes_note

NO_SINGLE_STEP = "This benchmark has no single step to alternate, so whole processes alternated."
CHANGES_WITH_TIME = (
    "The ratio changes as the sides run on, so it holds only for the steps that a pair covered. "
    "To cover more, raise --budget."
)
SEVERAL_RANKS = "With several ranks whole runs alternate, which cancels less of the drift."


@dataclass
class Series:
    """The pairs of processes that one `ab` has measured, with notes on how they were run."""

    pairs: list[Pair] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stopped: SideEnded | None = None

    @property
    def counted(self) -> list[Pair]:
        """Return the pairs that other work did not disturb, unless they are too few to compare."""
        quiet = [pair for pair in self.pairs if not pair.is_contended]
        return quiet if len(quiet) > 1 else self.pairs

    @property
    def is_contended(self) -> bool:
        return any(pair.is_contended for pair in self.counted)

    @property
    def caveats(self) -> list[str]:
        found = [BUSY_MACHINE] if self.is_contended else []
        if all(pair.changes_with_time for pair in self.counted):
            found.append(CHANGES_WITH_TIME)
        return found

    @property
    def needs_long_pair(self) -> bool:
        """Short pairs all repeat the same early steps, so the first is long, to see what follows.

        Noise can look like a change with time, so pairs stay long only while each quiet one shows it.
        """
        later = (pair for pair in self.pairs[1:] if not pair.is_contended)
        return all(pair.changes_with_time for pair in (*self.pairs[:1], *later))

    def judged(self, asked: Sequence[str]) -> list[str]:
        """Return the metrics that get a verdict: those asked for, or else the times."""
        measured = dict.fromkeys(metric for pair in self.pairs for metric in pair.blocks)
        main_first = sorted(shown(measured, measured), key=lambda m: Use.BLOCKS not in declared(m).use)
        return list(asked) or [
            m for m in main_first if Use.COMPARE in declared(m).use or m not in watched.unasked(())
        ]

    def comparison(self, metric: str, alpha: float) -> Comparison | None:
        """Compare the sides on a metric other than an accuracy. Return None if either lacks it."""
        if percentile := declared(metric).percentile:
            both = [pair.requests[percentile.of] for pair in self.counted if percentile.of in pair.requests]
            return _of_percentile(metric, both, alpha) if len(both) > 1 else None
        blocks = [pair.blocks[metric] for pair in self.counted if metric in pair.blocks]
        if len(blocks) < 2:
            return None
        change = paired.across_pairs([paired.log_ratio(metric, *sides) for sides in blocks])
        cost = statistics.geometric_mean(paired.typical_cost(metric, sides[0]) for sides in blocks)
        values = [round(declared(metric).as_cost(each), 8) for each in (cost, cost * math.exp(change.value))]
        return make_comparison(metric, change, alpha, values[0], values[1])


def _of_percentile(metric: str, pairs: list[tuple[list[float], list[float]]], alpha: float) -> Comparison:
    """Compare a percentile. Each process's own speed is taken out of its requests, and allowed for apart."""
    medians = np.log([[np.median(side) for side in pair] for pair in pairs])
    factors = 1000 * np.exp(medians.mean(axis=0) - medians)
    a, b = (
        [each * factor[side] for pair, factor in zip(pairs, factors, strict=True) for each in pair[side]]
        for side in (0, 1)
    )
    luck = paired.across_pairs([Estimate(on_b - on_a, 0.0) for on_a, on_b in medians.tolist()])
    return percentiles.compare(metric, a, b, alpha, luck.half_width(alpha))


@dataclass(frozen=True)
class SavedPair:
    """A finished pair, in the journal of `ab`."""

    pair: Pair
    spent_s: float
    why_whole: str | None
    fitted: list[Fitted] | None
    """Each side's batches, if whole runs alternate."""


def run(
    pair_runner: PairRunner,
    stopping: Stopping,
    on_pair: Callable[[int], object],
    clock: Callable[[], float] = time.monotonic,
    earlier: Sequence[SavedPair] = (),
    save: Callable[[Series, SavedPair], object] = lambda series, pair: None,
) -> Series:
    """Go on from the `earlier` pairs, with the budget that they have left. `save` is given each new one."""
    began, why_whole, series = clock(), why_whole_runs(pair_runner), Series()
    if earlier:
        began, why_whole = began - earlier[-1].spent_s, earlier[-1].why_whole
        series.pairs = [each.pair for each in earlier if each.why_whole == why_whole]
        series.notes.append(f"Resumed after {counted(len(series.pairs), 'pair')} of processes.")
        if fitted := earlier[-1].fitted:
            pair_runner.keep_batches(fitted)
    patience = Patience(began + stopping.most_s, clock)
    while not (reason := _why_stop(series, pair_runner.asked, stopping, clock() - began)):
        why_not_shared = series.pairs[-1].why_not_shared if series.pairs else None
        on_pair((number := len(series.pairs)) + 1)
        try:
            if why_whole:
                series.pairs.append(pair_runner.run_whole(number, stopping))
            else:
                series.pairs.append(
                    pair_runner.run_blocks(number, stopping, patience, why_not_shared, series.needs_long_pair)
                )
        except SideEnded as stop:
            if stop.ending.status == "oom" and not why_whole:  # A whole run can lower an automatic batch.
                series, why_whole = (
                    Series(),
                    whole_processes_note("A side does not fit at its first batch size"),
                )
                continue
            series.stopped = stop
            series.notes.append(f"Cut short after {number} pairs of processes.")
            return series
        fitted = pair_runner.fitted if why_whole else None
        save(series, SavedPair(series.pairs[-1], clock() - began, why_whole, fitted))
    why_not_shared = series.pairs[-1].why_not_shared
    if why_whole or why_not_shared:
        series.notes.append(why_whole or whole_processes_note(str(why_not_shared)))
    series.notes.append(
        f"Stopped after {_amount(series, pair_runner)}, in {clock() - began:.0f} s: {reason}."
    )
    return series


def _why_stop(series: Series, asked: Sequence[str], stopping: Stopping, spent_s: float) -> str | None:
    if not series.pairs:
        return None
    judged = series.judged(asked)
    verdicts = stopping.cases * len(judged)
    strict = list(filter(None, (series.comparison(m, STRICT_ALPHA / verdicts) for m in judged)))
    can_decide = stopping.gate is None or Gate(stopping.gate, strict).is_settled
    return stopping.reason(len(series.pairs), spent_s, strict, can_decide)


def _amount(series: Series, pair_runner: PairRunner) -> str:
    timed = kinds.block_metrics(pair_runner.jobs[0].spec.benchmark.kind)
    blocks = sum(
        2 * len(pair.blocks[m][0].costs) for pair in series.counted for m in timed if m in pair.blocks
    )
    text = f"{len(series.counted)} fresh pairs of processes"
    if blocks > 2 * len(series.counted) * len(timed):
        text += f" and {blocks:,} blocks"
        most = max(
            min(sum(side.steps) for side in pair.blocks[m])
            for pair in series.counted
            for m in timed
            if m in pair.blocks
        )
        text += f", with up to {most:,} steps of each side in a pair"
    if disturbed := len(series.pairs) - len(series.counted):
        text += f", besides {disturbed} that other work disturbed"
    return text


def why_whole_runs(pair_runner: PairRunner) -> str | None:
    """Return a note if the comparison needs more than blocks of one step can measure."""
    if any(job.spec.ranks > 1 for job in pair_runner.jobs):
        return SEVERAL_RANKS
    if not all(timed := [kinds.block_metrics(job.spec.benchmark.kind) for job in pair_runner.jobs]):
        return NO_SINGLE_STEP
    # A later phase's peak would include the first phase's model, which stays warm beside it.
    phase = timed[0][0].partition("/")[0]
    peaks = [f"{phase}/peak_{kind}_mb" for kind in ("memory", "reserved", "host_memory")]
    from_blocks = (*names(Use.BLOCKS | Use.COLUMN), *PERCENTILES, *accuracy.METRICS, *peaks)
    other = next((name for name in pair_runner.asked if name not in from_blocks), None)
    return other and whole_processes_note(f"{other} needs a whole run")

"""The search of `bisect`. It knows commits only by their position, and starts no process.

It confirms the change over a range, locates the likeliest step in it, and measures that step on fresh pairs.
Then it measures the parts on either side of the step, and searches any that has changed in the same way.
"""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from runner.analysis import paired, step_location
from runner.analysis.compare.verdicts import ALPHA, Estimate

LEAST_PAIRS = 6
DECIDING_ALPHA = 0.005
"""It is strict because the test is repeated after every pair, and a wrong answer blames someone."""
CERTAINTY = 0.95
MOST = 2 / 3
PAIRS_PER_HALVING = 12
"""Locating gives up after so many. Between two equal steps, every commit is as likely as the next."""
MAIN_SHARE, PART_SHARE, NARROWING_SHARE = 0.4, 0.2, 0.1
"""Of the budget: to confirm the whole change or a step, to confirm a part, and to narrow the steps."""


class Reading(NamedTuple):
    """What one pair of processes has measured."""

    log_ratio: float
    cost: float
    """The earlier commit's value, as a quantity of which less is better."""
    least_error: float = 0.0
    """The part of its standard error that more pairs do not shrink, as for an accuracy on a few images."""
    is_contended: bool = False


class DoesNotRun(Exception):
    """A commit has failed, or does other work than the one that it was measured against."""

    def __init__(self, position: int, reason: str) -> None:
        self.position, self.reason = position, reason


class CommitTimer(Protocol):
    """Measures two commits against each other."""

    @property
    def spent_s(self) -> float: ...

    def measure(self, first: int, last: int) -> Reading: ...


@dataclass
class Range:
    """Two commits, and the pairs that have measured the later against the earlier."""

    first: int
    last: int
    readings: list[Reading] = field(default_factory=list)

    @property
    def counted(self) -> list[Reading]:
        """Those that other work did not disturb, unless they are too few."""
        quiet = [each for each in self.readings if not each.is_contended]
        return quiet if len(quiet) >= LEAST_PAIRS else self.readings

    @property
    def change(self) -> Estimate:
        found = paired.across_pairs([Estimate(each.log_ratio, 0.0) for each in self.counted])
        least = max(each.least_error for each in self.counted)
        return found if found.standard_error >= least else Estimate(found.value, least)

    def is_below(self, other: "Range", share: float = 1.0, alpha: float = ALPHA) -> bool:
        """Whether its change is clearly less than this share of the other's, in the other's direction."""
        whole = other.change
        part = Estimate(share * whole.value, share * whole.standard_error, whole.degrees_of_freedom)
        rest = part - self.change
        return math.copysign(1, whole.value) * rest.value > rest.half_width(alpha)


@dataclass
class Bisection:
    """Its fields hold what it has found so far, also if a measurement raises an error."""

    commits: int
    timer: CommitTimer
    budget_s: float
    width: float
    negligible: float
    confirmed: list[Range] = field(default_factory=list)
    """Every range that was measured for a verdict. The first is the whole history."""
    probes: dict[int, list[tuple[int, Reading]]] = field(default_factory=lambda: defaultdict(list))
    """By the commit that they were measured against: the single pairs that located a step."""
    skipped: dict[int, str] = field(default_factory=dict)
    steps: list[Range] = field(default_factory=list)
    """Changes with no commit inside them that runs."""
    gradual: list[Range] = field(default_factory=list)
    """Changes that are shared by several commits, each too small to show."""
    unfinished: list[Range] = field(default_factory=list)
    """Changes in which no step has been confirmed."""

    @property
    def whole(self) -> Range:
        return self.confirmed[0]

    def run(self) -> None:
        if not self.has_changed(self._confirm(0, self.commits - 1, MAIN_SHARE, 0.0)):
            return
        self.unfinished.append(self.whole)
        given_up: list[Range] = []
        while waiting := [each for each in self.unfinished if each not in given_up]:
            largest = max(waiting, key=lambda each: abs(each.change.value))
            if not self._divide(largest):
                given_up.append(largest)
        for step in self.steps:
            until = min(self.timer.spent_s + NARROWING_SHARE * self.budget_s / len(self.steps), self.budget_s)
            while step.change.half_width() > self.width and self.timer.spent_s < until:
                step.readings.append(self.timer.measure(step.first, step.last))

    def has_changed(self, measured: Range) -> bool:
        """Whether it has a clear change that is not negligible, in the direction of the whole history's."""
        if len(measured.readings) < paired.MIN_PAIRS:
            return False
        size = self._size(measured)
        return size > max(measured.change.half_width(DECIDING_ALPHA), math.log1p(self.negligible))

    @property
    def is_spread(self) -> bool:
        parts = [*self.steps, *self.unfinished]
        if self.gradual or len(parts) != 1:
            return bool(self.gradual or parts)
        rest = self._size(self.whole) - self._size(parts[0])
        return rest > math.log1p(self.negligible) and parts[0].is_below(self.whole, alpha=DECIDING_ALPHA)

    @property
    def is_finished(self) -> bool:
        """Whether more time would add nothing: each change is explained, or there is none that counts."""
        if self.steps or self.gradual or self.unfinished:
            return not self.unfinished
        return self._size(self.whole) + self.whole.change.half_width() < math.log1p(self.negligible)

    @property
    def culprit(self) -> Range | None:
        """Return the step that explains the change, or clearly most of one that is spread."""
        step = max(self.steps, key=self._size, default=None)
        if step is None or not self.is_spread:
            return step
        parts = sum(map(self._size, [*self.steps, *self.gradual, *self.unfinished]))
        least = self._size(step) - step.change.half_width()
        return step if least > MOST * max(self._size(self.whole), parts) else None

    def _size(self, measured: Range) -> float:
        return math.copysign(1, self.whole.change.value) * measured.change.value

    def _runnable(self, within: Range) -> list[int]:
        return [each for each in range(within.first, within.last + 1) if each not in self.skipped]

    def _confirm(self, first: int, last: int, share: float, matters_from: float) -> Range:
        """Measure until there is a clear change, or no sign of one and none as large as `matters_from`."""
        measured = Range(first, last, [self.timer.measure(first, last)])
        self.confirmed.append(measured)
        until = min(self.timer.spent_s + share * self.budget_s, self.budget_s)
        while len(measured.readings) < paired.MIN_PAIRS or self.timer.spent_s < until:
            measured.readings.append(self.timer.measure(first, last))
            if len(measured.readings) < LEAST_PAIRS:
                continue
            size, margin = self._size(measured), measured.change.half_width()
            least = math.log1p(self.negligible)
            if self.has_changed(measured):
                if margin <= size / 2:
                    break
            elif size + margin < max(matters_from, least) and size < max(margin, least):
                break
        return measured

    def _divide(self, changed: Range) -> bool:
        """Replace a range in `unfinished` by what explains it. Return whether anything does."""
        step = self._step_in(changed)
        if step is None:
            return False
        found = [step] if self.has_changed(step) else []
        self.steps += found
        if found:
            self.unfinished.remove(changed)
        if step is changed:
            return True
        matters_from = self._size(changed) / (2 if found else 3)
        ends = [(changed.first, step.first), (step.last, changed.last)]
        parts = []
        for first, last in ends:
            if first < last and self.timer.spent_s < self.budget_s:
                parts.append(self._confirm(first, last, PART_SHARE, matters_from))
        changed_parts = list(filter(self.has_changed, parts))
        self.unfinished += changed_parts
        if found:
            return True
        is_measured = len(parts) == sum(first < last for first, last in ends)
        if not changed_parts and is_measured and all(each.is_below(changed) for each in (step, *parts)):
            self.gradual.append(changed)
        elif not changed_parts:
            return False
        self.unfinished.remove(changed)
        return True

    def _step_in(self, changed: Range) -> Range | None:
        """Return the likeliest step, measured anew, since the pairs that chose it would flatter it."""
        while len(self._runnable(changed)) > 2:
            if self.timer.spent_s >= self.budget_s:
                return None
            try:
                return self._confirm(*self._locate(changed), MAIN_SHARE, self._size(changed) / 3)
            except DoesNotRun as failure:
                if failure.position in (changed.first, changed.last):
                    raise
                self.skipped[failure.position] = failure.reason
        return changed

    def _locate(self, changed: Range) -> tuple[int, int]:
        commits, probes = self._runnable(changed), self.probes[changed.first]
        noise = statistics.stdev(each.log_ratio for each in changed.readings)
        until = (self.timer.spent_s + self.budget_s) / 2
        most = len(probes) + PAIRS_PER_HALVING * math.log2(len(commits))
        while True:
            inner = [(at, each.log_ratio) for at, each in probes if at in commits[1:-1]]
            chances = step_location.probabilities(commits, inner, changed.change, noise)
            if chances.max() >= CERTAINTY or len(probes) >= most or self.timer.spent_s >= until:
                return commits[chances.argmax()], commits[chances.argmax() + 1]
            position = step_location.most_telling(commits, chances)
            probes.append((position, self.timer.measure(changed.first, position)))

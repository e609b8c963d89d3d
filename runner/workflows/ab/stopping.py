"""The stopping rule of `ab`: how long each pair of processes is timed, and whether another one runs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from runner.analysis.paired import MIN_PAIRS
from runner.result.comparison import Comparison

MIN_PAIRS_TO_STOP = 6
TARGET_PAIRS = 16
GATE_CAP_S = 600.0
"""Without `--budget`, a gate that cannot decide measures on for at most this long in all."""
REPORTED_ALPHA = 0.03
"""The level of the interval that is reported as 95%. Stopping early favours series of low variance."""
STRICT_ALPHA = 0.01
"""The level for stopping. It is strict because the test is repeated after every pair."""


@dataclass(frozen=True)
class Stopping:
    """When `ab` has measured enough."""

    budget_s: float
    width: float
    gate: float | None = None
    """A limit of `--fail-above`, to measure on past the budget until it is passed or failed."""
    cases: int = 1
    """The comparisons in its suite, whose intervals must all hold together."""

    @property
    def most_s(self) -> float:
        return self.budget_s if self.gate is None else max(self.budget_s, GATE_CAP_S)

    def pair_seconds(self, setup_s: float, is_long: bool) -> float:
        """Return how long to time a pair: long enough to be worth its set-up, short enough to run several.

        Every pair starts afresh, so a late stall would escape short ones. A long pair shows it.
        """
        longest = max(self.budget_s / (MIN_PAIRS + 1) - setup_s, 0.0)
        return longest if is_long else min(max(self.budget_s / TARGET_PAIRS - setup_s, setup_s), longest)

    def reason(
        self, pairs: int, spent_s: float, strict: Sequence[Comparison], can_decide: bool
    ) -> str | None:
        """Return why to stop, or None to run another pair.

        `strict` has the comparisons that more pairs would sharpen, at STRICT_ALPHA. Except for a gate, the
        ratio itself is not consulted, so that stopping early cannot favour a verdict.
        """
        if pairs > 1 and not strict:
            return "more would add nothing"
        if pairs < MIN_PAIRS:
            return None
        after_another_s = spent_s + spent_s / pairs
        if not can_decide:
            is_capped = after_another_s > self.most_s
            return f"a gate measures for at most {self.most_s:.4g} s" if is_capped else None
        if pairs >= MIN_PAIRS_TO_STOP and all(map(self._is_narrow, strict)):
            return f"the 99% confidence interval was within ±{100 * self.width:g}%"
        if after_another_s <= self.budget_s:
            return None
        if self.gate is not None:
            return "the gate could decide"
        return f"the budget of {self.budget_s:.4g} s had no room for another pair"

    def _is_narrow(self, each: Comparison) -> bool:
        return bool(each.low and each.high and math.sqrt(each.high / each.low) <= 1 + self.width)

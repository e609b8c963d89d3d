"""The stopping rule of `tune`: time a trial until its speed is known, and whether it is the best."""

from dataclasses import dataclass

from runner.analysis.compare.verdicts import NEGLIGIBLE, Estimate
from runner.workflows.paired.turns import Turns

RACE_S = 5.0
"""The longest that a trial alternates with the default, on a quiet machine."""
PRECISE = 0.08
"""A trial stops early only once its blocks give its speed to within this, at 95% confidence."""
STRICT_ALPHA = 0.02
"""The significance level for stopping early. It is strict because the test is repeated as blocks arrive."""
LENIENT_ALPHA = 0.3
"""The significance level for the final decision. It is lenient because `ab` confirms the overall winner."""


@dataclass(frozen=True)
class Race:
    """A trial's race against the best setting so far. Both are timed against the default."""

    best: Estimate
    """The log of the best setting's time over the default's."""

    def is_decided(self, turns: Turns) -> bool:
        own = turns.log_ratio()
        gain = self.best - own
        return own.half_width() < PRECISE and abs(gain.value - NEGLIGIBLE) > gain.half_width(STRICT_ALPHA)

    def is_won(self, turns: Turns) -> bool:
        gain = self.best - turns.log_ratio()
        return gain.value > max(NEGLIGIBLE, gain.half_width(LENIENT_ALPHA))

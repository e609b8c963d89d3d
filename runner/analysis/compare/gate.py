"""`--fail-above`: decide whether B is worse than A by more than a limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from runner.kinds.common.catalogue import find
from runner.result.comparison import Comparison


@dataclass(frozen=True)
class Gate:
    """It passes only if every confidence interval rules out a change above the limit."""

    limit: float
    comparisons: Sequence[Comparison]

    def limit_of(self, each: Comparison) -> float:
        """Return the limit, or the smallest change that counts for this metric if that is larger."""
        metric = find(each.metric)
        return max(self.limit, metric.negligible if metric else 0.0)

    @property
    def failures(self) -> list[Comparison]:
        """Return what is incomparable, or significantly worse with a ratio above the limit."""
        return [
            each
            for each in self.comparisons
            if each.verdict == "incomparable"
            or (each.verdict in ("slower", "worse") and (each.ratio or 0) > 1 + self.limit)
        ]

    @property
    def undecided(self) -> list[Comparison]:
        failures = self.failures
        return [each for each in self.comparisons if not self._is_within(each) and each not in failures]

    @property
    def outcome(self) -> Literal["passed", "failed", "undecided"]:
        return "failed" if self.failures else "undecided" if self.undecided else "passed"

    @property
    def is_settled(self) -> bool:
        """Whether one interval lies wholly above the limit, or all lie within it."""
        is_above = ((each.low or 0) > 1 + self.limit_of(each) for each in self.comparisons)
        return any(is_above) or all(map(self._is_within, self.comparisons))

    def _is_within(self, each: Comparison) -> bool:
        return each.high is not None and each.high <= 1 + self.limit_of(each)

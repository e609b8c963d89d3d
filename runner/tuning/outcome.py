"""What a finished search amounts to, in words and figures."""

from dataclasses import dataclass

from runner.comparing.verdicts import Comparison
from runner.messages import Ending
from runner.tuning.trial import Limits, Trial


@dataclass(frozen=True)
class Outcome:
    first: Trial
    best: Trial
    confirmation: Comparison | None = None

    def metrics(self) -> dict[str, float]:
        """Only `ab`'s figure stands as the gain: the search's own is biased by having been picked."""
        found = self.confirmation
        if not (found and found.ratio and found.low and found.high):
            return {}
        ends = {"": found.ratio, "_low": found.high, "_high": found.low}
        return {f"tune/confirmed_speedup{end}": 1 / ratio for end, ratio in ends.items()}

    def summary(self) -> str:
        if self.best is self.first:
            return f"Nothing that was tried beat {self.best.name}."
        if not (self.confirmation and (figures := self.metrics())):
            return f"{self.best.name} was the fastest in the search, but `ab` has not confirmed it."
        speed = "{:.2f}x ({:.2f} to {:.2f})".format(*figures.values())
        doubt = ", which does not confirm a gain" if self.confirmation.verdict == "inconclusive" else ""
        return f"{self.best.name} runs at {speed} the speed of {self.first.name}, by `ab`{doubt}."


def shortfall(best: Trial | None, last: Trial, limits: Limits) -> Ending | None:
    """Why there is no setting to recommend, if there is none."""
    if best is None:
        return Ending("failed", f"No setting was usable. The last, {last.name}: {last.verdict.rstrip('.')}.")
    if best.excess(limits) > 1:
        nearest = f"{best.name}, at {best.step_ms:.3g} ms a step and {best.peak_memory_mb:,.0f} MB"
        return Ending("failed", f"No setting kept to the limits. The nearest was {nearest}.")
    return None

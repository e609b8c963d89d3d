"""Follow one configuration's speed or memory from commit to commit, and tell real steps from drift."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from runner.analysis.compare.timings import timings
from runner.analysis.compare.verdicts import Estimate
from runner.kinds.common import catalogue
from runner.result import Result, environment
from runner.result.drift import between_runs
from runner.result.metric import Use
from runner.spec.run import measured_settings

WINDOW = 3
"""A step must also show between the medians of this many commits before it and after it."""
MIN_COMMITS_FOR_SCATTER = 8
SCATTER_MULTIPLE = 3


@dataclass(frozen=True)
class CommitPoint:
    """A metric at one commit: the median of the runs there."""

    commit: str
    value: float
    result: Result
    """The latest run at that commit."""
    step: float | None
    """If the time really changed here, its ratio to the time before."""


@dataclass(frozen=True)
class Trend:
    """One metric of one configuration on one device, at the commits in the order of their first runs."""

    metric: str
    points: list[CommitPoint]
    drift: float

    @property
    def name(self) -> str:
        return self.points[-1].result.name

    def step_text(self, step: float) -> str:
        words = ("faster", "slower") if catalogue.declared(self.metric).is_speed else ("smaller", "larger")
        return f"{max(step, 1 / step):.2f}x {words[step > 1]}"


def trends(results: Sequence[Result]) -> list[Trend]:
    """Runs that other work disturbed are left out."""
    series: dict[tuple[str, str], dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in sorted(results, key=lambda result: result.started):
        if (commit := _commit(result)) and all(warning.code != "contended" for warning in result.warnings):
            compared = set(catalogue.names(Use.HEADLINE)) & set(catalogue.names(Use.COMPARE))
            for metric in catalogue.shown(compared, result.metrics):
                series[metric, _setup(result)][commit].append(result)
    return [_trend(key[0], series[key]) for key in sorted(series) if len(series[key]) > 1]


def _commit(result: Result) -> str | None:
    code = result.environment.get("model_code") or {}
    source = code if "commit" in code else result.environment.get("git") or {}
    if not source.get("commit"):
        return None
    return source["commit"][:8] + ("+" if source.get("dirty") else "")


def _setup(result: Result) -> str:
    machine = environment.conditions(result, with_code=False)
    return repr(
        [measured_settings(result.config | {"ref": None}), result.environment.get("env_set"), machine]
    )


def _trend(metric: str, by_commit: dict[str, list[Result]]) -> Trend:
    runs = list(by_commit.values())
    drift = between_runs([runs[0][0].environment])
    if not catalogue.declared(metric).is_speed:  # Memory does not drift with the machine.
        drift = catalogue.declared(metric).negligible
    values = [float(np.median([run.metrics[metric] for run in each])) for each in runs]
    logs = np.log([catalogue.declared(metric).as_cost(value) for value in values])
    jumps = np.diff(logs)
    scatter = 1.4826 * float(np.median(np.abs(jumps))) if len(runs) >= MIN_COMMITS_FOR_SCATTER else 0.0
    steps: list[float | None] = [None]
    for at, jump in enumerate(jumps, 1):
        before, after = (timings(each[-1])[metric].estimate for each in runs[at - 1 : at + 1])
        noise = (after - before - Estimate.from_half_width(0, math.log1p(drift))).half_width()
        lasting = float(np.median(logs[at : at + WINDOW]) - np.median(logs[max(at - WINDOW, 0) : at]))
        is_step = min(abs(jump), lasting * np.sign(jump)) > max(noise, SCATTER_MULTIPLE * scatter)
        is_step &= abs(jump) > abs(lasting) / 2  # Otherwise the change is that of a step nearby.
        steps.append(math.exp(lasting) if is_step else None)
    points = zip(by_commit, values, (each[-1] for each in runs), steps, strict=True)
    return Trend(metric, [CommitPoint(*point) for point in points], drift)

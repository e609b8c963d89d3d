"""Start the script, and run it until it is warm."""

import contextlib
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from runner.benchmarks.script import in_force
from runner.benchmarks.script.process import CannotIsolate, Launch, ScriptJob, ScriptProcess
from runner.errors import InputError, ScriptFailed
from runner.formats import counted
from runner.runtime.hardware import host
from runner.script_hooks.protocol import StepReport, Window
from runner.script_hooks.steps import LONGEST_WAIT_S

NO_UPDATE = (
    "The script has built an optimizer, but has run {0} passes for {1:g} s without an update. "
    "To time those passes, pass benchmark.step={0}. To wait for training, pass benchmark.step=optimizer."
)
READ_ON_IMPORT = (*host.VARIABLES, "TORCH_")
READ_LATER = (*host.SET_BY_TORCH, "CUDA_", "KMP_DUPLICATE_LIB_OK", "KMP_INIT_AT_FORK")
"""Those of them that a reused import still obeys, or that libraries set themselves."""


class StepsChanged(Exception):
    """What was taken for the script's steps came before its training, or before its main model."""


class _StartAgain(Exception):
    def __init__(self, job: ScriptJob, launch: Launch, observes: bool) -> None:
        self.how = job, launch, observes


@dataclass
class WarmScript:
    """A script that is held between two steps."""

    job: ScriptJob
    launch: Launch
    process: ScriptProcess
    observes: bool
    pid: int = 0
    """Of the process that takes the steps."""
    facts: dict[str, Any] = field(default_factory=dict)
    startup_s: float = 0.0
    warmup: list[float] = field(default_factory=list)
    """The seconds of each step after the first that has been left untimed."""
    warmup_draws: list[dict[str, list[float]]] = field(default_factory=list)
    warmup_results: list[list[float]] = field(default_factory=list)
    macs_by_type: dict[str, int] | None = None
    has_ended: bool = False

    def run(self, window: Window, label: str) -> StepReport:
        report = self.process.run(window, label)
        self.facts, self.has_ended = report.facts or self.facts, report.is_last
        if report.unused_step:
            raise InputError(NO_UPDATE.format(report.unused_step, LONGEST_WAIT_S))
        if report.is_first:
            self.begin(report)
            raise StepsChanged
        return report

    def begin(self, first: StepReport) -> None:
        self.pid, self.facts, self.startup_s = (
            first.pid,
            first.facts,
            time.perf_counter() - self.process.started,
        )
        self.warmup, self.warmup_draws, self.warmup_results = [], [], []

    def skip(self, window: Window, may_end: bool = False) -> StepReport:
        """Run untimed steps."""
        report = self.run(window, "warming up")
        self.warmup += report.seconds
        self.warmup_draws += report.draws
        self.warmup_results += report.results
        if report.is_last and not may_end:
            raise self.process.failure(
                f"The script ended after {counted(len(self.warmup) + 1, 'step')}, within the warm-up. "
                "Give it more to do, or lower warmup.iterations and warmup.seconds."
            )
        return report

    def skip_to(self, steps: int, may_end: bool = False) -> None:
        """Run untimed steps until this many have followed the first."""
        if steps > len(self.warmup):
            self.skip(Window(steps - len(self.warmup)), may_end)

    def warm_up(self, seconds: float) -> None:
        while True:
            with contextlib.suppress(StepsChanged):
                return self._warm_up(seconds)

    def _warm_up(self, seconds: float) -> None:
        warmup = self.job.spec.warmup
        if self.observes:
            self.macs_by_type = self._observe()
        left = max(warmup.iterations - len(self.warmup), 1)
        self.skip(Window(left, most_seconds=warmup.limit_s, is_warm=False, describes=True))
        in_force.require(self.job.spec, self.facts, self.macs_by_type if self.observes else {})
        # Loaders have filled their queues during the slow first steps, so the next few do not wait for data.
        queued = [
            min(each["prefetch"], each["batches"] or math.inf)
            for each in self.facts["loaders"]
            if each["is_used"]
        ]
        steps = math.ceil(max(queued, default=0) / max(self.facts["backward_passes"], 1))
        if steps or seconds > sum(self.warmup[-left:]):
            self.skip(Window(max(steps, 1), max(seconds - sum(self.warmup[-left:]), 0.0), warmup.limit_s))

    def _observe(self) -> dict[str, int] | None:
        try:
            return self.skip(Window(watch="types", is_warm=False)).watched.get("macs_by_type")
        except ScriptFailed:  # Not every operator can be observed. If that was not the cause, it fails again.
            if self.has_ended:
                raise
            raise _StartAgain(self.job, self.launch, False) from None


@contextlib.contextmanager
def started(job: ScriptJob, launch: Launch, observes: bool, warmup_s: float = 0.0) -> Iterator[WarmScript]:
    """Yield the warm script. Its `job` and `launch` are those that worked, for any later start."""
    while True:
        with ScriptProcess(job, launch) as process:
            script = WarmScript(job, launch, process, observes)
            try:
                _reach_first_step(script)
                script.warm_up(warmup_s)
            except _StartAgain as again:
                job, launch, observes = again.how
                continue
            yield script
            return


@contextlib.contextmanager
def again(earlier: WarmScript, times_calls: bool = False) -> Iterator[WarmScript]:
    """Start the script again, and yield it after as many steps as `earlier` left untimed."""
    job = replace(earlier.job, spec=earlier.job.spec.with_step(earlier.facts["step"]))
    launch = Launch(times_calls=times_calls, writes_to_temporary=earlier.launch.writes_to_temporary)
    with started(job, launch, observes=False) as script:
        script.skip_to(len(earlier.warmup))
        yield script


def _reach_first_step(script: WarmScript) -> None:
    job, launch = script.job, script.launch
    try:
        first = script.process.first_report()
    except CannotIsolate:
        if launch.writes_to_temporary:
            raise
        raise _StartAgain(job, replace(launch, writes_to_temporary=True), script.observes) from None
    except ScriptFailed:
        if not launch.reuses_imports:
            raise
        raise _StartAgain(job, replace(launch, reuses_imports=False), script.observes) from None
    if first.unused_step and not first.is_last:
        raise InputError(NO_UPDATE.format(first.unused_step, LONGEST_WAIT_S))
    if first.unused_step and job.spec.benchmark.step != "auto":
        asked = f"The script ended without a step of benchmark.step={job.spec.benchmark.step}."
        raise script.process.failure(f"{asked} Pass benchmark.step={first.unused_step}.")
    if first.unused_step:
        raise _StartAgain(replace(job, spec=job.spec.with_step(first.unused_step)), launch, script.observes)
    if launch.reuses_imports and _speed_variables(first.facts["variables"]) != _speed_variables(
        script.process.environ
    ):
        raise _StartAgain(job, replace(launch, reuses_imports=False), script.observes)
    script.begin(first)


def _speed_variables(environ: dict[str, str]) -> dict[str, str]:
    """A script may set these before it imports torch, which then has to be imported anew."""
    names = (name for name in environ if name.startswith(READ_ON_IMPORT) and not name.startswith(READ_LATER))
    return {name: environ[name] for name in names}

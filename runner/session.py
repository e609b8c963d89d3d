"""From a plan to results: measure, save, log, show."""

import contextlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from runner import seats, store
from runner.errors import InputError
from runner.isolation import signals
from runner.plan import Job, Plan
from runner.recorder import Recorder
from runner.report.progress import ProgressLine
from runner.report.terminal import Terminal
from runner.result import Result
from runner.station import Station
from runner.sweeping import cluster, lanes, resuming
from runner.tracking.courier import Courier

STOPPED_BY_TORCHRUN = "torchrun stopped this rank: another rank failed, or the run was interrupted."


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    interrupted: bool = False
    refusal: str | None = None
    """Set when bad input, found only once the work began, ended every job."""


def execute(plan: Plan) -> Outcome:
    line = ProgressLine()
    with signals.deferred() as interrupted:
        try:
            line.show("starting")
            if (seat := seats.from_torchrun()) and seat.rank:
                return _follow(plan.jobs[0], seat.rank, line, interrupted)
            return (_sweep if plan.sweep else _single)(plan, line, interrupted)
        finally:
            line.clear()


def _single(plan: Plan, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    (job,) = plan.jobs
    if job.spec.resume:
        line.say("resume applies to sweeps, so this job runs. Add -m to skip it once it has finished.")
    with Station(plan.jobs, interrupted, line) as station:
        station.prepare(job)
        # MLflow loads while the fork server imports torch, and both are idle before anything is timed.
        courier = Courier(job.tracking_uri, job.spec.tracking.experiment)
        result, refused = station.measure(job, None, job.name)
        if refused and not result.metrics:
            raise InputError(result.error)
        if result.status == "interrupted" and seats.from_torchrun():
            result = replace(result, error=STOPPED_BY_TORCHRUN)
        Recorder(plan, {}, courier, line, interrupted).record(job, result)
    Terminal().closing(job.folder / store.RESULT, courier.advice())
    return Outcome([result], interrupted(), result.error if refused else None)


def _follow(job: Job, rank: int, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    """A rank other than 0 under torchrun. It saves and logs nothing."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Station([job], interrupted, ProgressLine(silent=True)) as station,
    ):
        result, refused = station.measure(replace(job, folder=Path(folder)), None, job.name)
        if result.status not in ("ok", "interrupted") and not refused:
            logs = [(Path(folder) / name).read_text(errors="replace") for name in result.artifacts]
            for text in [*"".join(logs).splitlines()[-40:], f"{result.status}: {result.error}"]:
                line.say(f"rank {rank}: {text}")
    with contextlib.suppress(OSError):
        job.folder.rmdir()  # Hydra made it. Rank 0's, if it is the same, is not empty.
    return Outcome([result], interrupted(), result.error if refused else None)


def _sweep(plan: Plan, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    if plan.cluster:
        cluster.check(plan, line.say)
    with contextlib.ExitStack() as stack:
        plan, finished = stack.enter_context(resuming.opened(plan, line.say, interrupted))
        assert plan.sweep
        pending = [job for job in plan.jobs if job.folder not in finished]
        station = stack.enter_context(Station(plan.jobs, interrupted, line))
        if local := [] if plan.cluster else pending:
            station.prepare(local[0])
        courier = Courier(plan.jobs[0].tracking_uri, plan.jobs[0].spec.tracking.experiment)
        if local:
            station.check(local)
            lanes.check(local[0], station)
        courier.open_sweep(plan.sweep, finished)
        recorder = Recorder(plan, finished, courier, line, interrupted)
        try:
            if plan.cluster:
                cluster.run(plan, pending, recorder, line, logging=not courier.problem)
            elif pending:
                lanes.run(pending, plan.sweep, station, recorder, line, interrupted)
        finally:
            everything = finished | recorder.results
            courier.close_sweep(plan.sweep, resuming.in_order(plan, everything), Path(plan.sweep.folder))
    line.clear()
    results = [recorder.results[job.folder] for job in plan.jobs if job.folder in recorder.results]
    terminal = Terminal()
    terminal.comparison(replace(plan.sweep, jobs=len(plan.jobs)), results)
    if len(results) < len(plan.jobs):
        cause = "fail_fast stopped the sweep" if recorder.failed_fast else "The sweep was interrupted"
        terminal.line(
            f"{cause}. To go on, run it again with resume={'retry' if recorder.failed_fast else 'true'}."
        )
    terminal.closing(Path(plan.sweep.folder), courier.advice())
    hopeless = all(f in recorder.refused or r.status == "skipped" for f, r in recorder.results.items())
    return Outcome(results, interrupted(), results[0].error if results and hopeless else None)

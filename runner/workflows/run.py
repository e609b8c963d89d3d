"""Execute the plan of a run or a sweep: measure each job, then save, upload and print its result."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from runner import scratch
from runner.analysis.ranking import Ranking
from runner.config.plan import Job, Plan
from runner.errors import InputError
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.reporting.terminal import Terminal
from runner.result import Result, store
from runner.spec import rank_info
from runner.workers import signals
from runner.workflows.executor import Executor
from runner.workflows.recorder import Recorder
from runner.workflows.sweep import cluster, rank_jobs, resume, this_host

STOPPED_BY_TORCHRUN = "torchrun stopped this rank: another rank failed, or the run was interrupted."


@dataclass
class Outcome:
    """The results of a run or a sweep, and whether an interruption or bad input ended it."""

    results: list[Result] = field(default_factory=list)
    interrupted: bool = False
    refusal: str | None = None
    """The error, if every job was skipped or ended by bad input that was found only once the work began."""
    unsaved: str | None = None
    """What could not be written where it belongs, and where it went instead."""


def execute(plan: Plan) -> Outcome:
    line = ProgressLine()
    with signals.deferred() as interrupted:
        try:
            line.show("starting")
            if (this_rank := rank_info.from_torchrun()) and this_rank.rank:
                return _run_nonzero_rank(plan.jobs[0], this_rank.rank, line, interrupted)
            return (_sweep if plan.sweep else _single)(plan, line, interrupted)
        finally:
            line.clear()


def _single(plan: Plan, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    (job,) = plan.jobs
    if job.spec.resume:
        line.say(
            "resume applies to sweeps, ab, bisect and tune, so this job runs. "
            "Add -m to skip it once it has finished."
        )
    if job.spec.fail_fast:
        line.say("fail_fast applies to sweeps, so it has no effect on this job.")
    with Executor(plan.jobs, interrupted, line) as executor:
        executor.prepare(job)
        # MLflow loads while the fork server imports torch, and both are idle before anything is timed.
        uploader = Uploader(job.tracking_uri, job.spec.tracking.experiment)
        result, refused = executor.measure(job, None, job.name)
        if refused and not result.metrics:
            raise InputError(result.error)
        if result.status == "interrupted" and rank_info.from_torchrun():
            result = replace(result, error=STOPPED_BY_TORCHRUN)
        Recorder(plan, {}, uploader, line, interrupted).record(job, result)
    unsaved = uploader.unsaved.message()
    Terminal().footer(job.folder / store.RESULT, uploader.status_message(), unsaved)
    return Outcome([result], interrupted(), result.error if refused else None, unsaved)


def _run_nonzero_rank(job: Job, rank: int, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    """Run a rank other than 0 under torchrun. It saves and uploads nothing."""
    with (
        scratch.folder() as folder,
        Executor([job], interrupted, ProgressLine(silent=True)) as executor,
    ):
        result, refused = executor.measure(replace(job, folder=folder), None, job.name)
        if result.status not in ("ok", "interrupted") and not refused:
            logs = [(folder / name).read_text(errors="replace") for name in result.artifacts]
            for text in [*"".join(logs).splitlines()[-40:], f"{result.status}: {result.error}"]:
                line.say(f"rank {rank}: {text}")
    with contextlib.suppress(OSError):
        job.folder.rmdir()  # Remove the empty folder that Hydra made. If rank 0 shares it, it is not empty.
    return Outcome([result], interrupted(), result.error if refused else None)


def _sweep(plan: Plan, line: ProgressLine, interrupted: Callable[[], bool]) -> Outcome:
    if plan.cluster:
        cluster.check(plan, line.say)
    with contextlib.ExitStack() as stack:
        plan, finished = stack.enter_context(resume.opened(plan, line.say, interrupted))
        assert plan.sweep
        pending = [job for job in plan.jobs if job.folder not in finished]
        executor = stack.enter_context(Executor(plan.jobs, interrupted, line))
        local = [] if plan.cluster else pending
        if local:
            executor.prepare(local[0])
        uploader = Uploader(plan.jobs[0].tracking_uri, plan.jobs[0].spec.tracking.experiment)
        if local:
            executor.check(local)
            this_host.check(local[0], executor)
        uploader.open_sweep(plan.sweep, finished, plan.command)
        recorder = Recorder(plan, finished, uploader, line, interrupted)
        rankings: list[Ranking] = []
        try:
            if plan.cluster:
                cluster.run(plan, pending, recorder, line, uploads_itself=not uploader.problem)
            elif pending:
                this_host.run(pending, plan.sweep, executor, recorder, line, interrupted)
            before = finished | recorder.results
            rankings, ranked = rank_jobs.rank(plan, before, executor, line, recorder.stopped, interrupted)
            uploader.save_revised({folder: each for folder, each in ranked.items() if each != before[folder]})
            if not (recorder.stopped() or uploader.unsaved.message()):
                rank_jobs.remove_journals(Path(plan.sweep.folder))
            recorder.results = {folder: ranked[folder] for folder in recorder.results}
            finished |= ranked
        finally:
            everything = resume.in_order(plan, finished | recorder.results)
            uploader.close_sweep(plan.sweep, everything, Path(plan.sweep.folder), rankings)
    line.clear()
    results = [recorder.results[job.folder] for job in plan.jobs if job.folder in recorder.results]
    terminal = Terminal()
    terminal.comparison(replace(plan.sweep, jobs=len(plan.jobs)), results, rankings)
    if len(results) < len(plan.jobs):
        cause = "fail_fast stopped the sweep" if recorder.failed_fast else "The sweep was interrupted"
        terminal.line(
            f"{cause}. To go on, run it again with resume={'retry' if recorder.failed_fast else 'true'}."
        )
    unsaved = uploader.unsaved.message()
    terminal.footer(Path(plan.sweep.folder), uploader.status_message(), unsaved)
    nothing_could_run = all(
        f in recorder.refused or r.status == "skipped" for f, r in recorder.results.items()
    )
    return Outcome(
        results, interrupted(), results[0].error if results and nothing_could_run else None, unsaved
    )

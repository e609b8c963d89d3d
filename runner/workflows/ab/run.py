"""Run `ab`: plan a job for each side, compare the two, then save and upload the result."""

import contextlib
import itertools
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner import kinds, masking
from runner.analysis.compare.findings import Findings
from runner.config import compose
from runner.config.overrides import quoted
from runner.config.plan import Job, Plan
from runner.errors import InputError
from runner.formats import counted
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.result import Result, Sweep, accuracy
from runner.workers import signals
from runner.workers.launcher import Launcher, preload
from runner.workers.messages import Ending
from runner.workflows.ab import result as ab_result
from runner.workflows.ab import series
from runner.workflows.ab.pairs import SIDES, PairRunner
from runner.workflows.ab.stopping import Stopping
from runner.workflows.assemble import now
from runner.workflows.executor import Executor, prepare_folder
from runner.workflows.publish import save_and_upload
from runner.workflows.resuming import fingerprint, journal, unfinished
from runner.workflows.resuming.draft import Draft, earlier_attempts
from runner.workflows.resuming.journal import Heading, Journal

DEFAULT_BUDGET_S = 60.0


@dataclass(frozen=True)
class AbOutcome:
    """What `ab` hands to the command line to print."""

    result: Result
    findings: Findings | None
    """None if `ab` ended before two pairs had finished."""
    folder: Path
    upload_status: str
    unsaved: str | None
    is_contended: bool
    """Whether other work kept taking the CPU from the pairs that count."""


def execute(
    texts: tuple[str, str],
    shared: list[str],
    budget_s: float | None,
    width: float,
    command: str,
    asked: tuple[str, ...] = (),
    variables: Sequence[dict[str, str]] = ({}, {}),
    labels: Sequence[str] = (),
    gate: float | None = None,
) -> AbOutcome:
    """`variables` are added to each side's environment, and `labels` name the sides in place of `texts`.

    `gate` is the limit of `--fail-above`.
    """
    plans = _plans(texts, shared)
    a, b = (
        replace(plan.jobs[0], environ=plan.jobs[0].environ | own)
        for plan, own in zip(plans, variables, strict=True)
    )
    jobs = a, b
    _check_metrics(asked, jobs)
    if budget_s is None:  # Without --budget, a budget_s override is the budget of the whole comparison.
        given = [job.spec.budget_s for job in jobs if _overrides_budget(job) and job.spec.budget_s]
        budget_s = max(given, default=None)
    stopping = Stopping(budget_s, width) if budget_s else Stopping(DEFAULT_BUDGET_S, width, gate)
    first, second = (masking.masked_override(text) or "the defaults" for text in labels or texts)
    names = first, second
    line = ProgressLine()
    with contextlib.ExitStack() as stack:
        interrupted = stack.enter_context(signals.deferred())
        stack.callback(line.clear)
        line.show("starting")
        executor = stack.enter_context(Executor(jobs, interrupted, line))
        launchers = (
            executor.launcher,
            stack.enter_context(Launcher(preload([job.spec for job in jobs]), interrupted)),
        )
        executor.lock_devices(*jobs)
        uploader = start_servers_and_uploader(launchers, jobs)
        both = Plan([a, b], None, plans[0].earlier)
        folder, heading, is_resumed = unfinished.choose(subject(jobs, asked), both, line.say)
        jobs = replace(a, folder=folder), replace(b, folder=folder)
        return run_comparison(
            jobs,
            names,
            launchers,
            uploader,
            stopping,
            line,
            None,
            command,
            asked,
            heading=heading,
            resuming=is_resumed,
        )


def subject(jobs: tuple[Job, Job], asked: tuple[str, ...] = ()) -> list[Any]:
    """Return what must be the same for a comparison to go on from another's pairs. Its budget need not be."""
    return ["ab", *fingerprint.job_keys(list(jobs)), *asked]


def _overrides_budget(job: Job) -> bool:
    return any(item.startswith("budget_s=") for item in job.overrides)


def start_servers_and_uploader(launchers: tuple[Launcher, Launcher], jobs: tuple[Job, Job]) -> Uploader:
    """Start the fork servers, and load MLflow while they import torch. All are idle when this returns."""
    for launcher, job in zip(launchers, jobs, strict=True):
        launcher.start(job.environ)
    uploader = Uploader(jobs[0].tracking_uri, jobs[0].spec.tracking.experiment)
    for launcher in launchers:
        launcher.wait_until_ready()
    return uploader


def run_comparison(
    jobs: tuple[Job, Job],
    names: tuple[str, str],
    launchers: tuple[Launcher, Launcher],
    uploader: Uploader,
    stopping: Stopping,
    line: ProgressLine,
    sweep: Sweep | None = None,
    command: str | None = None,
    asked: tuple[str, ...] = (),
    *,
    heading: Heading,
    resuming: bool,
) -> AbOutcome:
    """Compare the two jobs, then save and upload the result. The caller must hold the device locks.

    `sweep` is that of `tune`, whose trials have measured the accuracy already. `heading` is the journal's.
    """
    folder, label = jobs[0].folder, ["starting"]
    saved, draft = Journal(folder / journal.FILE, series.SavedPair, heading, resuming), Draft(folder)
    jobs = replace(jobs[0], replaces=earlier_attempts(folder) if resuming else ()), jobs[1]
    if not saved.earlier:
        prepare_folder(jobs[0])
    pair_runner = PairRunner(
        jobs, launchers, lambda state: line.show(f"{label[-1]} | {state.label}"), asked, scores=not sweep
    )
    request = ab_result.AbRequest(pair_runner, names, stopping, sweep, command, now())

    def save(so_far: series.Series, pair: series.SavedPair) -> None:
        saved.add(pair)
        stopped = Ending(
            "interrupted", f"It stopped after {counted(len(so_far.pairs), 'pair')} of processes."
        )
        draft.save(ab_result.of_series(request, so_far, stopped)[0])

    measured = series.run(
        pair_runner, stopping, lambda number: label.append(f"pair {number}"), earlier=saved.earlier, save=save
    )
    ending = Ending("ok")
    if stop := measured.stopped:
        ending = replace(stop.ending, error=f"{SIDES[stop.side]}: {stop.ending.error}")
        if ending.refused:
            raise InputError(ending.error)
    result, findings = ab_result.of_series(request, measured, ending)
    result = draft.replaced_by(result)
    save_and_upload(result, jobs[0].folder, uploader)
    return AbOutcome(
        result,
        findings,
        jobs[0].folder,
        uploader.status_message(),
        uploader.unsaved.message(),
        measured.is_contended,
    )


def _plans(texts: tuple[str, str], shared: list[str]) -> list[Plan]:
    plans: list[Plan] = []
    for side, text in zip(SIDES, texts, strict=True):
        try:
            arguments = [
                *shared,
                *shlex.split(text),
                *(f"hydra.run.dir={quoted(str(each.jobs[0].folder))}" for each in plans),
            ]
            plan = compose.plan([*arguments, "hydra.output_subdir=null"])
        except ValueError as error:
            raise InputError(f"{side}: {error}") from None
        if plan is None or plan.sweep:
            raise InputError(f"{side} must be one run, not a sweep.")
        if plan.jobs[0].spec.batch_size == "max":
            raise InputError(f"{side}: batch_size=max leaves no memory for the other side. Give a number.")
        plans.append(plan)
    first, second = (plan.jobs[0].spec.benchmark.kind for plan in plans)
    if first != second and not set(kinds.block_metrics(first)) & set(kinds.block_metrics(second)):
        raise InputError(
            f"A is benchmark={first} and B is benchmark={second}, so they share no timing. "
            "Give both the same."
        )
    return plans


def _check_metrics(asked: tuple[str, ...], jobs: tuple[Job, Job]) -> None:
    for name, job in itertools.product(asked, jobs):
        kind, phase = job.spec.benchmark.kind, name.partition("/")[0]
        if phase not in (*kinds.named(kind).phases, "model", "engine", "roofline"):
            raise InputError(
                f"--metric {name}: benchmark={kind} has no phase {phase}. Change one of the two."
            )
        if name in accuracy.METRICS and job.spec.dataset.kind == "synthetic":
            raise InputError(f"--metric {name}: synthetic data has no accuracy. Give a dataset with labels.")

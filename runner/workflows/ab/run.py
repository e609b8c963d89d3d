"""Run `ab`: plan a job for each side, compare the two, then save and upload the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from runner.analysis.compare.findings import Findings
from runner.config.plan import Job, Plan
from runner.errors import InputError
from runner.formats import counted
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.result import Result, Sweep
from runner.workers.launcher import Launcher
from runner.workers.messages import Ending
from runner.workflows.ab import result as ab_result
from runner.workflows.ab import series, session, sides
from runner.workflows.ab.pairs import SIDES, PairRunner
from runner.workflows.ab.stopping import Stopping
from runner.workflows.assemble import now
from runner.workflows.executor import prepare_folder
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


@dataclass(frozen=True)
class PlannedComparison:
    """Two validated jobs, and how to compare them."""

    jobs: tuple[Job, Job]
    names: tuple[str, str]
    stopping: Stopping
    asked: tuple[str, ...]
    earlier: str | None
    """As in a `Plan`."""
    case: str = ""
    """Its name in a suite."""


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
    planned = plan(texts, shared, budget_s, width, asked, gate, variables, labels)
    with session.opened(planned.jobs) as opened:
        return measure(planned, opened, command)


def plan(
    texts: tuple[str, str],
    shared: list[str],
    budget_s: float | None,
    width: float,
    asked: tuple[str, ...],
    gate: float | None,
    variables: Sequence[dict[str, str]] = ({}, {}),
    labels: Sequence[str] = (),
) -> PlannedComparison:
    plans = sides.plans(texts, shared)
    a, b = (
        replace(each.jobs[0], environ=each.jobs[0].environ | own)
        for each, own in zip(plans, variables, strict=True)
    )
    sides.check_metrics(asked, jobs := (a, b))
    budget_s = budget_s or sides.given_budget(jobs)
    stopping = Stopping(budget_s, width) if budget_s else Stopping(DEFAULT_BUDGET_S, width, gate)
    return PlannedComparison(jobs, sides.names(labels or texts, jobs), stopping, asked, plans[0].earlier)


def measure(planned: PlannedComparison, opened: session.Session, command: str) -> AbOutcome:
    (a, b), asked = planned.jobs, planned.asked
    both = Plan([a, b], None, planned.earlier)
    folder, heading, is_resumed = unfinished.choose(subject((a, b), asked), both, opened.line.say)
    return run_comparison(
        (replace(a, folder=folder), replace(b, folder=folder)),
        planned.names,
        opened.launchers,
        opened.uploader,
        planned.stopping,
        opened.line,
        None,
        command,
        asked,
        heading=heading,
        resuming=is_resumed,
        case=planned.case,
    )


def subject(jobs: tuple[Job, Job], asked: tuple[str, ...] = ()) -> list[Any]:
    """Return what must be the same for a comparison to go on from another's pairs. Its budget need not be."""
    return ["ab", *fingerprint.job_keys(list(jobs)), *asked]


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
    case: str = "",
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
    request = ab_result.AbRequest(pair_runner, names, stopping, sweep, command, now(), case)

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

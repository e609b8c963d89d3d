"""Run `bisect`: search the history between two refs, explain the step, then save and upload the result."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from runner.config.plan import Job, Plan
from runner.errors import InputError
from runner.formats import counted
from runner.kinds.common.catalogue import declared
from runner.refs import revisions
from runner.refs.revisions import Commit
from runner.result import Result, Section
from runner.workers.handle import INTERRUPTED, WorkerReport
from runner.workers.messages import Ending
from runner.workflows.ab import session, sides
from runner.workflows.assemble import assemble, now
from runner.workflows.bisect import gained
from runner.workflows.bisect import result as bisect_result
from runner.workflows.bisect.search import Bisection, DoesNotRun
from runner.workflows.bisect.timer import Interrupted, PairTimer, SavedReadings
from runner.workflows.executor import prepare_folder
from runner.workflows.publish import save_and_upload
from runner.workflows.resuming import fingerprint, journal, unfinished
from runner.workflows.resuming.draft import earlier_attempts
from runner.workflows.resuming.journal import Journal

DEFAULT_BUDGET_S = 600.0
SEARCH_SHARE, PROFILING_UNTIL = 0.8, 0.92
"""Of the budget. A round of profiles that begins by then ends about with it."""
GO_ON = "To go on from here, run it again with resume=true and a larger --budget."


@dataclass(frozen=True)
class BisectOutcome:
    """What `bisect` hands to the command line to print."""

    result: Result
    folder: Path
    upload_status: str
    unsaved: str | None


def execute(
    refs: tuple[str, str],
    shared: list[str],
    budget_s: float | None,
    width: float,
    command: str,
    asked: tuple[str, ...],
) -> BisectOutcome:
    if any(each.lstrip("+").startswith("ref=") for each in shared):
        raise InputError("bisect chooses each ref itself. Remove ref, and give GOOD and BAD first.")
    commits = revisions.history(*(revisions.resolve(ref, Path.cwd()) for ref in refs))
    plan = sides.plan([*shared, f"ref={commits[-1].hash}"])
    sides.check_metrics(asked, (job := plan.jobs[0], job))
    budget_s, started = budget_s or sides.given_budget([job]) or DEFAULT_BUDGET_S, now()
    with session.opened([job, job]) as opened:
        subject = ["bisect", commits[0].hash, *fingerprint.job_keys([job]), *asked]
        folder, heading, is_resumed = unfinished.choose(
            subject, Plan([job], None, plan.earlier), opened.line.say
        )
        job = replace(job, folder=folder, replaces=earlier_attempts(folder) if is_resumed else ())
        saved = Journal(folder / journal.FILE, SavedReadings, heading, is_resumed)
        if not saved.earlier:
            prepare_folder(job)
        timer = PairTimer(job, commits, asked, budget_s, opened, saved)
        section, ending, is_finished = _search(timer, commits, refs, budget_s, width, opened)
        if saved.earlier:
            section.notes.append(f"Resumed after {counted(len(saved.earlier), 'pair')} of processes.")
        settings = {"good": refs[0], "bad": refs[1], "budget_s": budget_s, "width": width}
        result = _result(job, started, WorkerReport(0, section, ending), settings, command)
        save_and_upload(result, folder, opened.uploader, can_resume=not is_finished)
    return BisectOutcome(result, folder, opened.uploader.status_message(), opened.uploader.unsaved.message())


def _search(
    timer: PairTimer,
    commits: list[Commit],
    refs: tuple[str, str],
    budget_s: float,
    width: float,
    opened: session.Session,
) -> tuple[Section, Ending, bool]:
    """Return what was found, how it ended, and whether more time would add nothing."""
    search = Bisection(len(commits), timer, SEARCH_SHARE * budget_s, width, 0.0)
    ending, more = Ending("ok"), Section()
    try:
        if others := timer.choose_metric():
            more.notes.append(
                f"It followed {timer.metric}, which changed more clearly than {', '.join(others)}."
            )
        search.negligible = declared(timer.metric).negligible
        search.run()
        more.add(_explain(search, timer, budget_s, opened))
    except Interrupted:
        ending = INTERRUPTED
    except DoesNotRun as failure:
        name = {0: refs[0], len(commits) - 1: refs[1]}.get(
            failure.position, commits[failure.position].hash[:10]
        )
        if timer.pairs == 1:
            raise InputError(f"bisect needs both ends to run. {name}: {failure.reason}") from None
        ending = Ending("failed", f"{name} had run before, and then did not. {failure.reason}")
    section = bisect_result.section(search, commits, timer.metric)
    section.metrics["bisect/pairs"] = timer.pairs
    for each in (timer.described, more):
        section.add(each)
    if ending.status == "ok":
        section.notes.append(
            f"It measured {counted(timer.pairs, 'pair')} of processes in {timer.spent_s:.0f} s."
        )
        section.notes += [] if search.is_finished else [GO_ON]
    return section, ending, ending.status == "ok" and search.is_finished


def _explain(search: Bisection, timer: PairTimer, budget_s: float, opened: session.Session) -> Section:
    if not ((step := search.culprit) and declared(timer.metric).is_speed):
        return Section()
    deadline = time.monotonic() + PROFILING_UNTIL * budget_s - timer.spent_s
    return gained.find(
        (timer.job_at(step.first), timer.job_at(step.last)),
        timer.metric.partition("/")[0],
        bisect_result.comparison(timer.metric, step).ratio or 1.0,
        "gpu" in timer.described.environment,
        opened,
        lambda: time.monotonic() < deadline,
    )


def _result(
    job: Job, started: str, report: WorkerReport, settings: dict[str, object], command: str
) -> Result:
    result = assemble(job, None, started, [report])
    return replace(
        result,
        name=f"bisect: {settings['good']} to {settings['bad']}",
        kind="bisect",
        command=command,
        config=result.config | {"ref": None, "bisect": settings},
        overrides=[each for each in result.overrides if not each.startswith("ref=")],
    )

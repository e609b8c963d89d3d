"""Rank a sweep's jobs once they have all run: by paired timing where that is possible."""

import contextlib
import hashlib
import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from runner import kinds, scratch
from runner.analysis import paired_figure, ranking, standings
from runner.analysis.paired import MIN_PAIRS
from runner.analysis.ranking import Ranking
from runner.config.plan import Job, Plan
from runner.kinds.common.catalogue import declared
from runner.reporting.progress import ProgressLine
from runner.result import Result, RunWarning
from runner.result.metric import Use
from runner.runtime.hardware import contention
from runner.spec.run import NO_LEARNING
from runner.workers.launcher import Launcher, preload
from runner.workers.warm_worker import WorkerEnded
from runner.workflows.executor import Executor
from runner.workflows.paired.turns import BUSY_MACHINE
from runner.workflows.paired.worker_pair import whole_processes_note
from runner.workflows.resuming.journal import Heading, Journal
from runner.workflows.sweep import demands
from runner.workflows.sweep.paired_timing import Allowance, PairedTiming, SavedRound

SHARE = 0.25
"""Paired timing is planned to take this share of the time that the jobs took."""
BUSY_SHARE, BUSY_S_PER_JOB = 3.0, 8.0
"""If other work takes the CPU, it may take the lesser of this share and this many seconds for each job."""
SHORT_BUDGET_S = 30
"""Jobs with a smaller `budget_s` get the ranking time of jobs with this one."""
SHORT_WARMUP_S = 0.02
JOURNALS = "unfinished-ranking-*.jsonl"


class RankedJobs(NamedTuple):
    """A sweep's rankings, and its results by folder with the figures that the rankings gave them."""

    rankings: list[Ranking]
    results: dict[Path, Result]


def will_be_paired(plan: Plan, job: Job) -> bool:
    """Return whether the job's speeds are going to be replaced, unless the sweep is stopped before that."""
    timed = kinds.block_metrics(job.spec.benchmark.kind)
    return (
        len(plan.jobs) > 1
        and bool(timed)
        and not (_why_not_pairable(plan) or _why_not_in_blocks(timed[0], [job]))
    )


def rank(
    plan: Plan,
    results: dict[Path, Result],
    executor: Executor,
    line: ProgressLine,
    stopped: Callable[[], bool],
    interrupted: Callable[[], bool],
) -> RankedJobs:
    """`results` has the results by folder, with those of earlier starts. A saved paired ranking is reused."""
    assert plan.sweep
    jobs = {results[job.folder].id: job for job in plan.jobs if job.folder in results}
    latest = {key: results[job.folder] for key, job in jobs.items()}
    saved = [
        *standings.rankings(list(latest.values())),
        *ranking.load(Path(plan.sweep.folder) / ranking.FILE),
    ]
    found, kept = [], []
    with Launcher(preload([job.spec for job in plan.jobs]), interrupted) as second:
        for metric, members in ranking.comparable_groups(list(latest.values())):
            earlier = ranking.matching([each for each in saved if each.paired], metric, members)
            if earlier and len(earlier.jobs) == len(members):
                found.append(earlier)
                kept.append(earlier)
                continue
            group = [paired_figure.restored(latest[each.id], metric.partition("/")[0]) for each in members]
            own_jobs = [jobs[result.id] for result in group]
            if reason := _why_not_pairable(plan) or ("the sweep was stopped" if stopped() else ""):
                new = ranking.unpaired(metric, group, reason)
            elif reason := _why_not_in_blocks(metric, own_jobs):
                in_turn = None if plan.jobs[0].spec.resume else ranking.from_repeats(metric, group)
                new = in_turn or ranking.unpaired(metric, group, reason)
            else:
                new, group = _paired(metric, own_jobs, group, executor, second, line, Path(plan.sweep.folder))
            found.append(new)
            latest |= {result.id: result for result in group}
    fresh = [each for each in found if each not in kept]
    final = {
        jobs[result.id].folder: result for result in standings.settled(list(latest.values()), fresh, kept)
    }
    left_out = {folder: standings.withdrawn(r, fresh) for folder, r in results.items() if folder not in final}
    return RankedJobs(found, final | left_out)


def _why_not_pairable(plan: Plan) -> str:
    if not all(job.spec.ranking for job in plan.jobs):
        return "ranking=false"
    if plan.cluster:
        return "they ran on a cluster"
    return "they ran on a pool of GPUs" if plan.jobs[0].spec.gpu_pool else ""


def _why_not_in_blocks(metric: str, jobs: list[Job]) -> str:
    remedy = f"(repeats={MIN_PAIRS} has them take turns)"
    if Use.BLOCKS not in declared(metric).use:
        return f"this benchmark has no single step to alternate {remedy}"
    if any(job.spec.batch_size == "max" for job in jobs):
        return f"batch_size=max leaves no memory for a second worker {remedy}"
    return f"some have several ranks {remedy}" if any(job.spec.ranks > 1 for job in jobs) else ""


def _paired(
    metric: str,
    jobs: list[Job],
    group: list[Result],
    executor: Executor,
    second: Launcher,
    line: ProgressLine,
    sweep_folder: Path,
) -> tuple[Ranking, list[Result]]:
    """Time the jobs in pairs. Return their ranking, and their results with the paired figures."""
    phase = metric.partition("/")[0]
    if not all(phase in result.samples for result in group):
        return ranking.unpaired(metric, group, "this benchmark keeps no samples of its steps"), group
    needs = [demands.of(result, metric) for result in group]
    if all(each.drifts for each in needs):
        return ranking.unpaired(metric, group, "the speed of each changes as it runs"), group
    line.show("ranking")
    executor.lock_devices(*jobs)
    with scratch.folder() as folder:  # The workers' logs must not add to the jobs' own.
        again = [_as_measured(job, r, phase, folder) for job, r in zip(jobs, group, strict=True)]
        second.start(again[demands.reference(needs)].environ)
        second.wait_until_ready()
        launchers = second, executor.launcher
        timing = PairedTiming(metric, again, needs, launchers, _allowance(jobs, group, phase), line.show)
        try:
            timing.run(_journal(metric, group, sweep_folder))
        except WorkerEnded as ended:
            reason = f"{ended.worker.job.name} ended with {ended.ending.status} as it was timed again"
            return ranking.unpaired(metric, group, reason), group
    if timing.is_contended and not any(paired_figure.was_contended(result, phase) for result in group):
        return ranking.unpaired(metric, group, "other work took the CPU once they had run"), group
    group = [
        paired_figure.applied(r, metric, figure) for r, figure in zip(group, timing.figures(), strict=True)
    ]
    rounds = timing.rounds
    amount = "1 round" if len(rounds) == 1 else f"{len(rounds)} rounds"
    method = f"The jobs were timed in alternation, in {amount} of fresh processes."
    notes = [whole_processes_note(reason) for reason in dict.fromkeys(timing.not_shared.values())]
    if timing.is_contended:
        warning = RunWarning("contended", f"{phase}: {BUSY_MACHINE}", contention.REMEDY, phase)
        group = [replace(result, warnings=[*result.warnings, warning]) for result in group]
    return replace(ranking.from_rounds(metric, group, rounds, method), notes=notes), group


def _journal(metric: str, group: list[Result], sweep_folder: Path) -> Journal[SavedRound]:
    name = hashlib.sha256(repr([metric, *(result.id for result in group)]).encode()).hexdigest()[:12]
    return Journal(sweep_folder / JOURNALS.replace("*", name), SavedRound, Heading([name], {}), resuming=True)


def remove_journals(sweep_folder: Path) -> None:
    """Call this once the ranked figures are saved."""
    with contextlib.suppress(OSError):
        for file in sweep_folder.glob(JOURNALS):
            file.unlink()


def _as_measured(job: Job, result: Result, phase: str, folder: Path) -> Job:
    """Return the job at the batch size that it ran at, which memory or a small set may have lowered."""
    changes: dict[str, object] = {}
    if f"{phase}/batch_size" in result.metrics:
        changes["batch_size"] = int(result.metrics[f"{phase}/batch_size"])
    if "warmup.seconds" not in job.given_keys and result.environment.get("device") == "cpu":
        changes["warmup"] = job.spec.warmup.model_copy(update={"seconds": SHORT_WARMUP_S})
    spec = job.spec.model_copy(update=changes)
    if result.model.get("optimizer_settings", {}).get("lr") == NO_LEARNING:
        spec = spec.without_learning()
    return replace(job, spec=spec, folder=folder)


def _allowance(jobs: list[Job], group: list[Result], phase: str) -> Allowance:
    spent = sum(_seconds_of_phase(result, phase) for result in group)
    planned = SHARE * spent
    is_short = all(job.spec.budget_s and job.spec.budget_s < SHORT_BUDGET_S for job in jobs)
    if is_short and any(_spent_its_budget(job, r, phase) for job, r in zip(jobs, group, strict=True)):
        # A short budget must not leave too little time for several rounds.
        planned = max(planned, min(spent, SHARE * SHORT_BUDGET_S * len(group)))
    return Allowance(planned, max(planned, min(BUSY_S_PER_JOB * len(group), BUSY_SHARE * spent)))


def _spent_its_budget(job: Job, result: Result, phase: str) -> bool:
    return result.samples[phase][0].wall_seconds >= (job.spec.budget_s or math.inf)


def _seconds_of_phase(result: Result, phase: str) -> float:
    """Return the phase's part of the time that the job took."""
    timed = {name: sum(each.wall_seconds for each in samples) for name, samples in result.samples.items()}
    if len(result.processes) > 1:  # Other jobs ran between its repeats.
        return timed[phase]
    elapsed = datetime.fromisoformat(result.finished) - datetime.fromisoformat(result.started)
    return timed[phase] + max(elapsed.total_seconds() - sum(timed.values()), 0.0) / len(timed)

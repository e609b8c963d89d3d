"""Rank a sweep's jobs once they have all run: by paired timing where that is possible."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from runner.config.plan import Job, Plan
from runner.reporting.progress import ProgressLine
from runner.result import Result, ranking
from runner.result.metric import Use
from runner.result.metrics import declared
from runner.result.ranking import Ranking
from runner.workers.launcher import Launcher, preload
from runner.workers.warm_worker import WorkerEnded, whole_processes_note
from runner.workflows.executor import Executor
from runner.workflows.sweep.paired_timing import Allowance, PairedTiming

SHARE = 0.25
"""Paired timing is planned to take this share of the time that the jobs took."""
BUSY_SHARE, BUSY_S_PER_JOB = 3.0, 8.0
"""If other work takes the CPU, it may take the lesser of this share and this many seconds for each job."""
DEFAULT_BUDGET_S = 30
SHORT_WARMUP_S = 0.05


def rankings(
    plan: Plan,
    results: dict[Path, Result],
    executor: Executor,
    line: ProgressLine,
    stopped: Callable[[], bool],
    interrupted: Callable[[], bool],
) -> list[Ranking]:
    """`results` has the sweep's results by folder. A paired ranking that is saved is reused."""
    assert plan.sweep
    jobs = {results[job.folder].id: job for job in plan.jobs if job.folder in results}
    stored = ranking.load(Path(plan.sweep.folder) / ranking.FILE)
    found = []
    with Launcher(preload([job.spec for job in plan.jobs]), interrupted) as second:
        for metric, group in ranking.comparable_groups([results[job.folder] for job in jobs.values()]):
            earlier = ranking.matching(stored, metric, group)
            if whole := [each for each in earlier if each.paired and len(each.jobs) == len(group)]:
                found.append(whole[0])
                continue
            members = [jobs[result.id] for result in group]
            reason = _why_not_pairable(plan, stopped())
            if not reason and (reason := _why_not_in_blocks(metric, members)):
                in_turn = not plan.jobs[0].spec.resume and ranking.from_repeats(metric, group)
                found.append(in_turn or ranking.unpaired(metric, group, reason))
                continue
            if not reason:
                try:
                    found.append(_paired(metric, members, group, executor, second, line))
                    continue
                except WorkerEnded as ended:
                    reason = f"{ended.worker.job.name} ended with {ended.ending.status} as it was timed again"
            found.append(ranking.unpaired(metric, group, reason))
    return found


def _why_not_pairable(plan: Plan, stopped: bool) -> str:
    if not all(job.spec.ranking for job in plan.jobs):
        return "ranking=false"
    if plan.cluster:
        return "they ran on a cluster"
    if plan.jobs[0].spec.gpu_pool:
        return "they ran on a pool of GPUs"
    return "the sweep was stopped" if stopped else ""


def _why_not_in_blocks(metric: str, jobs: list[Job]) -> str:
    remedy = f"(repeats={ranking.MIN_ROUNDS} has them take turns)"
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
) -> Ranking:
    phase = metric.partition("/")[0]
    step_ms = [result.metrics.get(f"{phase}/step_ms", result.metrics[metric]) for result in group]
    reference = step_ms.index(min(step_ms))  # Its steps, which every pair repeats, cost the least.
    line.show("ranking")
    executor.lock_devices(*jobs)
    with tempfile.TemporaryDirectory() as folder:  # The workers' logs must not add to the jobs' own.
        again = [
            _as_measured(job, result, phase, Path(folder)) for job, result in zip(jobs, group, strict=True)
        ]
        second.start(again[reference].environ)
        second.wait_until_ready()
        timing = PairedTiming(
            metric, again, reference, (second, executor.launcher), _allowance(jobs, group, phase), line.show
        )
        timing.run()
    rounds = len(timing.rounds)
    method = f"The jobs were timed in alternation, in {rounds} round{'s' * (rounds > 1)} of fresh processes."
    notes = [whole_processes_note(reason) for reason in dict.fromkeys(timing.not_shared.values())]
    if timing.contended_pairs:
        notes.append("Other work kept taking the CPU, so these are the speeds on a busy machine.")
    return replace(ranking.from_rounds(metric, group, timing.rounds, method), notes=notes)


def _as_measured(job: Job, result: Result, phase: str, folder: Path) -> Job:
    """Return the job at the batch size that it ran at, which memory or a small set may have lowered."""
    changes: dict[str, object] = {}
    if f"{phase}/batch_size" in result.metrics:
        changes["batch_size"] = int(result.metrics[f"{phase}/batch_size"])
    if "warmup.seconds" not in job.given_keys and result.environment.get("device") == "cpu":
        changes["warmup"] = job.spec.warmup.model_copy(update={"seconds": SHORT_WARMUP_S})
    return replace(job, spec=job.spec.model_copy(update=changes), folder=folder)


def _allowance(jobs: list[Job], group: list[Result], phase: str) -> Allowance:
    spent = sum(_seconds_of_phase(result, phase) for result in group)
    planned = SHARE * spent
    if all(job.spec.budget_s and job.spec.budget_s < DEFAULT_BUDGET_S for job in jobs):
        # A short budget must not leave too little time for several rounds.
        was_cut = any(f"{phase}/projected_seconds" in result.metrics for result in group)
        planned = max(planned, was_cut * min(spent, SHARE * DEFAULT_BUDGET_S * len(group)))
    return Allowance(planned, max(planned, min(BUSY_S_PER_JOB * len(group), BUSY_SHARE * spent)))


def _seconds_of_phase(result: Result, phase: str) -> float:
    """Return the phase's part of the time that the job took."""
    timed = {name: sum(each.wall_seconds for each in samples) for name, samples in result.samples.items()}
    if len(result.processes) > 1:  # Other jobs ran between its repeats.
        return timed[phase]
    elapsed = datetime.fromisoformat(result.finished) - datetime.fromisoformat(result.started)
    return timed[phase] + max(elapsed.total_seconds() - sum(timed.values()), 0.0) / len(timed)

"""Run `ab`: plan a job for each side, compare the two, then save and upload the result."""

import contextlib
import itertools
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from runner import kinds, masking
from runner.analysis.compare.findings import Findings
from runner.config import compose
from runner.config.overrides import quoted
from runner.config.plan import Job
from runner.errors import InputError
from runner.reporting.mlflow.uploader import Uploader
from runner.reporting.progress import ProgressLine
from runner.result import Result, Section, Sweep, accuracy
from runner.result.summary import with_interval
from runner.workers import signals
from runner.workers.handle import WorkerReport
from runner.workers.launcher import Launcher, preload
from runner.workers.messages import Ending
from runner.workflows.ab import findings as ab_findings
from runner.workflows.ab import series
from runner.workflows.ab.pairs import SIDES, PairRunner
from runner.workflows.ab.stopping import Stopping
from runner.workflows.assemble import assemble, now
from runner.workflows.executor import Executor, prepare_folder
from runner.workflows.publish import save_and_upload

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
    a, b = (
        replace(job, environ=job.environ | own)
        for job, own in zip(_jobs(texts, shared), variables, strict=True)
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
        return run_comparison(jobs, names, launchers, uploader, stopping, line, command=command, asked=asked)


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
) -> AbOutcome:
    """Compare the two jobs, then save and upload the result. The caller must hold the device locks.

    `sweep` is that of `tune`, whose trials have measured the accuracy already.
    """
    started, label = now(), ["starting"]
    prepare_folder(jobs[0])
    pair_runner = PairRunner(
        jobs, launchers, lambda state: line.show(f"{label[-1]} | {state.label}"), asked, scores=not sweep
    )
    measured = series.run(pair_runner, stopping, lambda number: label.append(f"pair {number}"))

    findings, section, ending = None, Section(), Ending("ok")
    if stop := measured.stopped:
        ending = replace(stop.ending, error=f"{SIDES[stop.side]}: {stop.ending.error}")
        if ending.refused:
            raise InputError(ending.error)
    if len(measured.pairs) > 1:  # Finished pairs are kept, whatever ended the series.
        findings, sides = ab_findings.of_series(pair_runner, measured, names)
        section = _section(findings, measured, sides)
        section.warnings = ab_findings.warnings_of(sides)
        findings = ab_findings.with_warnings(findings, sides)
    config: dict[str, Any] = {
        "ab": {"budget_s": stopping.budget_s, "width": stopping.width, "a": names[0], "b": names[1]},
        "tracking": jobs[0].spec.tracking.model_dump(),
    }
    config |= {side.lower(): job.saved_config for side, job in zip(SIDES, jobs, strict=True)}
    command = command or shlex.join(
        ["python", "-m", "runner", "ab", *(job.command.removeprefix("python -m runner ") for job in jobs)]
    )
    result = assemble(jobs[0], sweep, started, [WorkerReport(0, section, ending)])
    result = replace(
        result,
        name=f"ab: {names[0]} | {names[1]}",
        kind="ab",
        command=command,
        overrides=[item for item in jobs[0].overrides if item in jobs[1].overrides],
        config=config,
        caveats=findings.caveats if findings else [],
    )
    save_and_upload(result, jobs[0].folder, uploader)
    return AbOutcome(
        result,
        findings,
        jobs[0].folder,
        uploader.status_message(),
        uploader.unsaved.message(),
        measured.is_contended,
    )


def _jobs(texts: tuple[str, str], shared: list[str]) -> tuple[Job, Job]:
    jobs: list[Job] = []
    for side, text in zip(SIDES, texts, strict=True):
        try:
            arguments = [
                *shared,
                *shlex.split(text),
                *(f"hydra.run.dir={quoted(str(job.folder))}" for job in jobs),
            ]
            plan = compose.plan([*arguments, "hydra.output_subdir=null"])
        except ValueError as error:
            raise InputError(f"{side}: {error}") from None
        if plan is None or plan.sweep:
            raise InputError(f"{side} must be one run, not a sweep.")
        if plan.jobs[0].spec.batch_size == "max":
            raise InputError(f"{side}: batch_size=max leaves no memory for the other side. Give a number.")
        jobs.append(plan.jobs[0])
    first, second = (job.spec.benchmark.kind for job in jobs)
    if first != second and not set(kinds.block_metrics(first)) & set(kinds.block_metrics(second)):
        raise InputError(
            f"A is benchmark={first} and B is benchmark={second}, so they share no timing. "
            "Give both the same."
        )
    return jobs[0], jobs[1]


def _check_metrics(asked: tuple[str, ...], jobs: tuple[Job, Job]) -> None:
    for name, job in itertools.product(asked, jobs):
        kind, phase = job.spec.benchmark.kind, name.partition("/")[0]
        if phase not in (*kinds.named(kind).phases, "model", "engine", "roofline"):
            raise InputError(
                f"--metric {name}: benchmark={kind} has no phase {phase}. Change one of the two."
            )
        if name in accuracy.METRICS and job.spec.dataset.kind == "synthetic":
            raise InputError(f"--metric {name}: synthetic data has no accuracy. Give a dataset with labels.")


def _section(findings: Findings, measured: series.Series, sides: list[Result]) -> Section:
    section = Section(
        environment=sides[0].environment, notes=findings.notes, metrics={"ab/pairs": len(measured.counted)}
    )
    if (name := sides[0].model.get("name")) and name == sides[1].model.get("name"):
        section.model = {"name": name}
    section.tables = {"comparisons": [asdict(each) for each in findings.comparisons]}
    section.tables |= {
        name: rows for name in ("differences", "contributions") if (rows := getattr(findings, name))
    }
    section.tables["blocks"] = [
        {"metric": metric, "pair": number, "a": a, "b": b}
        for number, pair in enumerate(measured.counted, 1)
        for metric, (on_a, on_b) in pair.blocks.items()
        if metric in {each.metric for each in findings.comparisons}
        for a, b in zip(on_a.costs, on_b.costs, strict=True)
    ]
    for each, prefix in [
        (findings.comparisons[0], "ab"),
        *((each, f"ab/{each.metric}") for each in findings.comparisons),
    ]:
        if each.ratio:
            interval = (each.low, each.high) if each.low and each.high else None
            section.metrics |= with_interval(f"{prefix}/ratio", each.ratio, interval)
    return section

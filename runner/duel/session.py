"""From two command lines to a logged verdict."""

import contextlib
import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from runner import compose, credentials, store
from runner.assemble import assemble, now
from runner.comparing.findings import Findings
from runner.duel import series as pairs
from runner.duel.pairs import SIDES, Arena
from runner.errors import InputError
from runner.isolation import signals
from runner.isolation.handle import Report
from runner.isolation.launch import Launcher, preload
from runner.messages import STANDING, Ending
from runner.plan import Job
from runner.report.progress import ProgressLine
from runner.result import Result, Section, Sweep
from runner.station import Station, lay_out
from runner.tracking.courier import Courier

DEFAULT_BUDGET_S = 60.0


@dataclass(frozen=True)
class Duel:
    result: Result
    findings: Findings | None
    """None if it ended before two pairs were done."""
    folder: Path
    advice: str


def execute(
    texts: tuple[str, str], shared: list[str], budget_s: float | None, width: float, command: str
) -> Duel:
    jobs = _jobs(texts, shared)
    if budget_s is None:  # Where the overrides give a budget, they mean it for this.
        given = [job.spec.budget_s for job in jobs if " budget_s=" in job.command and job.spec.budget_s]
        budget_s = max(given, default=DEFAULT_BUDGET_S)
    names = (credentials.masked(texts[0]) or "the defaults", credentials.masked(texts[1]) or "the defaults")
    line = ProgressLine()
    with contextlib.ExitStack() as stack:
        interrupted = stack.enter_context(signals.deferred())
        stack.callback(line.clear)
        line.show("starting")
        station = stack.enter_context(Station(jobs, interrupted, line))
        launchers = (
            station.launcher,
            stack.enter_context(Launcher(preload([job.spec for job in jobs]), interrupted)),
        )
        station.claim(*jobs)
        courier = started_beside(launchers, jobs)
        return contest(jobs, names, launchers, courier, budget_s, width, line, command=command)


def started_beside(launchers: tuple[Launcher, Launcher], jobs: tuple[Job, Job]) -> Courier:
    """MLflow loads while the fork servers import torch, and all are idle when this returns."""
    for launcher, job in zip(launchers, jobs, strict=True):
        launcher.start(job.environ)
    courier = Courier(jobs[0].tracking_uri, jobs[0].spec.tracking.experiment)
    for launcher in launchers:
        launcher.wait_until_ready()
    return courier


def contest(
    jobs: tuple[Job, Job],
    names: tuple[str, str],
    launchers: tuple[Launcher, Launcher],
    courier: Courier,
    budget_s: float,
    width: float,
    line: ProgressLine,
    sweep: Sweep | None = None,
    command: str | None = None,
) -> Duel:
    """Measure, save and log. The caller holds the devices."""
    started, label = now(), ["starting"]
    lay_out(jobs[0])
    arena = Arena(jobs, launchers, lambda state: line.show(f"{label[-1]} | {state.label}"))
    series = pairs.run(arena, budget_s, width, lambda number: label.append(f"pair {number}"))

    findings, section, ending = None, Section(), Ending("ok")
    if stop := series.stopped:
        ending = replace(stop.ending, error=f"{SIDES[stop.side]}: {stop.ending.error}")
        if ending.refused:
            raise InputError(ending.error)
    if len(series.pairs) > 1:  # Finished pairs are kept, whatever ended the series.
        findings, sides = pairs.findings(arena, series, names)
        section = _section(findings, series, sides[0])
        section.warnings = pairs.warnings_of(sides)
    config = {"ab": {"budget_s": budget_s, "width": width}, "tracking": jobs[0].spec.tracking.model_dump()}
    config |= {side.lower(): job.spec.model_dump(mode="json") for side, job in zip(SIDES, jobs, strict=True)}
    command = command or shlex.join(
        ["python", "-m", "runner", "ab", *(job.command.removeprefix("python -m runner ") for job in jobs)]
    )
    result = assemble(jobs[0], sweep, started, [Report(0, section, ending)])
    result = replace(
        result, name=f"ab: {names[0]} | {names[1]}", command=credentials.masked(command), config=config
    )
    store.save(result, jobs[0].folder)
    courier.deliver(result, jobs[0].folder)
    return Duel(result, findings, jobs[0].folder, courier.advice())


def _jobs(texts: tuple[str, str], shared: list[str]) -> tuple[Job, Job]:
    jobs: list[Job] = []
    for side, text in zip(SIDES, texts, strict=True):
        try:
            arguments = [*shared, *shlex.split(text), *(f"hydra.run.dir='{job.folder}'" for job in jobs)]
            plan = compose.plan([*arguments, "hydra.output_subdir=null"])
        except ValueError as error:
            raise InputError(f"{side}: {error}") from None
        if plan is None or plan.sweep:
            raise InputError(f"{side} must be one run, not a sweep.")
        jobs.append(plan.jobs[0])
    first, second = (job.spec.benchmark.kind for job in jobs)
    if first != second and not set(STANDING.get(first, ())) & set(STANDING.get(second, ())):
        raise InputError(
            f"A is benchmark={first} and B is benchmark={second}, so they share no timing. "
            "Give both the same."
        )
    return jobs[0], jobs[1]


def _section(findings: Findings, series: pairs.Series, first: Result) -> Section:
    section = Section(
        environment=first.environment, notes=findings.notes, metrics={"ab/pairs": len(series.pairs)}
    )
    section.tables = {"comparisons": [asdict(each) for each in findings.comparisons]}
    section.tables |= {
        name: rows for name in ("differences", "contributions") if (rows := getattr(findings, name))
    }
    section.tables["blocks"] = [
        {"metric": metric, "pair": number, "a": a, "b": b}
        for number, pair in enumerate(series.pairs, 1)
        for metric, times in pair.times.items()
        for a, b in zip(*times, strict=True)
    ]
    for each, prefix in [
        (findings.comparisons[0], "ab"),
        *((each, f"ab/{each.metric}") for each in findings.comparisons),
    ]:
        if each.ratio and each.low and each.high:
            section.metrics |= {
                f"{prefix}/ratio": each.ratio,
                f"{prefix}/ratio_low": each.low,
                f"{prefix}/ratio_high": each.high,
            }
    return section

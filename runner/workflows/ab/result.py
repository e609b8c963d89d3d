"""Make the result of `ab` from the pairs that it has measured."""

import shlex
from dataclasses import asdict, dataclass, replace
from typing import Any

from runner.analysis.compare.findings import Findings
from runner.result import Result, Section, Sweep
from runner.result.summary import with_interval
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending
from runner.workflows.ab import findings as ab_findings
from runner.workflows.ab import series
from runner.workflows.ab.pairs import SIDES, PairRunner
from runner.workflows.ab.stopping import Stopping
from runner.workflows.assemble import assemble


@dataclass(frozen=True)
class AbRequest:
    """What the result says besides its measurements."""

    pair_runner: PairRunner
    names: tuple[str, str]
    stopping: Stopping
    sweep: Sweep | None
    command: str | None
    started: str
    case: str


def of_series(request: AbRequest, measured: series.Series, ending: Ending) -> tuple[Result, Findings | None]:
    """There are findings once two pairs have finished, whatever ended the series."""
    jobs, names, stopping = request.pair_runner.jobs, request.names, request.stopping
    findings, section = None, Section()
    if len(measured.pairs) > 1:
        findings, sides = ab_findings.of_series(request.pair_runner, measured, names, stopping.cases)
        section = _section(findings, measured, sides)
        section.warnings = ab_findings.warnings_of(sides)
        findings = ab_findings.with_warnings(findings, sides)
    config: dict[str, Any] = {
        "ab": {"budget_s": stopping.budget_s, "width": stopping.width, "a": names[0], "b": names[1]},
        "tracking": jobs[0].spec.tracking.model_dump(),
    }
    if request.case:
        config["ab"]["case"] = request.case
    config |= {side.lower(): job.saved_config for side, job in zip(SIDES, jobs, strict=True)}
    command = request.command or shlex.join(
        ["python", "-m", "runner", "ab", *(job.command.removeprefix("python -m runner ") for job in jobs)]
    )
    result = replace(
        assemble(jobs[0], request.sweep, request.started, [WorkerReport(0, section, ending)]),
        name=": ".join(filter(None, ["ab", request.case, f"{names[0]} | {names[1]}"])),
        kind="ab",
        command=command,
        overrides=[item for item in jobs[0].overrides if item in jobs[1].overrides],
        config=config,
        caveats=findings.caveats if findings else [],
    )
    return result, findings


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

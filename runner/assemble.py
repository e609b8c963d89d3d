"""A job's result, from the reports of its workers."""

import uuid
from datetime import UTC, datetime

from runner.isolation.handle import Report
from runner.merge import merge
from runner.messages import LOG
from runner.plan import Job
from runner.report import charts
from runner.result import SCHEMA, Process, Result, Sweep


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def assemble(job: Job, sweep: Sweep | None, started: str, reports: list[Report]) -> Result:
    sections = [report.found for report in reports]
    ending, found, log = reports[-1].ending, merge(sections), job.folder / LOG
    names = dict.fromkeys(name for section in sections for name in section.samples)
    return Result(
        schema=SCHEMA,
        id=uuid.uuid4().hex,
        name=job.name,
        status=ending.status,
        error=ending.error,
        started=started,
        finished=now(),
        command=job.command,
        sweep=sweep,
        config=job.spec.model_dump(mode="json"),
        environment=found.environment,
        model=found.model,
        metrics=found.metrics,
        scopes=found.scopes,
        tables=found.tables,
        warnings=found.warnings,
        notes=found.notes,
        artifacts=found.artifacts
        + charts.names(found.tables)
        + [LOG] * (log.is_file() and log.stat().st_size > 0),
        samples={
            name: [section.samples[name] for section in sections if name in section.samples] for name in names
        },
        processes=[Process(report.pid, merge([report.found]).metrics) for report in reports if report.pid],
        replaces=list(job.replaces),
    )

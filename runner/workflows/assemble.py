"""Build a job's result from the reports of its workers."""

import uuid
from datetime import UTC, datetime

from runner.analysis import price
from runner.analysis.aggregate import merge
from runner.config import unused_keys
from runner.config.plan import Job
from runner.reporting import charts
from runner.result import SCHEMA, Process, Result, Sweep, drift
from runner.workers.handle import WorkerReport
from runner.workers.messages import LOG


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def assemble(job: Job, sweep: Sweep | None, started: str, reports: list[WorkerReport]) -> Result:
    sections = [report.section for report in reports]
    ending, merged, log = reports[-1].ending, merge(sections), job.folder / LOG
    merged.add(price.costs(job.spec.benchmark.kind, merged.metrics, job.spec.price_per_hour))
    names = dict.fromkeys(name for section in sections for name in section.samples)
    variables = job.saved_variables(job.env_set)
    artifacts = merged.artifacts + charts.names(merged.tables)
    if log.is_file() and log.stat().st_size > 0:
        artifacts.append(LOG)
    return Result(
        schema=SCHEMA,
        id=uuid.uuid4().hex,
        name=job.name,
        kind=job.spec.benchmark.kind,
        status=ending.status,
        error=ending.error,
        started=started,
        finished=now(),
        command=job.command,
        sweep=sweep,
        config=job.saved_config,
        environment=merged.environment | ({"env_set": variables} if variables else {}),
        model=merged.model,
        metrics=merged.metrics,
        scopes=merged.scopes,
        tables=merged.tables,
        warnings=list(
            dict.fromkeys([*job.warnings, *unused_keys.warnings(job, merged.model), *merged.warnings])
        ),
        notes=merged.notes,
        artifacts=artifacts,
        samples={
            name: [section.samples[name] for section in sections if name in section.samples] for name in names
        },
        processes=[Process(report.pid, merge([report.section]).metrics) for report in reports if report.pid],
        overrides=list(job.overrides),
        swept=job.swept,
        timing_notes=merged.timing_notes,
        replaces=list(job.replaces),
        scored=merged.scored,
        drift_allowance=drift.of_one_run(merged.environment) if len(sections) == 1 else 0.0,
    )

"""Write the descriptions of runs in MLflow, as Markdown in which users' text stays plain text."""

import itertools
import shlex
from collections.abc import Sequence

from runner.formats import counted
from runner.reporting import conclusions, markdown, run_finding, sweep_table
from runner.reporting.conclusions import RankedSweep
from runner.result import Result

MAX_LENGTH = 5000
JOBS_SHOWN = 12
MAX_WORD = 60


def of_result(result: Result) -> str:
    # A job's speed is not given while paired timing is still to replace it.
    finding = "" if result.awaits_pairing else run_finding.text(result)
    notes = [note for note in result.notes if note not in finding]
    texts = (finding, result.error, *run_finding.in_its_sweep(result), *run_finding.warnings(result), *notes)
    return _joined([_paragraph(text) for text in texts if text])


def of_sweep(sweep: RankedSweep, command: str) -> str:
    parts = [_paragraph(each.text) for each in conclusions.of_sweep(sweep)]
    parts += [_paragraph(f"{each.subject}. {each.text}") for each in conclusions.failures(sweep.results)]
    if skipped := sum(result.status == "skipped" for result in sweep.results):
        parts.append(f"Skipped: {counted(skipped, 'job')} that cannot run here.")
    for ranking in (each for each in sweep.rankings if each.has_speeds):
        jobs = ranking.by_speed()
        rows = [
            [_breakable(job.name), *sweep_table.speed_cells(job, ranking).values()]
            for job in jobs[:JOBS_SHOWN]
        ]
        if len(jobs) > JOBS_SHOWN:
            rows.append([f"and {len(jobs) - JOBS_SHOWN:,} more, in report.html", "", "", ""])
        parts += [markdown.table([ranking.metric, "rank", "speed", "95% interval"], rows)]
    parts += dict.fromkeys(_paragraph(each.method) for each in sweep.rankings if each.paired)
    return _joined([*parts, _paragraph(f"Command: {command}")])


def sweep_command(results: Sequence[Result]) -> str:
    """Return a command that runs these jobs, for a sweep that began while MLflow could not be reached."""
    words = []  # A pool adds `gpu` and `threads` to the end of each job's command.
    for column in itertools.zip_longest(
        *(shlex.split(r.command)[3 : -2 if r.config.get("gpu_pool") else None] for r in results)
    ):
        first, *others = dict.fromkeys(filter(None, column))
        words.append(",".join([first, *(other.partition("=")[2] for other in others)]))
    return shlex.join(["python", "-m", "runner", "-m", *words])


def _breakable(text: str) -> str:
    """Break a very long word, which would otherwise push MLflow's side panel off the screen."""
    pieces = ([word[at : at + MAX_WORD] for at in range(0, len(word), MAX_WORD)] for word in text.split())
    return " ".join(map(" ".join, pieces))


def _paragraph(text: str) -> str:
    return markdown.text(_breakable(text))


def _joined(parts: list[str]) -> str:
    """Join as many whole parts as fit in a tag."""
    ends = itertools.accumulate(len(part) + 2 for part in parts)
    kept = [part for part, end in zip(parts, ends, strict=True) if end <= MAX_LENGTH]
    return "\n\n".join(kept or parts[:1])

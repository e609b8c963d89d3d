"""A report's contents, and its Markdown and CSV forms. `html/page.py` renders it as a page."""

from collections import defaultdict
from collections.abc import Sequence

from runner.analysis import trend
from runner.analysis.ranking import Ranking
from runner.kinds.common.tables import TextTable
from runner.reporting import conclusions, markdown, report_tables, sweep_table
from runner.reporting.conclusions import RankedSweep
from runner.result import Result, Row


class Report:
    """Results, with what can be concluded from them. `stored` has the rankings that their sweeps saved."""

    def __init__(self, results: list[Result], title: str, stored: Sequence[Ranking] = ()) -> None:
        self.title, self.results, self.runs = title, results, list(enumerate(results, 1))
        self.sweeps = conclusions.sweeps(results, stored)
        self.trends = trend.trends(results)
        self.conclusions = conclusions.of_results(results, self.sweeps, self.trends)

    def csv_rows(self) -> list[Row]:
        """Return one row for each run. A finding stands on the row of the run that it is most about."""
        said: dict[str, list[str]] = defaultdict(list)
        for each in self.conclusions:
            said[each.result.id].append(f"{each.subject}. {each.text}")
        rankings = {result.id: sweep.rankings for sweep in self.sweeps for result in sweep.results}
        return [
            row
            | sweep_table.speed_columns(result, rankings.get(result.id, []))
            | {"finding": " ".join(said[result.id])}
            for result, row in zip(self.results, report_tables.csv_rows(self.runs), strict=True)
        ]

    def as_markdown(self) -> str:
        findings = (
            f"- **{markdown.text(each.subject)}.** {markdown.text(each.text)}" for each in self.conclusions
        )
        rows = [
            [
                str(i),
                r.name,
                r.status,
                "; ".join(report_tables.headlines(r)),
                report_tables.device(r),
                r.command,
            ]
            for i, r in self.runs
        ]
        tables = [
            *(
                ranked_table(sweep, each)._replace(title=sweep.name)
                for sweep in self.sweeps
                for each in sweep.rankings
            ),
            *(each._replace(note=report_tables.HARDWARE_NOTE) for each in report_tables.hardware(self.runs)),
            TextTable("Runs", ["run", "name", "status", "result (95% interval)", "device", "command"], rows),
            *report_tables.problems(self.runs),
        ]
        parts = [f"# {markdown.text(self.title)}", "\n".join(findings)]
        for table in tables:
            parts += [f"## {markdown.text(table.title)}", markdown.table(table.headings, table.rows)]
            parts.append(markdown.text(table.note))
        return "\n\n".join(filter(None, parts)) + "\n"


def ranked_table(sweep: RankedSweep, ranking: Ranking, limit: int | None = None) -> TextTable:
    """Return the table of a ranking's jobs, the fastest first."""
    rows = [
        sweep_table.job_row(
            sweep.by_id[job.id],
            ranking.metric,
            sweep_table.speed_cells(job, ranking),
            sweep.accuracies[job.id],
        )
        for job in ranking.by_speed()[:limit]
    ]
    quality = sweep_table.quality_note([sweep.by_id[job.id] for job in ranking.jobs])
    return sweep_table.as_table(
        rows, f"{sweep_table.method_note([ranking], sweep.results)} {quality}".strip()
    )

"""What a set of results shows, in sentences. Reports and MLflow's descriptions open with these."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from runner import kinds
from runner.analysis import standings
from runner.analysis.compare.timings import grouped_by_scope
from runner.analysis.ranking import Ranking
from runner.analysis.trend import Trend
from runner.formats import ITEMS_LISTED, listed
from runner.kinds.common.catalogue import declared
from runner.reporting import ranking_finding, run_finding, sweep_table
from runner.result import FAULTS, Result, Row


class Conclusion(NamedTuple):
    """One finding, with the name of what it is about."""

    subject: str
    text: str
    result: Result
    """The run that it is most about, on whose row it stands in a CSV file."""
    is_bad: bool = False


@dataclass(frozen=True)
class RankedSweep:
    """The jobs of one sweep, and their rankings."""

    name: str
    results: list[Result]
    rankings: list[Ranking]

    @cached_property
    def by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.results}

    @cached_property
    def accuracies(self) -> dict[str, Row]:
        return sweep_table.accuracy_cells(self.results)


def sweeps(results: Sequence[Result], stored: Sequence[Ranking]) -> list[RankedSweep]:
    """Group the results by sweep. The trials of `tune`, which have their own ranking, are left out."""
    by_id: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.sweep and kinds.named(result.kind).settings:
            by_id[result.sweep.id].append(result)
    return [
        RankedSweep(jobs[0].sweep.name, jobs, standings.of_sweep(jobs, stored))
        for jobs in by_id.values()
        if jobs[0].sweep
    ]


def of_results(
    results: Sequence[Result], ranked: Sequence[RankedSweep], trends: Sequence[Trend]
) -> list[Conclusion]:
    found = [each for sweep in ranked for each in of_sweep(sweep)]
    searches = {result.id for result in results if result.kind == "tune"}  # Each includes its own `ab`.
    for result in results:
        if result.kind == "tune" or (result.kind == "bisect" and result.tables):
            found.append(_of_run(result))
        elif result.kind == "ab" and result.tables and not (result.sweep and result.sweep.id in searches):
            found.append(_of_run(result)._replace(subject="ab"))
    alone = (result for result in results if not result.sweep and kinds.named(result.kind).settings)
    explained = list(filter(run_finding.explanation, alone))
    found += map(_of_run, explained[-ITEMS_LISTED:])
    found += [each for trend in trends for each in _of_trend(trend)]
    if not found:  # With nothing to compare, the findings are the latest runs' own figures.
        found += (_of_run(result) for result in results[-ITEMS_LISTED:] if run_finding.text(result))
    return found + list(failures(results))


def _of_run(result: Result) -> Conclusion:
    return Conclusion(
        result.name, " ".join([run_finding.text(result), *run_finding.warnings(result)]), result
    )


def of_sweep(sweep: RankedSweep) -> Iterator[Conclusion]:
    for each in sweep.rankings:
        text = " ".join(
            [ranking_finding.text(each, sweep.results), *ranking_finding.caveats(each, sweep.results)]
        )
        yield Conclusion(sweep.name, text, sweep.by_id[each.by_speed()[0].id])
    if note := sweep_table.lengths_note(sweep.results):
        for name, measured in _ascending(sweep.results):
            yield Conclusion(sweep.name, f"{_range_text(name, measured)} {note}", measured[-1])
    else:
        yield from (Conclusion(sweep.name, *each) for each in unranked_ranges(sweep.results))


def unranked_ranges(results: Sequence[Result]) -> Iterator[tuple[str, Result]]:
    """Yield the range of each headline that is no speed, such as memory, and the job at its top."""
    for name, measured in _ascending(results):
        if not declared(name).is_speed:
            for alike in grouped_by_scope(name, measured):
                yield _range_text(name, alike), alike[-1]


def _ascending(results: Sequence[Result]) -> Iterator[tuple[str, list[Result]]]:
    """Yield each headline metric, with the results that have it, from the least to the most."""
    for name in sweep_table.present(sweep_table.HEADLINES, results):
        yield name, sorted((r for r in results if name in r.metrics), key=lambda r: r.metrics[name])


def _range_text(name: str, ascending: Sequence[Result]) -> str:
    least, most = (f"{sweep_table.headline(r, name)} at {r.name}" for r in (ascending[0], ascending[-1]))
    models = {result.model.get("name") for result in ascending}
    opening = f"{model} goes from" if len(models) == 1 and (model := models.pop()) else "From"
    return " ".join([f"{opening} {least}, to {most}.", *ranking_finding.different_work(name, ascending)])


def _of_trend(trend: Trend) -> Iterator[Conclusion]:
    what, steps = declared(trend.metric).label, [point for point in trend.points if point.step]
    for point in steps:
        assert point.step
        change = trend.step_text(point.step)
        yield Conclusion(
            trend.name, f"At commit {point.commit}, {what} became {change}.", point.result, point.step > 1
        )
    if not steps:
        limit = f"{trend.drift:.0%} of drift" if declared(trend.metric).is_speed else f"{trend.drift:.0%}"
        text = f"Over {len(trend.points)} commits, {what} shows no step beyond {limit}."
        yield Conclusion(trend.name, text, trend.points[-1].result)


def failed(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.status in FAULTS and not result.is_trial]


def failures(results: Sequence[Result]) -> Iterator[Conclusion]:
    """Yield one conclusion for each cause of failure, and one for the runs that were interrupted."""
    interrupted = [r for r in results if r.status == "interrupted" and not r.is_trial]
    by_cause: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in (*failed(results), *interrupted):
        by_cause[result.status, result.error or ""].append(result)
    words = {"oom": "Out of memory", "timeout": "Timed out"}
    for (status, error), runs in by_cause.items():
        subject = f"{words.get(status, status.capitalize())}: {listed([run.name for run in runs])}"
        yield Conclusion(subject, error, runs[0], is_bad=True)

"""What a set of results shows, in sentences. Reports and MLflow's descriptions open with these."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from runner.errors import shortened
from runner.reporting import sweep_table, verdicts
from runner.reporting.formats import number
from runner.result import FAULTS, Result, accuracy, ranking
from runner.result.compare.timings import grouped_by_scope
from runner.result.compare.verdicts import Comparison
from runner.result.metric import Use
from runner.result.metrics import declared, names
from runner.result.ranking import Ranking
from runner.result.trend import Trend

NAMES_SHOWN = 6
CAUSE_LENGTH = 160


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


def sweeps(results: Sequence[Result], stored: Sequence[Ranking]) -> list[RankedSweep]:
    """Group the results by sweep. The trials of `tune`, which have their own ranking, are left out."""
    by_id: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.sweep and "tune" not in result.scopes and "ab" not in result.config:
            by_id[result.sweep.id].append(result)
    return [
        RankedSweep(jobs[0].sweep.name, jobs, ranking.of_results(jobs, stored))
        for jobs in by_id.values()
        if jobs[0].sweep
    ]


def of_results(
    results: Sequence[Result], ranked: Sequence[RankedSweep], trends: Sequence[Trend]
) -> list[Conclusion]:
    found = [each for sweep in ranked for each in of_sweep(sweep)]
    searches = {result.id for result in results if "trials" in result.tables}  # Each includes its own `ab`.
    for result in results:
        if "trials" in result.tables:
            found.append(Conclusion(result.name, _tune_text(result), result))
        elif "comparisons" in result.tables and not (result.sweep and result.sweep.id in searches):
            found.append(Conclusion("ab", ab_text(result), result))
    found += [each for trend in trends for each in _of_trend(trend)]
    return found + list(failures([result for result in results if "tune" not in result.scopes]))


def of_sweep(sweep: RankedSweep) -> Iterator[Conclusion]:
    by_id = {result.id: result for result in sweep.results}
    for each in sweep.rankings:
        yield Conclusion(sweep.name, ranking_text(each, sweep.results), by_id[each.by_speed()[0].id])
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
    return f"From {least}, to {most}."


def ranking_text(found: Ranking, results: Sequence[Result]) -> str:
    """Name the fastest job or jobs, with the gain and what it costs."""
    by_id, first = {result.id: result for result in results}, found.jobs[0]
    best, second = found.by_speed()[:2]
    what = declared(found.metric).label
    if len(found.fastest) == len(found.jobs):
        if ranking.CONTENDED in found.notes:
            return f"In {what}, no job is named the fastest, because other work took the CPU from some."
        if len(found.jobs) < sum(found.metric in result.metrics for result in results):
            return f"In {what}, these cannot be told apart: {_listed(found.fastest)}."
        return f"In {what}, the {len(found.jobs)} jobs cannot be told apart."
    if len(found.fastest) == 1:
        opening, subject = f"Fastest in {what}: {best.name}.", "It"
    else:
        opening, subject = (
            f"Fastest in {what}, and too close to tell apart: {_listed(found.fastest)}.",
            best.name,
        )
    if first.name in found.fastest:
        other = next((job for job in found.by_speed() if job.name not in found.fastest), second)
        gain = f"{subject} runs at {best.speed / other.speed:.2f}x the speed of the next, {other.name}"
    else:
        other, interval = first, f"95% confidence interval {best.low:.2f} to {best.high:.2f}"
        gain = f"{subject} runs at {best.speed:.2f}x the speed of the first job, {first.name} ({interval})"
    costs = " and ".join(_costs(found.metric.partition("/")[0], by_id[best.id], by_id[other.id]))
    return f"{opening} {gain}{costs and f', with {costs}'}."


def _costs(phase: str, best: Result, other: Result) -> Iterator[str]:
    for name in names(Use.ACCURACY):
        if phase == "test" and name in best.metrics and name in other.metrics:
            label, common = declared(name).label, accuracy.on_common_images([best, other], name)
            if not common:
                yield f"an {label} that cannot be compared"
                continue
            images = f" on {common[0].amount}" if common[0].cut else ""
            yield f"{label} {common[0].value:.3f} against {common[1].value:.3f}{images}"
    if (drop := best.metrics.get(accuracy.DROP)) is not None:
        yield f"{drop:.3f} of accuracy lost to int8 on {best.metrics['engine/accuracy_samples']:,.0f} samples"
    mine, theirs = (result.metrics.get(f"{phase}/peak_memory_mb") for result in (best, other))
    if mine and theirs:
        yield f"a peak memory of {number(mine)} MB against {number(theirs)} MB"


def ab_text(result: Result) -> str:
    sides = result.config.get("ab", {})
    a, _, b = result.name.removeprefix("ab: ").partition(" | ")
    verdict = verdicts.headline([Comparison(**row) for row in result.tables["comparisons"]])
    mentions = [note for note in result.notes if note.startswith("B is also")]
    return " ".join([f"A is {sides.get('a', a)}, and B is {sides.get('b', b)}.", verdict, *mentions])


def _tune_text(result: Result) -> str:
    """Return the notes of a search, starting with the last, which is its outcome."""
    return " ".join(
        result.notes[::-1] or [f"It tried {len(result.tables['trials'])} settings, and recommends none."]
    )


def _of_trend(trend: Trend) -> Iterator[Conclusion]:
    what, steps = declared(trend.metric).label, [point for point in trend.points if point.step]
    for point in steps:
        assert point.step
        change = trend.step_text(point.step)
        yield Conclusion(
            trend.name, f"At commit {point.commit}, {what} became {change}.", point.result, point.step > 1
        )
    if not steps:
        limit = f"{trend.drift:.0%}{' of drift' * declared(trend.metric).is_speed}"
        text = f"Over {len(trend.points)} commits, {what} shows no step beyond {limit}."
        yield Conclusion(trend.name, text, trend.points[-1].result)


def failures(results: Sequence[Result]) -> Iterator[Conclusion]:
    """Yield one conclusion for each cause of failure. A skipped job has not failed."""
    by_cause: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        if result.status in (*FAULTS, "interrupted"):
            by_cause[result.status, result.error or ""].append(result)
    words = {"oom": "Out of memory", "timeout": "Timed out"}
    for (status, error), runs in by_cause.items():
        subject = f"{words.get(status, status.capitalize())}: {_listed([run.name for run in runs])}"
        yield Conclusion(subject, shortened(error, CAUSE_LENGTH), runs[0], is_bad=True)


def _listed(items: Sequence[str]) -> str:
    more = f"; and {len(items) - NAMES_SHOWN:,} more" if len(items) > NAMES_SHOWN else ""
    return "; ".join(items[:NAMES_SHOWN]) + more

"""The table that compares a sweep's jobs, for the terminal and for `comparison.csv`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from runner import kinds
from runner.analysis import common_images, price, unranked
from runner.analysis.ranking import RankedJob, Ranking
from runner.formats import first_few, interval, number
from runner.kinds.common.catalogue import declared, names, shown
from runner.kinds.common.figures import reduced_batch_remark
from runner.kinds.common.tables import TextTable
from runner.kinds.common.work import LENGTHS
from runner.result import Result, Row, accuracy, quality
from runner.result.metric import Use
from runner.result.metrics import UNITS
from runner.result.summary import with_interval

FILE = "comparison.csv"

HEADLINES = names(Use.HEADLINE)
ACCURACY = names(Use.ACCURACY)


def present(wanted: Iterable[str], results: Sequence[Result]) -> list[str]:
    return [name for name in wanted if any(shown([name], result.metrics) for result in results)]


def headline(result: Result, name: str, show_interval: bool = False) -> str:
    """Format one of a run's main figures, with its unit and any remark needed to interpret it."""
    remarks = [
        interval(result.metrics, name) if show_interval else "",
        reduced_batch_remark(result.metrics, name),
    ]
    if name == "ab/ratio":
        remarks += [row.get("remark", "") for row in result.tables.get("comparisons", [])[:1]]
    brackets = f" ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
    metric = declared(name)
    what = f"{metric.unit} {metric.label}" if metric.unit in ("ms", "MB") else metric.heading
    return f"{number(result.metrics[name])} {what}{brackets}"


def rows(results: list[Result], rankings: Sequence[Ranking] = ()) -> list[Row]:
    columns = [f"{name}{end}" for name in present(HEADLINES, results) for end in ("", "_low", "_high")]
    columns += present(["sweep/speed", "sweep/speed_low", "sweep/speed_high", "sweep/rank"], results)
    columns += present(names(Use.COLUMN | Use.ACCURACY | Use.SWEEP_CSV), results)
    columns += present([*(f"{name}/{price.COST}" for name in kinds.every()), "engine/cosine"], results)
    columns += present([f"{name}{end}" for name in quality.METRICS for end in ("_low", "_high")], results)
    columns += present(["generate/quality_tokens"], results)
    if any(accuracy.of(r, name).cut for r in results for name in present(ACCURACY, [r])):
        ends = [f"{name}{end}" for name in ACCURACY for end in ("_low", "_high")]
        columns += present(
            [*ends, *(f"test/{what}_{unit}" for unit in UNITS for what in ("scored", "set"))], results
        )
    for reference in present(("train/reference_batch_size", "test/reference_batch_size"), results):
        columns += [reference.replace("reference_", ""), reference]
    return [
        {"job": result.name, "status": result.status}
        | {column: result.metrics.get(column) for column in columns}
        | {"warnings": " ".join(dict.fromkeys(w.code for w in result.warnings)), "command": result.command}
        | speed_columns(result, rankings)
        for result in results
    ]


def accuracy_cells(results: Sequence[Result]) -> dict[str, Row]:
    """By result's id: its accuracies, on the images that every job with the same set reached."""
    cells: dict[str, Row] = defaultdict(dict)
    for name in present(ACCURACY, results):
        by_set: dict[str, list[Result]] = defaultdict(list)
        for result in (each for each in results if name in each.metrics):
            by_set[common_images.set_key(result)].append(result)
        for peers in by_set.values():
            common = common_images.accuracies(peers, name)
            for at, result in enumerate(peers):
                text = str(common[at]) if common else f"{accuracy.of(result, name)}, not comparable"
                cells[result.id] |= {declared(name).label: text} if present([name], [result]) else {}
    return cells


def speed_cells(job: RankedJob, ranking: Ranking) -> Row:
    """Format a job's rank, and its speed with its confidence interval. The first job's speed is 1 exactly."""
    if not ranking.has_speeds:
        return {}
    is_first = job is ranking.jobs[0] and not ranking.baseline
    ends = "" if is_first else f"{number(job.low)} to {number(job.high)}"
    return {"rank": str(job.rank), "speed": f"{number(job.speed)}x", "95% interval": ends}


def speed_columns(result: Result, rankings: Sequence[Ranking]) -> Row:
    """Return a job's ranked speeds as CSV columns, such as `test/speed`."""
    row: Row = {}
    for ranking in rankings:
        name = ranking.short_name
        if job := ranking.by_id.get(result.id):
            if ranking.has_speeds:
                row |= with_interval(f"{name}/speed", job.speed, (job.low, job.high))
                row |= {f"{name}/rank": job.rank, f"{name}/fastest": job.name in ranking.fastest_names}
            row[f"{name}/paired"] = ranking.paired
    return row


def job_row(result: Result, name: str, speed: Row, accuracies: Row) -> Row:
    phase = name.partition("/")[0]
    peak = result.metrics.get(f"{phase}/peak_memory_mb")
    row: Row = {"job": result.name, "rank": "", "speed": "", "95% interval": ""} | speed
    beside = present((key for key in names(Use.COLUMN) if key.startswith(f"{phase}/")), [result])
    row |= {"result": headline(result, name)}
    row |= {declared(key).heading: number(result.metrics[key]) for key in beside}
    if cost := result.metrics.get(f"{phase}/{price.COST}"):
        row[f"cost of a million {price.unit(phase, result.metrics)}"] = number(cost)
    row |= {"MB": peak and number(peak)}
    if accuracy.DROP in result.metrics:
        row[declared(accuracy.DROP).label] = f"{result.metrics[accuracy.DROP]:.4f}"
    if "engine/cosine" in result.metrics:
        row["cosine"] = f"{result.metrics['engine/cosine']:.4f}"
    if quality.KL in result.metrics:
        row["KL divergence"] = number(result.metrics[quality.KL])
        row["same top token"] = f"{result.metrics[quality.AGREEMENT]:.1%}"
    return row | accuracies if phase == "test" else row


def as_table(rows: list[Row], note: str = "") -> TextTable:
    headings = [
        key for key in dict.fromkeys(key for row in rows for key in row) if any(row.get(key) for row in rows)
    ]
    cells = [[row.get(key) or "" for key in headings] for row in rows]
    return TextTable("", headings, cells, frozenset(range(1, len(headings))), note)


def text_table(results: list[Result], rankings: Sequence[Ranking] = ()) -> TextTable:
    """Build the table with a group of rows for each headline metric, which keeps it narrow.

    Jobs that did not end `ok`, or have no headline metric, are listed last with their status.
    """
    table: list[Row] = []
    accuracies, by_id = accuracy_cells(results), {result.id: result for result in results}
    order = {result.id: at for at, result in enumerate(results)}
    for name in present(HEADLINES, results):
        own = [each for each in rankings if each.metric == name]
        groups = [{job.id: speed_cells(job, each) for job in each.jobs} for each in own]
        ranked = set().union(*groups)
        alone = [r for r in results if present([name], [r]) and r.metrics[name] and r.id not in ranked]
        alone = [r for r in alone if not unranked.why_no_figure(r)]
        for speeds in filter(None, [*groups, {result.id: Row() for result in alone}]):
            table += [{"job": ""}] if table else []
            table += [
                job_row(by_id[key], name, speeds[key], accuracies[key])
                for key in sorted(speeds.keys() & order.keys(), key=order.__getitem__)
            ]
    table += [
        {"job": r.name, "result": unranked.why_no_figure(r) or r.status}
        for r in results
        if r.status != "ok" or not present(HEADLINES, [r]) or unranked.why_no_figure(r)
    ]
    return as_table(table, _notes(results, rankings))


def _notes(results: Sequence[Result], rankings: Sequence[Ranking]) -> str:
    doubted = [f"{result.name} ({reason})" for result in results if (reason := unranked.reason(result))]
    left_out = f"Not ranked: {first_few(doubted, 5)}." if doubted else ""
    return " ".join(
        filter(None, [method_note(rankings, results), lengths_note(results), quality_note(results), left_out])
    )


def quality_note(results: Sequence[Result]) -> str:
    """Say what the jobs' KL divergence was measured on, or why they have none."""
    by_text = dict[str, list[Result]]()
    for result in (each for each in results if quality.KL in each.metrics):
        by_text.setdefault(quality.text_scored(result), []).append(result)
    if len(by_text) > 1:
        notes = ["KL divergence was measured on different texts, and compares only within each."]
        notes += [
            f"For {first_few([each.name for each in jobs], 5)} it is {jobs[0].scopes[quality.KL]}."
            for jobs in by_text.values()
        ]
    else:
        notes = [f"KL divergence is {jobs[0].scopes[quality.KL]}." for jobs in by_text.values()]
    reasons = dict.fromkeys(r.scopes.get(quality.KL) for r in results if quality.KL not in r.metrics)
    return " ".join([*notes, *(f"Some jobs have no KL divergence: {each}." for each in reasons if each)])


def lengths_note(results: Sequence[Result]) -> str:
    """Say why some jobs are not ranked against each other, if their lengths differ."""
    for key, what in LENGTHS.items():
        if len({result.model[key] for result in results if key in result.model}) > 1:
            return (
                f"Jobs that differ in their {what} do different work, and are not ranked against each other."
            )
    if reason := unranked.why_scripts_differ(results):
        return f"Some jobs are not ranked against each other, because {reason}."
    if unranked.has_other_inputs(results):
        return "Jobs that differ in their input do different work, and are not ranked against each other."
    return ""


def method_note(rankings: Sequence[Ranking], results: Sequence[Result]) -> str:
    if not rankings:
        return ""
    first = "the first job with the same work" if lengths_note(results) else "the first job"
    said = [f"Speed is relative to {rankings[0].baseline or first}."]
    said += dict.fromkeys(text for each in rankings for text in (each.method, *each.notes))
    without_standings = {result.id for result in results if not result.standings}
    if any(each.paired and each.jobs[0].id in without_standings for each in rankings):
        said.append("An earlier release measured each result on its own, so it can disagree with the speed.")
    return " ".join(said)

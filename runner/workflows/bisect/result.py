"""Turn what the search of `bisect` has found into a result's tables and figures."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from runner import masking
from runner.analysis.compare.verdicts import make_comparison
from runner.analysis.paired import MIN_PAIRS
from runner.formats import counted
from runner.kinds.common.catalogue import declared
from runner.refs.revisions import Commit
from runner.result import Row, Section
from runner.result.comparison import Comparison
from runner.result.summary import with_interval
from runner.workflows.ab.stopping import REPORTED_ALPHA
from runner.workflows.bisect.search import Bisection, Range
from runner.workflows.paired.turns import BUSY_MACHINE


def comparison(metric: str, measured: Range) -> Comparison:
    cost, change = statistics.geometric_mean(each.cost for each in measured.counted), measured.change
    a, b = (round(declared(metric).as_cost(each), 8) for each in (cost, cost * math.exp(change.value)))
    return make_comparison(metric, change, REPORTED_ALPHA, a, b)


def section(search: Bisection, commits: Sequence[Commit], metric: str) -> Section:
    found = Section({"bisect/commits": len(commits) - 1})
    if not search.confirmed or len(search.whole.readings) < MIN_PAIRS:
        return found

    def row(measured: Range) -> Row:
        verdict = comparison(metric, measured)
        has_interval = len(measured.readings) >= MIN_PAIRS
        return {
            "position": measured.last,
            "commit": commits[measured.last].hash,
            "subject": masking.masked(commits[measured.last].subject),
            "against": commits[measured.first].hash,
            "commits": measured.last - measured.first,
            "pairs": len(measured.counted),
            "ratio": verdict.ratio,
            "ratio_low": verdict.low if has_interval else None,
            "ratio_high": verdict.high if has_interval else None,
        }

    whole, culprit = search.whole, search.culprit
    parts = {"step": search.steps, "gradual": search.gradual, "unfinished": search.unfinished}
    changes: list[Row] = [
        row(each) | {"kind": kind, "is_culprit": each is culprit}
        for kind, ranges in parts.items()
        for each in ranges
    ]
    tables = {
        "comparisons": [asdict(comparison(metric, whole))],
        "changes": sorted(changes, key=lambda each: each["position"]),
        "history": sorted(map(row, _ranges(search)), key=lambda each: (each["position"], -each["commits"])),
        "skipped": [
            {"position": at, "commit": commits[at].hash, "reason": reason.partition("\n")[0]}
            for at, reason in sorted(search.skipped.items())
        ],
    }
    found.tables = {name: rows for name, rows in tables.items() if rows}
    for name, measured in (("bisect/ratio", whole), ("bisect/step_ratio", culprit)):
        if measured and (own := row(measured)):
            found.metrics |= with_interval(name, own["ratio"], (own["ratio_low"], own["ratio_high"]))
    found.metrics["bisect/is_spread"] = float(search.is_spread)
    if any(each.is_contended for measured in (whole, *search.steps) for each in measured.counted):
        found.notes.append(BUSY_MACHINE)
    if search.skipped:
        found.notes.append(f"Skipped: {counted(len(search.skipped), 'commit')} that could not be measured.")
    return found


def _ranges(search: Bisection) -> list[Range]:
    """Return each pair of commits once. One that has a verdict is shown with the pairs of that verdict."""
    probed = defaultdict(list)
    for first, probes in search.probes.items():
        for last, reading in probes:
            probed[first, last].append(reading)
    found = {ends: Range(*ends, readings) for ends, readings in probed.items()}
    return list((found | {(each.first, each.last): each for each in search.confirmed}).values())

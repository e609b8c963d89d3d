"""`ab`: two configurations, timed in alternation."""

from runner.kinds.common import verdict_text
from runner.kinds.common.kind import Kind
from runner.kinds.common.tables import TextTable
from runner.result import Result, Row
from runner.result.comparison import Comparison
from runner.result.metric import Metric
from runner.spec.benchmark import BenchmarkSpec

# In `ab/*/ratio`, the `*` is the metric that was compared.
METRICS = (
    Metric("ab*/ratio", "time B/A", "", "lower"),
    Metric("ab/pairs", "pairs of processes", ""),
)


def _comparisons(result: Result, rows: list[Row]) -> TextTable:
    return verdict_text.comparison_table([Comparison(**row) for row in rows])


def _finding(result: Result) -> str:
    if "comparisons" not in result.tables:
        return ""
    sides = result.config["ab"]
    opening = f"A is {sides['a']}, and B is {sides['b']}"
    opening += f", on {result.model['name']}." if "name" in result.model else "."
    if "case" in sides:
        opening = f"Case {sides['case']}: {opening}"
    verdict = verdict_text.headline([Comparison(**row) for row in result.tables["comparisons"]])
    return " ".join([opening, verdict, *result.caveats])


KIND: Kind[BenchmarkSpec] = Kind(
    "ab",
    METRICS,
    tables={"comparisons": _comparisons, "differences": None, "contributions": None, "blocks": None},
    finding=_finding,
)

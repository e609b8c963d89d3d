"""`bisect`: a search for the commit at which the speed changed."""

from runner.formats import counted, interval
from runner.kinds.common import verdict_text
from runner.kinds.common.catalogue import declared
from runner.kinds.common.kind import Kind
from runner.kinds.common.tables import TextTable, text_table
from runner.result import Result, Row
from runner.result.comparison import Comparison
from runner.result.metric import Metric
from runner.spec.benchmark import BenchmarkSpec

METRICS = (
    Metric("bisect/ratio", "BAD over GOOD", "", "lower"),
    Metric("bisect/step_ratio", "the commit over its parent", "", "lower"),
    Metric("bisect/commits", "commits", ""),
    Metric("bisect/pairs", "pairs of processes", ""),
    Metric("bisect/is_spread", "whether several commits share the change", ""),
)
LONGEST_SUBJECT, SKIPPED_SHOWN = 60, 10


def culprit(result: Result) -> str | None:
    """Return the hash of the one commit that the search blames, if there is one."""
    rows = result.tables.get("changes", [])
    return next((row["commit"] for row in rows if row["is_culprit"] and row["commits"] == 1), None)


def _subject(row: Row) -> str:
    text = row["subject"]
    return text if len(text) <= LONGEST_SUBJECT else f"{text[: LONGEST_SUBJECT - 3]}..."


def _interval(row: Row) -> str:
    return "" if row["ratio_low"] is None else f"{row['ratio_low']:.3f} to {row['ratio_high']:.3f}"


def _history(result: Result, rows: list[Row]) -> TextTable:
    cells = [
        [
            *(str(row["position"]), row["commit"][:10], row["against"][:10]),
            *(str(row["pairs"]), f"{row['ratio']:.3f}", _interval(row), _subject(row)),
        ]
        for row in rows
    ]
    headings = ["", "commit", "against", "pairs", "ratio", "95% interval", "subject"]
    note = "A ratio above 1 means that the commit is worse. One from a few pairs only steered the search."
    return TextTable("What was measured", headings, cells, frozenset({0, 3, 4, 5}), note)


def _skipped(result: Result, rows: list[Row]) -> TextTable:
    shown = [row | {"commit": row["commit"][:10]} for row in rows[:SKIPPED_SHOWN]]
    title = "Skipped" if len(rows) == len(shown) else f"Skipped ({len(shown)} of {len(rows)})"
    return text_table(title, shown, {"commit": "commit", "reason": "why"})


def _contributions(result: Result, rows: list[Row]) -> TextTable:
    shown = [row | {"interval": interval(row, "change_ms")} for row in rows]
    columns = {"name": rows[0]["kind"], "a_ms": "before ms", "b_ms": "after ms", "change_ms": "change ms"}
    return text_table("What changed in that commit", shown, columns | {"interval": "95% interval"})._replace(
        numeric=frozenset(range(1, 5))
    )


def _change(row: Row) -> str:
    size = f"{row['ratio']:.3f}x (95% confidence interval {_interval(row)})"
    if row["commits"] == 1:
        return f"{size} at {row['commit'][:10]}, “{_subject(row)}”"
    where = f"the {counted(row['commits'], 'commit')} in {row['against'][:10]}..{row['commit'][:10]}"
    return {
        "step": f"{size} in one of {where}, of which only the last runs",
        "gradual": f"{size} little by little over {where}",
        "unfinished": f"{size} somewhere in {where}",
    }[row["kind"]]


def verdict(result: Result) -> str:
    """Say in one sentence where the change is."""
    if "comparisons" not in result.tables:
        return ""
    whole, refs = Comparison(**result.tables["comparisons"][0]), result.config["bisect"]
    if not (changes := result.tables.get("changes")):
        headline = verdict_text.headline([whole], refs["good"], refs["bad"])
        return f"{headline} No commit is blamed" + (
            "." if whole.verdict in ("same", "inconclusive") else " on so little."
        )
    quantity = "time" if declared(whole.metric).is_speed else "ratio"
    opening = f"{refs['bad']} is {whole.verdict} than {refs['good']} on {whole.metric}"
    if not result.metrics["bisect/is_spread"]:
        return f"{opening}: the {quantity} changes by {_change(changes[0])}."
    parts = "; ".join(map(_change, changes))
    return f"{opening}, by {whole.ratio:.3f}x, and that is spread over several commits. Of it: {parts}."


def _finding(result: Result) -> str:
    rows = result.tables.get("contributions", [])
    named = ", ".join(f"{row['name']} ({row['change_ms']:+.3g} ms)" for row in rows[:3])
    return " ".join(filter(None, [verdict(result), named and f"The time changed most in {named}."]))


KIND: Kind[BenchmarkSpec] = Kind(
    "bisect",
    METRICS,
    tables={
        "comparisons": lambda result, rows: verdict_text.comparison_table(
            [Comparison(**row) for row in rows]
        )._replace(
            title=f"A is {result.config['bisect']['good']}, and B is {result.config['bisect']['bad']}"
        ),
        "changes": None,
        "history": _history,
        "skipped": _skipped,
        "contributions": _contributions,
    },
    finding=_finding,
)

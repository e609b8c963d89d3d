"""Verdicts as a sentence and as a table, for `ab` and `compare`."""

from collections import Counter

from runner.formats import number
from runner.kinds.common.catalogue import declared, find
from runner.kinds.common.tables import TextTable
from runner.result.comparison import Comparison


def label(each: Comparison) -> str:
    return f"{each.case}: {each.metric}" if each.case else each.metric


def headline(comparisons: list[Comparison], a: str = "A", b: str = "B") -> str:
    first, counts = comparisons[0], Counter(each.verdict for each in comparisons)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    if first.case:
        return f"{b} against {a}: {tally}."
    if first.verdict == "incomparable" or first.ratio is None:
        sentence = f"{a} and {b} are incomparable on {first.metric}: {first.reason}."
    else:
        interval = f"95% confidence interval {first.low:.3f} to {first.high:.3f}" if first.low else ""
        span = "; ".join(filter(None, [interval, first.remark]))
        opening = {"same": "No change", "inconclusive": "Inconclusive"}.get(
            first.verdict, f"{b} is {first.verdict}"
        )
        change = f"{b} takes {first.ratio:.3f}x {a}'s time"
        if not declared(first.metric).is_speed:
            values = f"{_value(first, first.b)} against {a}'s {_value(first, first.a)}"
            change = f"{values}, a ratio of {first.ratio:.3f}"
        sentence = f"{opening} on {first.metric}: {change} ({span})."
    return sentence if len(comparisons) == 1 else f"{sentence} In all: {tally}."


def _value(each: Comparison, value: float | None) -> str:
    """Format a side's value with enough digits for the ratio to be checked."""
    return "-" if value is None else number(value, 4)


def comparison_table(comparisons: list[Comparison]) -> TextTable:
    rows = [
        [
            label(each),
            _value(each, each.a),
            _value(each, each.b),
            "-" if each.ratio is None else f"{each.ratio:.3f}",
            "" if each.low is None else f"{each.low:.3f} to {each.high:.3f}",
            ": ".join(filter(None, [each.verdict, each.reason])) + (each.remark and f" ({each.remark})"),
        ]
        for each in comparisons
    ]
    known = list(filter(None, (find(each.metric) for each in comparisons)))
    ratio = "time B/A" if all(metric.is_speed for metric in known) else "ratio"
    note = "A ratio above 1 means that B is worse. Where more is better, it is A / B."
    is_plain = all(metric.better == "lower" for metric in known)
    headings = ["metric", "A", "B", ratio, "95% interval", "verdict"]
    return TextTable("", headings, rows, frozenset({1, 2, 3, 4}), "" if is_plain else note)

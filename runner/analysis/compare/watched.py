"""Mention a large change in a metric that `ab` or `compare` was not asked about."""

from collections.abc import Iterable

from runner.kinds.common import catalogue
from runner.kinds.common.catalogue import declared, shown
from runner.result import Result, quality
from runner.result.accuracy import DROP, describe_drop
from runner.result.comparison import Comparison


def unasked(asked: Iterable[str]) -> list[str]:
    """Return the metrics that are worth a mention, other than those that get a verdict anyway."""
    judged = set(asked)
    for each in catalogue.metrics():  # A throughput in another unit would say the same again.
        same = {each.name, *each.in_own_units}
        judged |= same if same & judged else set()
    return [
        each.name
        for each in catalogue.metrics()
        if each.mention_above is not None and each.name not in judged
    ]


def notes(comparisons: Iterable[Comparison]) -> list[str]:
    found, measured = [], {each.metric: each for each in comparisons if each.ratio}
    for each in map(measured.__getitem__, shown(measured, measured)):
        metric = declared(each.metric)
        if each.verdict not in ("faster", "slower", "better", "worse") or not each.ratio:
            continue
        if max(each.ratio, 1 / each.ratio) > 1 + (metric.mention_above or 0):
            values = f"{each.a:.4g} to {each.b:.4g} {metric.unit}".strip()
            found.append(
                f"{each.case and f'{each.case}: '}B is also {each.verdict} on {each.metric}, which went from "
                f"{values}{each.remark and f' {each.remark}'}. To judge by it, pass --metric {each.metric}."
            )
    return found


def quality_notes(a: Result, b: Result, case: str = "") -> list[str]:
    """Say what a side loses in accuracy or quality. It scores itself against fp32, whatever is timed."""
    opening = case and f"{case}: "
    notes = [
        f"{opening}{name} {loss}."
        for name, side in (("A", a), ("B", b))
        if (loss := describe_drop(side) if DROP in side.metrics else quality.describe(side))
    ]
    if len({quality.text_scored(side) for side in (a, b) if quality.KL in side.metrics}) > 1:
        notes.append(f"{opening}They were scored on different texts, so those figures do not compare.")
    return notes

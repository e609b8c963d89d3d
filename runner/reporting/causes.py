"""Show a result's warnings, with each cause once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from runner.result import RunWarning


def each_cause_once(warnings: Iterable[RunWarning]) -> list[RunWarning]:
    """Fold a warning that several phases gave into the first of them."""
    by_cause: dict[tuple[str, str], list[RunWarning]] = defaultdict(list)
    for warning in warnings:
        by_cause[warning.code, warning.remedy if warning.phase else warning.message].append(warning)
    found = []
    for first, *others in by_cause.values():
        if phases := dict.fromkeys(each.phase for each in others if each.phase != first.phase):
            first = replace(first, message=f"{first.message} Also in {' and '.join(phases)}.")
        found.append(first)
    return found

"""Compare the accuracies of runs that reached different images of a set."""

import json
from collections.abc import Sequence
from functools import reduce

import numpy as np

from runner.result import Result, accuracy
from runner.result.accuracy import NOT_REACHED, TOP_RANKS, MeasuredAccuracy, scored_count, top_k

_SET_KEYS = ("kind", "path", "split", "list", "annotations", "target", "args")


def same_set(a: Result, b: Result) -> bool:
    return set_key(a) == set_key(b)


def set_key(result: Result) -> str:
    dataset = result.config.get("dataset") or {}
    return json.dumps([*map(dataset.get, _SET_KEYS), len(_scored(result))], sort_keys=True)


def accuracies(results: Sequence[Result], name: str) -> list[MeasuredAccuracy] | None:
    """Return each run's accuracy on the images that all of them reached, or None if that cannot be known."""
    own = [accuracy.of(result, name) for result in results]
    if not any(each.cut for each in own):
        return own if len({each.images for each in own}) == 1 and _may_be_one_set(results) else None
    if not all(_scored(result) and same_set(results[0], result) for result in results):
        return None
    missing = reduce(np.logical_or, (_marks(result) == NOT_REACHED.encode() for result in results))
    if {_scored(result).count(NOT_REACHED) for result in results} == {int(missing.sum())}:
        return own

    def on_common_images(result: Result) -> str:
        return np.where(missing, NOT_REACHED.encode(), _marks(result)).tobytes().decode()

    if name not in TOP_RANKS or not scored_count(on_common_images(results[0])):  # mAP is not a sum.
        return None
    return [top_k(on_common_images(result), name)._replace(unit=own[0].unit) for result in results]


def _marks(result: Result) -> np.ndarray:
    return np.frombuffer(_scored(result).encode(), "S1")


def _may_be_one_set(results: Sequence[Result]) -> bool:
    """One set may be stored in several forms and places, but another split or factory is another set."""
    datasets = [result.config.get("dataset") or {} for result in results]
    return all(
        len({repr(each[key]) for each in datasets if key in each}) < 2 for key in ("split", "target", "args")
    )


def _scored(result: Result) -> str:
    return result.scored.get("test", "")


def disagreements(a: Result, b: Result, name: str) -> int:
    """Count the images that both runs reached, and that only one of them got right."""
    pairs = (pair for pair in zip(_scored(a), _scored(b), strict=True) if NOT_REACHED not in pair)
    return sum((first in TOP_RANKS[name]) != (second in TOP_RANKS[name]) for first, second in pairs)

"""Look up any metric's declaration. Nothing infers a unit, a direction or a rule from a metric's name."""

import functools
from collections.abc import Container, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase

from runner import kinds
from runner.result.metric import Metric, Use
from runner.result.metrics import SHARED_METRICS, without_interval_end


@functools.cache
def metrics() -> tuple[Metric, ...]:
    """Return every declaration, in the order in which tables and comparisons list them."""
    own = [metric for kind in kinds.every().values() for metric in kind.metrics]
    first_passes = [_of_first_pass(each) for each in own if Use.BLOCKS in each.use]
    return (*own, *first_passes, *SHARED_METRICS)


def _of_first_pass(main: Metric) -> Metric:
    name = first_pass_name(main.name)
    return replace(main, name=name, label="first pass", use=Use.NONE, mention_above=None, in_own_units=())


def first_pass_name(name: str) -> str:
    """Return the name under which a sweep's job keeps the figure that paired timing replaces."""
    return name.replace("/", "/first_pass_", 1)


@functools.cache
def find(name: str) -> Metric | None:
    """Return the declaration, or None for a name that this release does not know."""
    estimate = without_interval_end(name)
    return next((metric for metric in metrics() if fnmatchcase(estimate, metric.name)), None)


def declared(name: str) -> Metric:
    """Return the declaration of a metric that this release produces."""
    if metric := find(name):
        return metric
    raise KeyError(f"The metric {name} is not declared by any kind.")


def names(use: Use) -> list[str]:
    """Return the metrics that have any of these uses, in the order of their declarations."""
    return [metric.name for metric in metrics() if metric.use & use]


def shown(wanted: Iterable[str], measured: Container[str]) -> list[str]:
    """Return the `wanted` metrics that were `measured`, with a throughput only in the model's own unit."""
    present = (name for name in wanted if name in measured)
    return [
        name
        for name in present
        if not any(own in measured for own in getattr(find(name), "in_own_units", ()))
    ]

"""The kinds of run: each value of `benchmark=`, `ab`, `bisect`, and `tune` with its trials. No torch.

Each module here is one kind, and declares it as `KIND`. A benchmark's worker code is `benchmarks/NAME`, and
its defaults are `conf/benchmark/NAME.yaml`. `common/` has what the declarations are made of.
"""

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

from runner.kinds.common.kind import Kind
from runner.spec.run import RunSpec

FIRST = ("standard", "train", "test", "latency", "serve", "generate", "layers")
"""Tables and messages list these first, and the other kinds by name."""


@functools.cache
def every() -> dict[str, Kind[Any]]:
    found = sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg)
    return {name: importlib.import_module(f"{__name__}.{name}").KIND for name in (*FIRST, *found)}


def named(name: str) -> Kind[Any]:
    """Return a kind. A result may be of one that this release lacks, which then has only the defaults."""
    return every().get(name) or Kind(name)


def of(spec: RunSpec) -> Kind[Any]:
    return every()[spec.benchmark.kind]


def benchmarks_that(has: Callable[[Kind[Any]], object]) -> str:
    """Name the benchmarks that have some property, for a message."""
    *others, last = (name for name, kind in every().items() if kind.settings and has(kind))
    return f"{', '.join(others)} or {last}" if others else last


def block_metrics(name: str) -> list[str]:
    """Return the metrics that come from repeating one step, one for each of the benchmark's phases."""
    return [metric for phase in named(name).phases if (metric := named(phase).block_metric)]


def can_search_batch(name: str) -> bool:
    """Return whether the benchmark takes `batch_size=max`."""
    return all(named(phase).fitted_batch for phase in named(name).phases)

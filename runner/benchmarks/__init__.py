"""Benchmarks. Each value of `benchmark=` is a module or package here.

Its `run(context)` yields a `Section` for each phase that it finishes. A benchmark that repeats one step also
has `load(phase)` and `build_step(phase, workload, batch)`, which `ab` and `tune` use too.
"""

import importlib
from types import ModuleType


def module_name(kind: str) -> str:
    return f"{__name__}.{kind}"


def module(kind: str) -> ModuleType:
    return importlib.import_module(module_name(kind))

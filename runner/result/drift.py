"""Allow for what one process cannot see: another process, at another time, runs at another speed."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

CPU_DRIFT = 0.20
GPU_DRIFT = 0.05
"""The defaults of `--drift`: two runs of the same work are assumed to differ by less in 95% of cases."""
CPU_MEMORY_VARIATION = 0.05
"""The same for peak memory on a CPU, which is the whole process's, and depends on its allocator."""


def between_runs(environments: Iterable[Mapping[str, Any]]) -> float:
    return CPU_DRIFT if any(each.get("device") == "cpu" for each in environments) else GPU_DRIFT


def of_one_run(environment: Mapping[str, Any]) -> float:
    """Return one run's part of the drift between two, as a 95% half-width on the log scale."""
    return math.log1p(between_runs([environment])) / math.sqrt(2)


def widened(values: Mapping[str, Any], name: str, allowance: float) -> dict[str, float]:
    """Return the ends of the interval of `name` with the allowance added, or nothing if it has none."""
    value, low, high = (values.get(name + end) for end in ("", "_low", "_high"))
    if not (value and low and high):
        return {}
    down, up = (math.hypot(math.log(end / value), allowance) for end in (low, high))
    return {f"{name}_low": value / math.exp(down), f"{name}_high": value * math.exp(up)}

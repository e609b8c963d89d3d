"""Allow for what one process cannot see: another process, at another time, runs at another speed."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

CPU_DRIFT = 0.20
GPU_DRIFT = 0.05
"""The defaults of `--drift`: two runs of the same work are assumed to differ by less in 95% of cases."""
CPU_MEMORY_VARIATION = 0.05
"""The same for peak memory on a CPU, which is the whole process's, and depends on its allocator."""
BLOCK_SPREAD = 1.6
"""Takes the margin of the mean of a run's five blocks to 1.96 standard deviations of one block.

Another process may meet, for its whole life, the conditions that any one of those blocks met.
"""


def between_runs(environments: Iterable[Mapping[str, Any]]) -> float:
    return CPU_DRIFT if any(each.get("device") == "cpu" for each in environments) else GPU_DRIFT


def of_one_run(environment: Mapping[str, Any]) -> float:
    """Return how far another run may be from this one, as a 95% half-width on the log scale."""
    return math.log1p(between_runs([environment]))


def widened(values: Mapping[str, Any], name: str, allowance: float, factor: float = 1.0) -> dict[str, float]:
    """Return the interval of `name`, `factor` times as wide and with the allowance added, if it has one."""
    value, low, high = (values.get(name + end) for end in ("", "_low", "_high"))
    if not (value and low and high):
        return {}
    down, up = (math.hypot(factor * math.log(end / value), allowance) for end in (low, high))
    return {f"{name}_low": value / math.exp(down), f"{name}_high": value * math.exp(up)}

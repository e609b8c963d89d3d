"""What the worker and the hooks tell each other, as lines of JSON. Nothing here needs torch.

The worker writes a `Setup` before the script starts. The hooks connect once the first step has ended, and
send a `StepReport`. The script then waits for a `Window`, runs that many steps, reports them, and so on.
"""

import contextlib
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

VARIABLE = "RUNNER_SCRIPT_FOLDER"
"""Names the folder that has the files below."""
SETUP, SOCKET, KERNELS, LOADED = "setup.json", "socket", "kernels.json", "loaded"
LOADER_ARGUMENTS = {
    "benchmark.workers": "num_workers",
    "benchmark.pin_memory": "pin_memory",
    "benchmark.persistent_workers": "persistent_workers",
}
NEED_WORKERS = ("prefetch_factor", "persistent_workers", "multiprocessing_context", "timeout")
"""A DataLoader refuses these arguments if it has no workers."""


@dataclass
class Setup:
    """What the hooks do in one start of the script."""

    settings: dict[str, Any]
    """The settings to apply, by config key."""
    step: str
    """`benchmark.step`."""
    worker: int
    """The process that may attach a profiler."""
    times_calls: bool = False
    keeps_results: bool = False
    """Whether to keep each step's loss, or for inference some of its output."""


@dataclass
class Window:
    """Run at least `steps` steps and at least `seconds`, but stop after `most_seconds`."""

    steps: int = 1
    seconds: float = 0.0
    most_seconds: float = math.inf
    watch: str | None = None
    """`types` or `gpu`. Either one slows the steps."""
    is_warm: bool = True
    """Whether the hooks that only the warm-up needs can go."""
    describes: bool = False


@dataclass
class StepReport:
    """The steps of a window. Each list has an entry for each step."""

    pid: int
    seconds: list[float] = field(default_factory=list)
    compiled: list[bool] = field(default_factory=list)
    draws: list[dict[Any, list[float]]] = field(default_factory=list)
    """By the loader's number: the samples in each batch, other than those of an evaluation."""
    results: list[list[float]] = field(default_factory=list)
    """The losses or outputs."""
    wait_seconds: float = 0.0
    """The host's time in the loaders, in all the steps."""
    calls: dict[str, Any] | None = None
    watched: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    is_first: bool = False
    """Whether the first step has just ended. It comes again if the script turns to training."""
    is_last: bool = False
    """Whether the script has ended."""
    tail_seconds: float = 0.0
    """The time from the last step to the script's end."""
    unused_step: str | None = None
    """If there has been no step: another value of `benchmark.step` that would have found some."""
    refusal: str | None = None


@contextlib.contextmanager
def socket_address(folder: Path) -> Iterator[str]:
    """Yield a short path to the socket, since an address has room for only 107 bytes."""
    descriptor = os.open(folder, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}/{SOCKET}"
    finally:
        os.close(descriptor)

"""Give each instance of a model cores of its own."""

import contextlib
import os
from pathlib import Path

from runner.errors import Unsupported
from runner.formats import counted
from runner.runtime.hardware import cgroups

CPUS = Path("/sys/devices/system/cpu")


def cores() -> list[list[int]]:
    """Return the CPUs that this process may use, grouped by physical core. Near cores are neighbours."""
    by_core: dict[tuple[int, ...], list[int]] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        place: tuple[int, ...] = (0, cpu)
        with contextlib.suppress(OSError, ValueError):
            names = ("physical_package_id", "core_id")
            place = tuple(int((CPUS / f"cpu{cpu}/topology/{name}").read_text()) for name in names)
        by_core.setdefault(place, []).append(cpu)
    return [by_core[place] for place in sorted(by_core)]


def pin(instance: int, instances: int, threads: int) -> list[int]:
    """Keep this process, with the threads that it has already, to its share. Return the CPUs."""
    every = cores()
    if instances * threads > (usable := int(min(len(every), max(cgroups.cpu_quota(), 1)))):
        raise Unsupported(
            f"{instances} instances of {counted(threads, 'thread')} need {instances * threads} cores of "
            f"their own, and there are {usable}. Lower benchmark.instances or threads."
        )
    share = len(every) // instances
    mine = [cpu for core in every[instance * share : (instance + 1) * share] for cpu in core]
    for thread in Path("/proc/self/task").iterdir():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), mine)
    return mine

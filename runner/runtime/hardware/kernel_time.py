"""Measure how much of their time some processes spend in the kernel, as on page faults."""

import contextlib
import time
from collections.abc import Callable

import psutil


class KernelTimeMeter:
    """Starts counting when it is made. `processes` lists those to count, by default this one."""

    def __init__(self, processes: Callable[[], list[psutil.Process]] = lambda: [psutil.Process()]) -> None:
        self._processes = processes
        self._began, (self._user, self._kernel) = time.perf_counter(), self._seconds()

    def _seconds(self) -> tuple[float, float]:
        user = kernel = 0.0
        for each in self._processes():
            with contextlib.suppress(psutil.Error):
                times = each.cpu_times()
                user += times.user + times.children_user
                kernel += times.system + times.children_system
        return user, kernel

    def share(self) -> float:
        """Return the share of their CPU time, or of the time that has passed if they mostly waited."""
        user, kernel = self._seconds()
        user, kernel = user - self._user, max(kernel - self._kernel, 0.0)
        return kernel / max(user + kernel, time.perf_counter() - self._began)

"""What ended a process that could not say so itself."""

import contextlib
import signal
from pathlib import Path

from runner.messages import LOG, LOWER_BATCH, Ending


def death(code: int, doing: str, oom_killer_ran: bool) -> Ending:
    if code == -signal.SIGKILL and oom_killer_ran:
        return Ending("oom", f"The system ran out of memory and killed the worker ({doing}). {LOWER_BATCH}")
    cause = (
        f"was killed by signal {-code}, {signal.strsignal(-code)}"
        if code < 0
        else f"exited with status {code}"
    )
    return Ending("failed", f"The worker {cause} ({doing}). See {LOG}.")


def oom_kills() -> int:
    with contextlib.suppress(OSError):
        counters = dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())
        return int(counters.get("oom_kill", 0))
    return 0

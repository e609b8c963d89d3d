"""Work out why a worker died, when it could not report that itself."""

import signal

from runner.workers.messages import LOG, Ending


def ending_from_exit_code(code: int, activity: str, oom_killer_ran: bool) -> Ending:
    if code == -signal.SIGKILL and oom_killer_ran:
        return Ending.out_of_memory(f"The system ran out of memory and killed the worker ({activity}).")
    cause = (
        f"was killed by signal {-code}, {signal.strsignal(-code)}"
        if code < 0
        else f"exited with status {code}"
    )
    return Ending("failed", f"The worker {cause} ({activity}). See {LOG}.")

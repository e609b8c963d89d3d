"""Find out from Slurm which of a sweep's jobs have ended."""

import subprocess
import time
from collections import deque

ENDED = (
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
)


class SlurmQueue:
    """Asks squeue, and sacct if that fails. submitit would ask only sacct, which needs Slurm's accounting."""

    def __init__(self) -> None:
        self.asked_at = time.monotonic()
        self.error: str | None = None
        """Why squeue failed, if neither it nor sacct answered the last time."""
        self._ended: deque[set[str]] = deque([set(), set()], maxlen=2)

    def ask(self, job_ids: set[str]) -> None:
        try:
            queued = _output("squeue", "--me", "--all", "--array", "--noheader", "--format=%i")
            self._ended.append(job_ids - set(queued.split()))
            self.error = None
        except (OSError, subprocess.SubprocessError) as error:
            self.error = " ".join(str(getattr(error, "stderr", None) or error).split())
            if states := _accounted_states(job_ids):
                self._ended.append({job_id for job_id, state in states.items() if state.startswith(ENDED)})
                self.error = None
        self.asked_at = time.monotonic()

    def has_ended(self, job_id: str) -> bool:
        """Return whether two answers in a row said so, which lets a shared file system catch up."""
        return all(job_id in ended for ended in self._ended)


def _accounted_states(job_ids: set[str]) -> dict[str, str]:
    """Return sacct's states for these jobs' arrays. Waiting jobs share a row, such as `7_[2-9]`."""
    arrays = {job_id.partition("_")[0] for job_id in job_ids}
    try:
        table = _output("sacct", "-X", "-o", "JobID,State", "--parsable2", "-j", ",".join(sorted(arrays)))
    except (OSError, subprocess.SubprocessError):
        return {}
    rows = [line.split("|") for line in table.splitlines() if "|" in line]
    return {name: state for name, state, *_ in rows if name in job_ids or "_[" in name}


def _output(*command: str) -> str:
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=True, timeout=30
    ).stdout

"""python -m tests.timeout_on_hang MARKER ARGUMENT ...

Runner's command line, on a clock that jumps past TIMEOUT_S once `tests.toys.Faulty` has written MARKER.
So the job that hangs times out at once, and no other does, however slow the machine.
"""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

from runner import cli
from runner.workers import handle
from tests.fakes import Time
from tests.servers import wait_until

TIMEOUT_S = 1000


def main(marker, arguments):
    jumped, real_wait = Time(), handle.wait
    logs = []

    def wait(connections, seconds):
        hanging = marker.exists()
        ready = real_wait(connections, seconds)
        if hanging and not ready and not jumped():  # All that the worker sent has been read.
            jumped.spend(TIMEOUT_S)
            logs.append(Path(f"/proc/{marker.read_text().split()[0]}/fd/2").resolve())
        return ready

    def sleep(seconds):
        """The pause after a timeout lasts until the worker has written down where it hangs."""
        time.sleep(seconds)
        if logs:
            wait_until(lambda: "toys.py" in logs[0].read_text())

    handle.wait = wait
    handle.time = SimpleNamespace(monotonic=lambda: time.monotonic() + jumped(), sleep=sleep)
    return cli.main([*arguments, f"+model.args.marker={marker}", f"timeout_s={TIMEOUT_S}"])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))

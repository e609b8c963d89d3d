"""The fork server: a process that imports torch once, then forks a worker for each task.

multiprocessing's own fork server imports the caller's main module again in every child, which would
rerun a script that calls `runner.run`, and it leaves workers running when the caller is killed.
This process must never initialise CUDA or start a thread pool.
"""

import contextlib
import gc
import importlib
import os
import random
import signal
import socket
import sys
from multiprocessing.connection import Connection, wait
from pathlib import Path

POLL_S = 0.02


def serve(control: Connection) -> None:
    sys.path[:] = control.recv() or [str(Path.cwd()), *sys.path]  # Another environment keeps its own.
    gc.disable()  # Imports leave little garbage, so collecting during them only costs time.
    from runner.spec.extras import disable_telemetry

    disable_telemetry()  # A user's model may import an engine itself.
    from runner.workers.child import main

    main.prepare_for_forking()
    for name in control.recv():
        # The worker meets the same error again, where it can be reported.
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    gc.freeze()
    gc.enable()
    control.send("ready")
    channel = socket.socket(fileno=os.dup(control.fileno()))
    while True:
        mask = control.recv()
        _, descriptors, _, _ = socket.recv_fds(channel, 1, 1)
        if not descriptors:
            return
        pid = os.fork()
        if pid == 0:
            try:
                os.setpgid(0, 0)
                control.close()
                channel.close()
                _padding = _shuffle_heap()
                main.main(Connection(descriptors[0]))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(descriptors[0])
        with contextlib.suppress(OSError):
            os.setpgid(pid, pid)
        try:
            control.send(_supervise(pid, control))
        except ConnectionError:  # The parent has been killed, and cannot do this itself.
            mask.mask_log()
            raise


def _shuffle_heap() -> list[bytearray]:
    """Leave gaps of random sizes in the heap, for as long as the returned blocks live.

    Where tensors land decides how often malloc returns memory to the kernel, and so a step's page faults.
    That is worth several percent. New interpreters differ in it, and one server's workers would all be alike.
    """
    chance = random.Random()
    blocks = [bytearray(round(2 ** chance.uniform(9, 17))) for _ in range(64)]
    return chance.sample(blocks, len(blocks) // 2)


def _supervise(pid: int, control: Connection) -> int:
    """Wait until the worker or the parent process ends, then kill the worker's whole process group.

    Return the worker's exit code.
    """
    try:
        control.send(pid)
        while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if wait([control], POLL_S):
                break
    finally:
        kill_group(pid)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def kill_group(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
    os._exit(0)

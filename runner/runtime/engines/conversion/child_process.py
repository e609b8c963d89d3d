"""Run a conversion in a forked child, so that its libraries and leftovers stay out of the worker's memory."""

import multiprocessing
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection

import torch

from runner.errors import InputError
from runner.runtime.hardware.host import oom_kills


def run_in_child(work: Callable[[], object]) -> None:
    """Run `work`, which returns nothing and must not use CUDA. Raise here what it raises there."""
    context = multiprocessing.get_context("fork")
    results, child_end = context.Pipe(duplex=False)
    child = context.Process(target=_main, args=(work, child_end))
    kills_before = oom_kills()
    with results:
        with child_end:
            child.start()
        try:
            error = results.recv()
        except EOFError:
            child.join()
            error = _why_it_died(child.exitcode, oom_kills() > kills_before)
        finally:
            child.kill()
            child.join()
    if error:
        raise error


def _why_it_died(code: int | None, oom_killer_ran: bool) -> Exception:
    if code == -signal.SIGKILL and oom_killer_ran:
        return MemoryError("The system ran out of memory and killed the conversion")
    if code in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP):
        return ChildProcessError(f"The conversion was killed from outside, by signal {-code}. Run it again")
    return RuntimeError("The conversion crashed")


def _main(work: Callable[[], object], results: Connection) -> None:
    torch.set_num_threads(1)  # The parent's OpenMP threads do not exist here, and would be waited for.
    try:
        work()
        results.send(None)
    except (InputError, OSError, MemoryError) as error:
        results.send(error)
    except Exception as error:  # A library's own error may not survive pickling.
        traceback.print_exc()
        results.send(RuntimeError(str(error) or type(error).__name__))

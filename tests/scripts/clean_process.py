"""Measure a script in a process that no test has run in, as a worker does.

A script that reuses imports is a fork of the process that measures it. A fork of pytest's own would inherit
what earlier tests left there, and it hangs in OpenMP if they have used the thread pool.
"""

import contextlib
import os
import pickle
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from runner.benchmarks.script import interpreter, isolation, process
from runner.result import Section
from runner.workers.child import scripts
from tests.warm_python import WarmProcess


def measure(task, folder, fresh, isolation_error, timeout_s):
    """Return what a worker in `folder` finds, or raise what it raises."""
    with tempfile.NamedTemporaryFile() as file:
        (path := Path(file.name)).write_bytes(pickle.dumps((task, folder, fresh, isolation_error)))
        root = Path(__file__).parents[2]
        worker = WarmProcess("fork server", __name__, [file.name], root, dict(os.environ), [0, 1, 2])
        assert worker.wait(timeout_s) == 0
        outcome = pickle.loads(path.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _reusing_imports():
    """A new interpreter takes seconds for torch's import."""
    start = process.ScriptProcess.__init__

    def start_here(self, job, launch):
        start(self, job, replace(launch, reuses_imports=interpreter.can_run(job.spec.benchmark.words)))

    return mock.patch.object(process.ScriptProcess, "__init__", start_here)


def _outcome(task, folder, fresh, isolation_error):
    os.chdir(folder)
    if isolation_error:
        isolation.enter = mock.Mock(side_effect=isolation_error)
    found = Section()
    try:
        with contextlib.nullcontext() if fresh else _reusing_imports():
            scripts.measure(task, lambda event: isinstance(event, Section) and found.add(event))
    except Exception as error:
        return error
    return found


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    exchange.write_bytes(pickle.dumps(_outcome(*pickle.loads(exchange.read_bytes()))))

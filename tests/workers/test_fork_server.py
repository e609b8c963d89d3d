"""What workers inherit from their fork server."""

import re

import pytest

from runner.workers.launcher import Launcher
from runner.workers.messages import Measure
from tests.support import HANG_S, TINY, child_environ, run_spec

PROBE = """
import ctypes
def build():
    sbrk = ctypes.CDLL(None).sbrk
    sbrk.restype = ctypes.c_size_t
    fills_the_gaps = [bytearray(100_000) for _ in range(40)]
    raise ValueError(sbrk(0))
"""


@pytest.mark.slow
def test_each_worker_has_a_heap_layout_of_its_own(tmp_path, monkeypatch):
    """Otherwise all pairs of an `ab` have the same luck with page faults, and its interval misses that."""
    (tmp_path / "end_of_heap.py").write_text(PROBE)
    monkeypatch.chdir(tmp_path)
    task = Measure(run_spec(*TINY, "model.target=end_of_heap.build"), tmp_path)
    with Launcher([], bool) as launcher:
        errors = [launcher.run(task, child_environ(), HANG_S, bool).ending.error for _ in range(9)]
    ends = [int(re.match(r"ValueError: (\d+)", each)[1]) for each in errors[1:]]
    assert max(ends) - min(ends) > 64_000

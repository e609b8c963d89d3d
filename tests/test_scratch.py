"""A kill leaves no temporary folder behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from runner import scratch
from tests.support import HANG_S, ROOT, TINY, child_environ, started

OWNER = "from runner import scratch\nwith scratch.folder() as folder: print(folder, flush=True); input()"


def until(condition):
    deadline = time.monotonic() + HANG_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("with_its_children", [False, True])
def test_a_killed_process_leaves_no_folder_and_a_living_one_keeps_its_own(tmp_path, with_its_children):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environ = child_environ(TMPDIR=str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", OWNER], env=environ, **streams) as owner:
        folder = Path(owner.stdout.readline().strip())
        scratch.remove_abandoned(tmp_path)
        (folder / "file").touch()
        for child in psutil.Process(owner.pid).children() if with_its_children else []:
            child.kill()
        owner.kill()
    if with_its_children:
        assert folder.exists()
        scratch.remove_abandoned(tmp_path)
    until(lambda: not folder.exists())


def test_the_source_makes_no_other_temporary_folder():
    using = [
        file.name for file in (ROOT / "runner").rglob("*.py") if "TemporaryDirectory" in file.read_text()
    ]
    assert using == []


@pytest.mark.slow
@pytest.mark.cold_start
def test_a_killed_run_of_two_ranks_leaves_nothing(tmp_path, ready_store):
    (temporary := tmp_path / "tmp").mkdir()
    endless = "benchmark=train", "benchmark.iterations=1000000000", "budget_s=null", "gpu=cpu", "world_size=2"
    with started(tmp_path, *TINY, *endless, TMPDIR=str(temporary)) as (process, _):
        until(lambda: list(temporary.glob("runner-*/store")))
        os.kill(process.pid, signal.SIGKILL)
    until(lambda: not list(temporary.glob("runner-*")))

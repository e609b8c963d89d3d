"""The fork server that a command starts before it has read its arguments."""

import os

import pytest

from runner.workers import server_process
from runner.workers.device_lock import CPU, DeviceLock


@pytest.fixture(autouse=True)
def _own_locks(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNNER_LOCK_DIR", str(tmp_path))


@pytest.mark.parametrize("variables", [{}, {"OMP_NUM_THREADS": "7"}])
def test_the_spare_is_used_only_for_the_same_environment(variables):
    with server_process.spare():
        (spare,) = server_process._spares
        server = server_process.start(dict(os.environ) | variables)
        assert (server is spare) == (spare.process.poll() is None) == (not variables)
        server.stop()


def test_an_unused_spare_ends_with_the_command():
    with server_process.spare():
        (spare,) = server_process._spares
    assert spare.process.poll() is not None


def test_none_starts_while_another_run_is_timing():
    with DeviceLock(bool, print) as lock:
        lock.acquire([CPU], "another run")
        with server_process.spare():
            assert not server_process._spares

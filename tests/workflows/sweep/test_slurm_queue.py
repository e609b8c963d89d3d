import os
from types import SimpleNamespace
from unittest import mock

import pytest

from runner.errors import InputError
from runner.workflows.sweep import cluster
from runner.workflows.sweep.slurm_queue import SlurmQueue

FAILS = "echo 'no controller' >&2; exit 1"


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    def install(**scripts):
        for name, script in scripts.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return install


def test_sacct_answers_when_squeue_fails(slurm):
    slurm(squeue=FAILS, sacct="echo 'JobID|State'; echo '7_0|NODE_FAIL'; echo '7_1|RUNNING'")
    queue = SlurmQueue()
    for _ in range(2):
        queue.ask({"7_0", "7_1"})
    assert (queue.has_ended("7_0"), queue.has_ended("7_1"), queue.error) == (True, False, None)


def test_the_wait_ends_when_slurm_never_answers(slurm, monkeypatch, tmp_path):
    slurm(squeue=FAILS, sacct=FAILS)
    handle = SimpleNamespace(job_id="7_0", paths=SimpleNamespace(result_pickle=tmp_path / "absent"))
    for name, value in {
        "POLL_S": 0,
        "QUEUE_S": 0,
        "MAX_UNANSWERED": 3,
        "_submit": lambda *_: [handle],
    }.items():
        monkeypatch.setattr(cluster, name, value)
    plan, recorder = mock.MagicMock(), mock.MagicMock()
    plan.cluster.is_local = recorder.stopped.return_value = False
    with pytest.raises(InputError, match=r"3 times in a row \(no controller\).*resume=true"):
        cluster.run(plan, [SimpleNamespace(skip=None)], recorder, mock.Mock(), False)

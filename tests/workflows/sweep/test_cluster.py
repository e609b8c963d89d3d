"""Sweeps through submitit in its local mode, logging to a real server."""

import os
import shutil
import signal

import psutil
import pytest

from runner.config import compose
from runner.workflows.resuming import fingerprint
from tests.servers import free_port, mlflow_server, runs_at, wait_until
from tests.support import HANG_S, TINY, command, results_in, started

pytestmark = pytest.mark.slow

pytest.importorskip("submitit")


def test_the_ready_config_asks_slurm_for_a_gpu_that_the_submitting_host_need_not_have(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan = compose.plan(["-m", "hydra/launcher=slurm", "gpu=0", "seed=1,2"])
    assert (plan.cluster.is_local, plan.cluster.settings["gpus_per_node"], len(plan.jobs)) == (False, 1, 2)


def test_a_secret_in_the_launchers_setup_is_not_saved_but_a_change_to_it_is_noticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def conditions(token):
        setup = f"hydra.launcher.setup=['module load cuda','export HF_TOKEN={token}']"
        return fingerprint.conditions(compose.plan(["-m", "hydra/launcher=slurm", "seed=1,2", setup]))

    saved = conditions("hunter2hunter2")
    assert "module load cuda" in str(saved) and "hunter2" not in str(saved)
    assert fingerprint.changed(saved, conditions("hunter2hunter2")) == []
    assert fingerprint.changed(saved, conditions("another7another7")) == ["the hardware"]


def test_jobs_log_themselves_a_killed_one_is_recorded_and_resume_submits_only_the_new(tmp_path, _empty_store):
    shutil.copy(_empty_store, tmp_path / "server.db")
    port, marker, mirror = free_port(), tmp_path / "pids", "https://me:hunter2@127.0.0.1:1"
    arguments = [
        "-m",
        "hydra/launcher=submitit_local",
        *TINY,
        "model.target=tests.toys.Faulty",
        "benchmark=train",
    ]
    arguments += [
        f"tracking.uri=http://me:hunter2@127.0.0.1:{port}",
        f"+model.args.marker={marker}",
        f"+hydra.job.env_set.MIRROR='{mirror}'",
        "resume=true",
    ]
    with mlflow_server(tmp_path, port):
        with started(tmp_path, *arguments, "+model.args.fault=none,hang") as (sweep, _):
            wait_until(marker.exists)
            worker = psutil.Process(int(marker.read_text().split()[0]))
            workers_environ = worker.environ()
            os.kill(worker.parent().parent().pid, signal.SIGKILL)
            assert sweep.wait(HANG_S) == 1
        done = command(tmp_path, *arguments, "+model.args.fault=harmless,none,hang")
        parent, *children = runs_at(f"http://127.0.0.1:{port}")
    assert workers_environ["MIRROR"] == mirror
    assert "Submitted 1 job" in done.stderr and "3 of 3 jobs" in done.stdout
    found = {result["config"]["model"]["args"]["fault"]: result for result in results_in(tmp_path)}
    assert {name: result["status"] for name, result in found.items()} == {
        "none": "ok",
        "hang": "failed",
        "harmless": "ok",
    }
    assert "left no result" in found["hang"]["error"]
    assert sorted(run.data.tags["runner.id"] for run in children) == sorted(r["id"] for r in found.values())
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {parent.info.run_id}
    assert not any(
        b"hunter2" in file.read_bytes() for file in (tmp_path / "outputs").rglob("*") if file.is_file()
    )
    assert not (tmp_path / "outputs/mlflow.db").exists()

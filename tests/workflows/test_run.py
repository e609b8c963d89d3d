"""Whole commands, in real processes."""

import contextlib
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.servers import client, gone, local_uri, runs_at, wait_until
from tests.support import TINY, child_environ, command, command_with_a_hang, results_in, started

FAULTY = (*TINY, "model.target=tests.toys.Faulty")


@pytest.mark.slow
def test_a_script_with_no_main_guard_gets_its_result_from_fresh_processes(tmp_path):
    (tmp_path / "mine.py").write_text("from tests.toys import tiny")
    overrides = [*TINY, "model.target=mine.tiny", "benchmark.images=20", "repeats=2"]
    script = (
        f"import runner, sys\nprint('once')\nprint(runner.run({overrides}).status, 'torch' in sys.modules)"
    )
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=child_environ(), capture_output=True, text=True
    )
    assert done.stdout.count("once") == 1 and done.stdout.endswith("ok False\n"), done.stderr
    (result,) = results_in(tmp_path)
    assert len({process["pid"] for process in result["processes"]}) == len(result["samples"]["train"]) == 2
    assert result["processes"][0]["metrics"]["train/loss"] == result["processes"][1]["metrics"]["train/loss"]

    (run,) = runs_at(local_uri(tmp_path))
    assert result["metrics"].items() <= run.data.metrics.items()
    assert (run.info.status, run.data.params["precision"]) == ("FINISHED", "fp32")
    assert run.data.tags["environment.cpu.model"] == result["environment"]["cpu"]["model"]
    store = client(local_uri(tmp_path))
    assert len(store.get_metric_history(run.info.run_id, "train/iteration_ms")) == 40
    assert {file.path for file in store.list_artifacts(run.info.run_id)} >= {"result.json", "config.yaml"}


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_sweep_goes_on_past_every_fault_and_records_each(tmp_path):
    faults = "+model.args.fault=raise,segfault,exit,oom,hang,none"
    settings = ("+model.args.in_eval=true", "benchmark.images=16")
    done = command_with_a_hang(tmp_path, "-m", "ranking=false", *FAULTY, faults, *settings)
    results = results_in(tmp_path)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert [result["status"] for result in results] == ["failed", "failed", "failed", "oom", "timeout", "ok"]
    assert all("train/images_per_s" in result["metrics"] for result in results)
    for result, cause in zip(
        results, ("planted failure", "Segmentation", "status 3", "No batch fits", "timeout_s"), strict=False
    ):
        assert cause in result["error"]
    assert "toys.py" in next(tmp_path.glob("outputs/*/*/4/worker.log")).read_text()
    wait_until(lambda: all(gone(int(pid)) for pid in (tmp_path / "pids").read_text().split()))

    parent, *children = runs_at(local_uri(tmp_path))
    assert [run.info.status for run in (parent, *children)] == ["FAILED"] * 6 + ["FINISHED"]
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {parent.info.run_id}
    assert children[0].info.run_name == "model.args.fault=raise"
    assert done.stdout.count("6 of 6 jobs") == 1
    files = client(local_uri(tmp_path)).list_artifacts(parent.info.run_id)
    assert [file.path for file in files] == ["comparison.csv", "report.html", "summary.json"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_stopping_a_sweep_leaves_no_process_behind(tmp_path, number):
    marker = tmp_path / "pids"
    arguments = [
        "-m",
        *FAULTY,
        "benchmark=train",
        "+model.args.fault=none,hang,poison",
        f"+model.args.marker={marker}",
    ]
    with started(tmp_path, *arguments, OWN_FORK_SERVER="1") as (sweep, _):
        wait_until(marker.exists)
        family = [member.pid for member in psutil.Process(sweep.pid).children(recursive=True)]
        os.kill(sweep.pid, signal.SIGSTOP)  # So that it finds every signal sent, however long that takes.
        for pid in family if number == signal.SIGTERM else []:  # As Slurm does.
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)
        os.killpg(sweep.pid, number)
        with contextlib.suppress(ProcessLookupError):
            os.kill(sweep.pid, signal.SIGCONT)
        assert sweep.wait() == (-signal.SIGKILL if number == signal.SIGKILL else 130)
    wait_until(lambda: all(map(gone, family)))
    assert len(family) == 3
    if number != signal.SIGKILL:
        assert [result["status"] for result in results_in(tmp_path)] == ["ok", "interrupted"]
        assert [run.info.status for run in runs_at(local_uri(tmp_path))] == ["KILLED", "FINISHED", "KILLED"]


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_wrong_name_in_the_last_job_stops_the_first(tmp_path):
    done = command(tmp_path, "-m", "model=torchvision", "model.name=resnet18,resnet81")
    assert (done.returncode, results_in(tmp_path)) == (2, [])
    assert "Did you mean" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_layers_leave_a_table_pictures_and_a_trace_in_mlflow(tmp_path):
    done = command(tmp_path, *TINY, "benchmark=layers", "model.name='[red]$x^'")
    assert done.returncode == 0 and "[red]$x^" in done.stdout and "Conv2d" in done.stdout
    (run,) = runs_at(local_uri(tmp_path))
    files = {file.path for file in client(local_uri(tmp_path)).list_artifacts(run.info.run_id)}
    assert files >= {
        "layers.csv",
        "layers_by_type.csv",
        "layers_by_depth.csv",
        "layers.png",
        "roofline.png",
        "trace.json",
    }

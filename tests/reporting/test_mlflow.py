import contextlib
import shutil
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import psutil
import pytest

from runner import cli
from runner.errors import InputError
from runner.reporting import sources
from runner.reporting.mlflow import receipts, uploader
from runner.reporting.mlflow.uploader import Uploader
from runner.result import Samples, Sweep
from tests.reporting.support import saved
from tests.servers import client, free_port, local_uri, mlflow_server, runs_at, wait_until
from tests.support import HANG_S, TINY, child_environ, command, started


def test_awkward_names_and_long_series_all_arrive(here):
    metrics = {"operators/conv (3x3)@2/median_ms": 1.0, "a/../b": 2.0} | {f"m/{n}": n for n in range(1200)}
    samples = {"test": [Samples([0.001] * 5000, [1] * 5000, [], 5.0)]}
    tracking = {"tracking": {"uri": None, "experiment": "runner"}, "args": {"a[0]": "x" * 9000}}
    sender = Uploader(None, "it's ours")
    sender.upload(*saved(here, metrics=metrics, samples=samples, config=tracking))
    assert sender.problem is None
    (run,) = runs_at(local_uri(here))
    assert len(run.data.metrics) == len(metrics) + 1 and run.info.status == "FINISHED"
    series = client(local_uri(here)).get_metric_history(run.info.run_id, "test/iteration_ms")
    assert [point.step for point in series] == list(range(0, 5000, 5))
    assert [path.name for path in here.iterdir()] == ["outputs"]


def test_an_upload_cut_short_is_finished_by_sync_in_the_same_run(here, monkeypatch, capsys):
    result, folder = saved(here, metrics={"train/seconds": 2.0})
    with monkeypatch.context() as patch:
        patch.setattr(receipts, "mark_uploaded", lambda *arguments: 1 / 0)
        Uploader(None, "runner").upload(result, folder)
    assert [cli.main(["sync"]), cli.main(["sync"])] == [0, 0]
    assert "Nothing to upload" in capsys.readouterr().out
    (run,) = runs_at(local_uri(here))
    assert len(client(local_uri(here)).get_metric_history(run.info.run_id, "train/seconds")) == 1


@pytest.mark.slow
def test_sync_closes_the_parent_of_a_killed_sweep_but_not_of_a_live_one(here):
    sweep = Sweep("a" * 32, "a sweep", str(here / "outputs"), jobs=3)
    Uploader(None, "runner").upload(*saved(here, sweep=sweep))
    with receipts.sweep_lock(here / "outputs"):
        assert command(here, "sync").returncode == 0
    assert runs_at(local_uri(here))[0].info.status == "RUNNING"
    assert cli.main(["sync"]) == 0
    assert [run.info.status for run in runs_at(local_uri(here))] == ["KILLED", "FINISHED"]


def test_a_deleted_experiment_does_not_block_its_name(here):
    first = Uploader(None, "runner").tracker.experiment_id
    client(local_uri(here)).delete_experiment(first)
    second = Uploader(None, "runner").tracker.experiment_id
    assert client(local_uri(here)).get_experiment(second).name == "runner-2"


def test_artifacts_survive_a_move(here, monkeypatch):
    Uploader(None, "runner").upload(*saved(here))
    moved = Path(shutil.move(here, here.parent / "moved"))
    monkeypatch.chdir(moved)
    Uploader(None, "runner")
    (run,) = runs_at(local_uri(moved))
    assert "result.json" in [file.path for file in client(local_uri(moved)).list_artifacts(run.info.run_id)]


@pytest.mark.slow
def test_six_processes_on_a_new_store_all_land(tmp_path):
    program = (
        "import pathlib; from runner.reporting.mlflow.uploader import Uploader\n"
        "from runner.result import store\n"
        "from tests.support import make_result\n"
        "result = make_result(); folder = pathlib.Path(result.id); store.save(result, folder)\n"
        "sender = Uploader(None, 'runner'); sender.upload(result, folder); assert not sender.problem, "
        "sender.problem"
    )
    (tmp_path / "outputs").mkdir()
    (tmp_path / "outputs/mlflow.db.new").write_text("left by a kill during creation")
    (tmp_path / "send.py").write_text(program)
    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(started(tmp_path, module="send"))[0] for _ in range(6)]
        assert [process.wait(HANG_S) for process in processes] == [0] * 6
    assert [run.info.status for run in runs_at(local_uri(tmp_path))] == ["FINISHED"] * 6


def test_a_server_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(uploader, "CONNECT_S", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        sender = Uploader(f"http://127.0.0.1:{silent.getsockname()[1]}", "runner")
    assert "no answer" in sender.problem and "runner sync" in sender.status_message()


@pytest.mark.slow
def test_with_the_server_down_results_wait_for_sync_and_the_password_goes_nowhere(tmp_path, empty_store):
    port = free_port()
    uri = f"http://me:hunter2@127.0.0.1:{port}"
    done = [
        command(tmp_path, "-m", *TINY, "benchmark=train", "seed=1,2", "ranking=false", f"tracking.uri={uri}")
    ]
    assert done[0].returncode == 0 and "runner sync" in done[0].stdout
    done += [command(tmp_path, "sync"), command(tmp_path, "sync", f"tracking.uri={uri}")]
    shutil.copy(empty_store, tmp_path / "server.db")
    with mlflow_server(tmp_path, port):
        done += [command(tmp_path, "sync", MLFLOW_TRACKING_URI=uri) for _ in range(2)]
        runs = runs_at(f"http://127.0.0.1:{port}")
    assert [each.returncode for each in done] == [0, 2, 1, 0, 0]
    assert [(run.info.run_name, run.info.status) for run in runs[1:]] == [
        ("seed=1", "FINISHED"),
        ("seed=2", "FINISHED"),
    ]
    assert (
        runs[0].info.status == "FINISHED" and len(list((tmp_path / "mlartifacts").rglob("result.json"))) == 2
    )
    assert not any("hunter2" in each.stdout + each.stderr for each in done)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"hunter2" in path.read_bytes()]


@pytest.mark.slow
def test_the_ui_serves_this_store_on_loopback_and_stops_whole(here):
    Uploader(None, "runner").upload(*saved(here, name="my run"))
    (run,) = runs_at(local_uri(here))
    port = free_port()
    arguments = [sys.executable, "-m", "runner", "ui", "--no-browser", "--port", str(port)]
    with subprocess.Popen(arguments, env=child_environ(), stdout=subprocess.PIPE, text=True) as ui:
        try:
            link = next(line for line in ui.stdout if line.startswith("http"))
            family = psutil.Process(ui.pid).children(recursive=True)
            sockets = [c.laddr for member in family for c in member.net_connections() if c.status == "LISTEN"]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = direct.open(
                f"http://127.0.0.1:{port}/get-artifact?path=result.json&run_uuid={run.info.run_id}"
            ).read()
        finally:
            ui.terminate()
    assert f"/#/experiments/{run.info.experiment_id}/runs?workflowType=machine_learning" in link
    assert set(sockets) == {("127.0.0.1", port)} and b"my run" in page
    wait_until(lambda: not any(member.is_running() and member.status() != "zombie" for member in family))


def test_results_come_back_by_run_id_and_a_sweep_by_its_parents(here):
    sweep = Sweep("b" * 32, "a sweep", str(here / "outputs"), jobs=2)
    sender, sent = Uploader(None, "runner"), [saved(here, sweep=sweep, name=name) for name in "xy"]
    for result, folder in sent:
        sender.upload(result, folder)
    parent, child, _ = runs_at(local_uri(here))
    assert [result.name for result in sources.load(child.info.run_id, None)] == [child.info.run_name]
    assert sorted(sources.load(parent.info.run_id, None), key=lambda r: r.name) == [
        result for result, _ in sent
    ]
    assert len(sources.load("outputs", None)) == 2
    with pytest.raises(InputError, match="Cannot get run"):
        sources.load("0" * 32, None)

"""Real ranks, over gloo on loopback."""

import shutil
import subprocess
import sys

import psutil
import pytest
from PIL import Image

from tests.servers import free_port, gone, local_uri, runs_at, wait_until
from tests.support import HANG_S, TINY, child_environ, command, command_with_a_hang, results_in, started

pytestmark = pytest.mark.slow

TWO = (*TINY, "gpu=cpu", "world_size=2")


@pytest.mark.usefixtures("ready_store")
def test_accuracy_counts_each_image_once_with_either_loader(tmp_path):
    # Seven images at a global batch of 3. The two that are filed wrongly fall to the same rank.
    for index, (label, colour) in enumerate(zip("aabbbcc", "gRGGbBB", strict=True)):
        (tmp_path / "set" / label).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (20, 20), {"r": "red", "g": "lime", "b": "blue"}[colour.lower()]).save(
            tmp_path / "set" / label / f"{index}.png"
        )
    settings = ("dataset=folder", "dataset.path=set", "batch_size=3", "benchmark.iterations=4")
    model = "model.target=tests.toys.slow_brightest"
    done = command(tmp_path, "-m", *TWO, model, *settings, "dataset.loader=fast,torch", "budget_s=null")
    assert done.returncode == 0, done.stdout + done.stderr
    results = results_in(tmp_path)
    assert [(r["metrics"]["test/images"], r["metrics"]["test/top1"]) for r in results] == [(7, 5 / 7)] * 2
    assert [row["images"] for row in results[0]["tables"]["test_ranks"]] == [4, 3]
    assert (results[0]["metrics"]["train/images"], results[0]["metrics"]["train/batch_size"]) == (12, 3)


@pytest.mark.usefixtures("ready_store")
def test_the_slow_rank_sets_the_pace_and_a_dead_one_ends_its_job(tmp_path):
    settings = ("model.target=tests.toys.Uneven", "+model.args.delay=0.05", "benchmark.iterations=100000")
    faults = "+model.args.fault=raise,segfault,exit,oom,hang,none"
    done = command_with_a_hang(tmp_path, "-m", *TWO, *settings, faults, "budget_s=0.7")
    *dead, alive = results_in(tmp_path)
    assert [result["status"] for result in dead] == ["failed", "failed", "failed", "oom", "timeout"]
    causes = ("Rank 1: RuntimeError: planted", "Segmentation fault (rank 1)", "status 3 (rank 1)", "Rank 1")
    assert all(cause in result["error"] for cause, result in zip(causes, dead, strict=False)), done.stdout
    wait_until(lambda: all(p.info["cwd"] != str(tmp_path) for p in psutil.process_iter(["cwd"])))

    metrics = alive["metrics"]
    assert (alive["status"], alive["environment"]["backend"], metrics["train/world_size"]) == (
        "ok",
        "gloo",
        2,
    )
    for phase in ("train", "test"):
        assert metrics[f"{phase}/images_per_s"] == pytest.approx(8 / 0.055, rel=0.01)
        assert metrics[f"{phase}/rank_spread"] == pytest.approx(0.05 / 0.055, rel=0.01)
        assert metrics[f"{phase}/scaling_efficiency"] == pytest.approx(0.005 / 0.055, rel=0.01)
    assert abs(metrics["train/communication_share"]) < 0.01  # Waiting for a slow rank is not communication.
    first, second = alive["tables"]["train_ranks"]
    assert first["images"] == second["images"] == metrics["train/images"] / 2


@pytest.mark.usefixtures("ready_store")
def test_ranks_listen_on_loopback_only_and_die_with_their_parent(tmp_path):
    hanging = (
        "model.target=tests.toys.Faulty",
        "+model.args.fault=hang",
        f"+model.args.marker={tmp_path}/pids",
    )
    with started(tmp_path, *TWO, *hanging, OWN_FORK_SERVER="1") as (run, _):
        wait_until((tmp_path / "pids").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        addresses = {each.laddr.ip for member in family for each in member.net_connections()}
        run.kill()
        run.wait()
    assert addresses and addresses <= {"127.0.0.1", "::1"}
    wait_until(lambda: all(gone(member.pid) for member in family))


@pytest.mark.parametrize("fault", ["none", "exit"])
def test_under_torchrun_only_rank_0_saves_and_logs(tmp_path, fault, ready_store):
    port, hosts = free_port(), [tmp_path / "a", tmp_path / "b"]
    agents = []
    shutil.copytree(tmp_path / "outputs", hosts[0] / "outputs")
    for number, folder in enumerate(hosts):
        folder.mkdir(exist_ok=True)
        torchrun = ["-m", "torch.distributed.run", "--nnodes=2", f"--node-rank={number}"]
        torchrun += ["--master-addr=127.0.0.1", f"--master-port={port}", "-m", "tests.warm_runner"]
        settings = [*TINY, "model.target=tests.toys.Uneven", f"+model.args.fault={fault}", "gpu=cpu"]
        environ = child_environ(GLOO_SOCKET_IFNAME="lo", RUNNER_LOCK_DIR=str(folder / "locks"))
        arguments = [sys.executable, *torchrun, *settings, "benchmark=train", "repeats=2", "budget_s=0.5"]
        agents.append(subprocess.Popen(arguments, cwd=folder, env=environ))
    assert [agent.wait(HANG_S) for agent in agents] == [int(fault != "none")] * 2
    (result,), (run,) = results_in(hosts[0]), runs_at(local_uri(hosts[0]))
    assert not [path for path in hosts[1].glob("outputs/**/*") if path.is_file()]
    assert (result["config"]["world_size"], run.info.status) == (
        2,
        "FINISHED" if fault == "none" else "FAILED",
    )
    assert len(result["processes"]) == (2 if fault == "none" else 1)

"""The drivers of `make gpu` and `make bench`."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks import __main__ as bench
from benchmarks import gpu
from benchmarks.gpu_steps import Step, steps
from benchmarks.gpu_summary import beside_the_k40, summary
from runner import cli, compose, store
from runner.spec import validation
from tests.fakes import Time
from tests.servers import local_uri, runs_at
from tests.support import ROOT, TINY, make_result


@pytest.mark.parametrize("rehearsal", [False, True])
def test_the_main_command_is_first_and_every_run_is_valid(tmp_path, monkeypatch, rehearsal):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    plan = steps(tmp_path / "a folder, named oddly", rehearsal)
    assert next(iter(plan.values())).arguments[:4] == ["-m", "runner", "model=vgg16_ssd", "gpu=0"]
    runs = [each[2:] for _, each in plan.values() if each[:2] == ["-m", "runner"] and each[2] != "report"]
    assert [len(compose.plan(each).jobs) for each in runs] == [1, 2, 4, 1]


def test_the_steps_keep_to_eight_minutes_however_long_they_take(tmp_path, monkeypatch):
    clock, limits = Time(), {}

    def hang(arguments, log, seconds):
        limits[log.stem] = seconds
        clock.spend(seconds + gpu.GRACE_S)
        return "OUT OF TIME"

    monkeypatch.setenv("PYTHONPATH", "")
    monkeypatch.setattr(gpu, "run", hang)
    monkeypatch.setattr(gpu.time, "monotonic", clock)
    outcomes = dict(gpu.run_all(plan := gpu.chosen(steps(tmp_path), None), tmp_path))
    assert clock() + 10 < 480  # Naming the card takes the rest.
    assert limits["main"] == 2 * plan["main"].seconds and limits["report"] > 0
    assert outcomes["tune_latency"] == "NO TIME LEFT"


def test_it_goes_on_past_failures_and_leaves_a_folder_for_another_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
    (folder := tmp_path / "there").mkdir()
    slow = "from benchmarks.common import *; exit(exit_status([row('a ratio', '1.5x', '', '2x', False)]))"
    run = ["-m", "runner", "-m", *TINY, "gpu=cpu", "benchmark=train", f"hydra.sweep.dir={folder}/main"]
    plan = {
        "hang": Step(0.25, ["-c", "import time; time.sleep(60)"]),
        "fail": Step(30, ["-c", "exit(1)"]),
        "slow": Step(30, ["-c", slow]),
        "main": Step(200, run),
    }
    outcomes = dict(gpu.run_all(plan, folder))
    assert list(outcomes.values()) == ["OUT OF TIME", "FAILED", "missed a target", "ok"]
    text = summary(folder, "A card", outcomes, rehearsal=False)
    assert "images/s" in text and "| a ratio | 1.5x |  | 2x: MISSED |" in text and "rehearsal" not in text
    shutil.move(folder, tmp_path / "here")
    monkeypatch.chdir(tmp_path)
    assert cli.main(["sync", "here"]) == cli.main(["report", "here"]) == 0
    assert [run.info.status for run in runs_at(local_uri(tmp_path))] == ["FINISHED", "FINISHED"]


def test_the_k40_s_figures_stand_beside_the_matching_run(tmp_path):
    metrics = {"train/seconds": 0.5, "train/images": 5120}
    store.save(make_result(config={"cudnn": {"enabled": False}}, metrics=metrics), tmp_path)
    assert beside_the_k40(tmp_path)[2:] == ["| train, 5,120 images, cuDNN off | 0.5 s | 26.5 s | 53.0x |"]


def test_bench_runs_every_benchmark_and_reports_a_missing_peer_as_skipped(monkeypatch, capfd):
    helpers = {"__init__", "__main__", "common", "workloads", "gpu", "gpu_kit", "gpu_steps", "gpu_summary"}
    assert {file.stem for file in Path(ROOT, "benchmarks").glob("*.py")} - helpers == set(bench.NAMES)
    monkeypatch.setenv("CAFFE_PREFIX", "nowhere")
    monkeypatch.setattr(sys, "argv", ["bench", "caffe_time"])
    assert bench.main() == 0 and "| Caffe: skipped" in capfd.readouterr().out

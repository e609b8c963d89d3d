"""The drivers of `make gpu` and `make bench`."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from bench import __main__ as bench
from bench import common, gpu
from bench.gpu_steps import Step, steps
from bench.gpu_summary import beside_the_k40, summary
from runner import cli
from runner.config import compose
from runner.config.script_command import expanded
from runner.result import store
from runner.spec import validation
from tests.fakes import Time
from tests.servers import local_uri, runs_at
from tests.support import HANG_S, ROOT, TINY, make_result


@pytest.mark.parametrize("rehearsal", [False, True])
@pytest.mark.slow
def test_the_main_command_is_first_and_every_run_is_valid(tmp_path, monkeypatch, rehearsal):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    plan = steps(tmp_path / "a folder, named oddly", rehearsal)
    assert next(iter(plan.values())).arguments[:4] == ["-m", "runner", "model=vgg16_ssd", "gpu=0"]
    runs = [each[2:] for _, each in plan.values() if each[:2] == ["-m", "runner"] and each[2] != "report"]
    assert [len(compose.plan(expanded(each)).jobs) for each in runs] == [1, 2, 4, 1, 2, 1, 1]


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


@pytest.mark.slow
def test_it_goes_on_past_failures_and_leaves_a_folder_for_another_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
    (folder := tmp_path / "there").mkdir()
    slow = "from bench.common import *; exit(exit_status([row('a ratio', '1.5x', '', '2x', False)]))"
    run = ["-m", "runner", "-m", *TINY, "gpu=cpu", "benchmark=train", f"hydra.sweep.dir={folder}/main"]
    plan = {
        "hang": Step(0.25, ["-c", "import time; time.sleep(3600)"]),
        "fail": Step(HANG_S, ["-c", "exit(1)"]),
        "slow": Step(HANG_S, ["-c", slow]),
        "main": Step(HANG_S, run),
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
    helpers = {"__init__", "__main__", "common", "other_work", "planted_script", "workloads"}
    helpers |= {"loadgen_search", "planted_history", "planted_service"}
    helpers |= {"gpu", "gpu_kit", "gpu_name", "gpu_script", "gpu_steps", "gpu_summary"}
    assert {file.stem for file in Path(ROOT, "bench").glob("*.py")} - helpers == set(bench.NAMES)
    monkeypatch.setenv("CAFFE_PREFIX", "nowhere")
    monkeypatch.setattr(sys, "argv", ["bench", "caffe_time"])
    assert bench.main() == 0 and "| Caffe: skipped" in capfd.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("has_card", [False, pytest.param(True, marks=pytest.mark.simulated_gpu)])
def test_make_gpu_starts_by_naming_the_card(tmp_path, monkeypatch, capfd, has_card):
    if not has_card:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(sys, "argv", ["gpu", str(tmp_path / "out")])
    monkeypatch.setattr(gpu, "run_all", lambda plan, folder: iter([("main", "ok")]))
    status, errors = gpu.main(), capfd.readouterr().err
    assert (status == 2) == ("There is no GPU to test" in errors) == (not has_card)


@pytest.mark.parametrize(("lacks_vnni", "outcome"), [(True, "8x is for a CPU with"), (False, "8x: MISSED")])
def test_a_target_that_depends_on_the_cpu_says_so(monkeypatch, capsys, lacks_vnni, outcome):
    monkeypatch.setattr(common.host, "int8_sums_saturate", lambda: lacks_vnni)
    assert common.row("int8", "3x", "", "8x", False, depends_on_cpu=True) == lacks_vnni
    assert outcome in capsys.readouterr().out and not common.row("a loop", "2x", "", "1x", False)

"""The drivers of `make gpu` and `make bench`."""

import shutil
import sys
from pathlib import Path

from benchmarks import __main__ as bench
from benchmarks import gpu
from runner import cli, compose, store
from runner.spec import validation
from tests.servers import local_uri, runs_at
from tests.support import ROOT, TINY, make_result


def test_the_gpu_steps_fit_in_eight_minutes_and_their_sweeps_are_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "has_cuda_driver", lambda: True)
    steps = gpu.steps(tmp_path / "a folder, named oddly")
    assert sum(share for share, _ in steps.values()) + gpu.GRACE_S + 10 < 480
    sweeps = [arguments[2:] for _, arguments in steps.values() if arguments[:3] == ["-m", "runner", "-m"]]
    assert [len(compose.plan(each).jobs) for each in sweeps] == [2, 4, 1]


def test_it_goes_on_past_failures_and_leaves_a_folder_for_another_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "")
    (folder := tmp_path / "there").mkdir()
    steps = {
        "hang": (0.5, ["-c", "import time; time.sleep(60)"]),
        "fail": (30, ["-c", "exit(1)"]),
        "run": (
            200,
            ["-m", "runner", "-m", *TINY, "gpu=cpu", "benchmark=train", f"hydra.sweep.dir={folder}/run"],
        ),
    }
    assert gpu.run_all(steps, folder) == {"hang": "OUT OF TIME", "fail": "FAILED", "run": "ok"}
    shutil.move(folder, tmp_path / "here")
    monkeypatch.chdir(tmp_path)
    assert cli.main(["sync", "here"]) == cli.main(["report", "here"]) == 0
    assert [run.info.status for run in runs_at(local_uri(tmp_path))] == ["FINISHED", "FINISHED"]


def test_the_k40_s_figures_stand_beside_the_matching_run(tmp_path):
    metrics = {"train/seconds": 0.5, "train/images": 5120}
    store.save(make_result(config={"cudnn": {"enabled": False}}, metrics=metrics), tmp_path)
    assert gpu.beside_the_k40(tmp_path)[2:] == ["| train, 5,120 images, cuDNN off | 0.5 s | 26.5 s | 53.0x |"]


def test_bench_runs_every_benchmark_and_reports_a_missing_peer_as_skipped(monkeypatch, capfd):
    helpers = {"__init__", "__main__", "common", "workloads", "gpu"}
    assert {file.stem for file in Path(ROOT, "benchmarks").glob("*.py")} - helpers == set(bench.NAMES)
    monkeypatch.setenv("CAFFE_PREFIX", "nowhere")
    monkeypatch.setattr(sys, "argv", ["bench", "caffe_time"])
    assert bench.main() == 0 and "| Caffe: skipped" in capfd.readouterr().out

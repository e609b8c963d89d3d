"""A benchmark of two files and one YAML appears everywhere, with no other edit."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.servers import local_uri, runs_at
from tests.support import ROOT, TINY, command

FILES = {
    "kind.py": "runner/kinds/forward.py",
    "worker.py": "runner/benchmarks/forward.py",
    "defaults.yaml": "conf/benchmark/forward.yaml",
}
SLEEPY = (*TINY, "model.target=tests.toys.Sleepy", "gpu=cpu", "threads=1", "benchmark=forward")


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_it_is_in_the_terminal_a_ranked_sweep_ab_the_report_and_mlflow(tmp_path):
    copy = tmp_path / "copy"
    for folder in ("runner", "conf"):
        shutil.copytree(ROOT / folder, copy / folder)
    for name, place in FILES.items():
        shutil.copy(Path(__file__).with_name("throwaway") / name, copy / place)

    def printed(*arguments, status=0):
        search_path = os.pathsep.join([str(copy), str(ROOT)])
        done = command(tmp_path, *arguments, PYTHONPATH=search_path)
        assert done.returncode == status, done.stderr
        return " ".join((done.stdout + done.stderr).split())

    assert "forward The mean time of a call." in printed("list", "benchmark")
    assert "It cannot compile." in printed(*SLEEPY, "compile=true", status=2)
    assert "one call 4.00 ms" in printed(*SLEEPY, "+model.args.seconds=0.004")

    swept = printed("-m", *SLEEPY, "+model.args.seconds=0.008,0.002", "hydra.sweep.dir=outputs/sweep")
    assert "Fastest in one call of tests.toys.Sleepy: model.args.seconds=0.002. It runs at 4.00x" in swept
    assert json.loads((tmp_path / "outputs/sweep/summary.json").read_text())["rankings"][0]["paired"]

    compared = printed("ab", "+model.args.seconds=0.002", "+model.args.seconds=0.006", *SLEEPY, "--budget=1")
    assert "B is slower on forward/call_ms: B takes 3.000x A's time" in compared and "blocks" in compared

    printed("report")
    page = (tmp_path / "outputs/report.html").read_text()
    for finding in ("A call takes 4 ms.", "Fastest in one call", "B is slower on forward/call_ms"):
        assert finding in page

    single, _, slow, fast, ab = (run.data for run in runs_at(local_uri(tmp_path)))
    assert (
        single.tags["mlflow.note.content"] == "A call takes 4 ms." and single.params["benchmark.calls"] == "8"
    )
    figures = [run.metrics[name] for name in ("forward/call_ms", "sweep/rank") for run in (slow, fast)]
    assert figures == pytest.approx([8, 2, 2, 1], rel=0.001)
    assert ab.metrics["ab/ratio"] == pytest.approx(3, rel=0.001)

    worker = copy / FILES["worker.py"]
    worker.write_text(worker.read_text().replace('samples["forward"]', 'samples["calls"]'))
    assert "keeps no samples of its steps" in printed("-m", *SLEEPY, "+model.args.seconds=0.008,0.002")

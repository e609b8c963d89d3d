"""A job's run in MLflow, from its first pass to its final figures."""

from dataclasses import replace

import pytest

from runner import cli
from runner.analysis import paired_figure
from runner.reporting.mlflow.uploader import Uploader
from runner.result import Sweep, store
from tests.servers import local_uri, runs_at
from tests.support import make_result

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("ready_store")]
MEDIAN = "latency/median_ms"


@pytest.fixture
def killed(tmp_path, monkeypatch):
    """A sweep that was killed after its jobs' first passes."""
    monkeypatch.chdir(tmp_path)
    sweep, uploader = Sweep("a" * 32, "a sweep", str(tmp_path / "outputs/s"), 2), Uploader(None, "runner")
    for number, ms in enumerate([10.0, 5.0]):
        metrics = {MEDIAN: ms, "latency/p99_ms": 2 * ms, "latency/peak_memory_mb": 9.0}
        started = f"2026-01-01T00:00:0{number}.000+00:00"
        result = paired_figure.awaiting(
            make_result(name=f"n={number}", sweep=sweep, metrics=metrics, started=started)
        )
        store.save(result, folder := tmp_path / f"outputs/s/{number}")
        uploader.upload(result, folder)
    return lambda: {
        run.info.run_name: run for run in runs_at(local_uri(tmp_path)) if run.info.lifecycle_stage == "active"
    }


def test_speeds_wait_for_the_ranking_and_sync_logs_those_of_a_killed_sweep_as_unpaired(killed):
    assert killed()["n=1"].data.metrics == {"latency/first_pass_median_ms": 5, "latency/peak_memory_mb": 9}
    assert cli.main(["sync"]) == 0
    run = killed()["n=1"].data
    assert [run.metrics[name] for name in (MEDIAN, "sweep/speed", "sweep/rank")] == pytest.approx([5, 2, 1])
    assert run.tags["runner.paired"] == "false"


def test_a_later_ranking_replaces_a_figure_and_takes_back_one_that_is_gone(killed, tmp_path):
    cli.main(["sync"])
    before, tracker = killed(), Uploader(None, "runner").tracker
    for number, gone in enumerate(["", "latency/p99_ms"]):
        result = store.load((folder := tmp_path / f"outputs/s/{number}") / store.RESULT)
        metrics = {name: value for name, value in result.metrics.items() if name != gone} | {MEDIAN: 1.0}
        tracker.revise(replace(result, metrics=metrics), folder, True)
    after = killed()
    assert [after[name].data.metrics[MEDIAN] for name in ("n=0", "n=1")] == [1, 1]
    assert after["n=0"].info.run_id == before["n=0"].info.run_id
    assert "latency/p99_ms" not in after["n=1"].data.metrics

"""Whole sweeps, whose jobs take known times on a planted clock."""

import json

import pytest

from runner.config import compose
from runner.workflows.sweep import rank_jobs
from tests.servers import client, local_uri, runs_at
from tests.support import TINY, command, make_result, results_in

pytestmark = pytest.mark.slow

SLEEPY = (
    *TINY,
    "model.target=tests.toys.Sleepy",
    "threads=1",
    "warmup.iterations=1",
    "hydra.sweep.dir=outputs/s",
)
TRAIN = ("benchmark=train", "benchmark.iterations=3")


def ranked(folder):
    (found,) = json.loads((folder / "outputs/s/summary.json").read_text())["rankings"]
    return found, {job["name"].partition("=")[2]: round(job["speed"], 2) for job in found["jobs"]}


@pytest.mark.gpu
@pytest.mark.usefixtures("ready_store")
def test_a_sweep_on_a_gpu_is_ranked_in_pairs(tmp_path):
    command(tmp_path, "-m", *SLEEPY, *TRAIN, "gpu=0", "batch_size=2", "+model.args.seconds=never,0.02,0.04")
    found, speeds = ranked(tmp_path)
    assert found["paired"] and speeds == {"0.02": 1, "0.04": 0.5}


@pytest.mark.usefixtures("ready_store")
def test_a_sweep_with_a_failed_first_job_is_ranked_and_ranked_again_as_it_grows(tmp_path):
    sweep = ("-m", *SLEEPY, *TRAIN, "gpu=cpu", "batch_size=2", "resume=true")
    command(tmp_path, *sweep, "+model.args.seconds=never,0.02,0.04")
    assert ranked(tmp_path)[1] == {"0.02": 1, "0.04": 0.5}
    done = command(tmp_path, *sweep, "+model.args.seconds=never,0.02,0.04,0.01", COLUMNS="80")
    found, speeds = ranked(tmp_path)
    assert found["paired"] and speeds == {"0.02": 1, "0.04": 0.5, "0.01": 2}
    assert "Fastest in train: model.args.seconds=0.01." in " ".join(done.stdout.split())
    assert all(len(line) <= 80 for line in done.stdout.splitlines() if "/" not in line)

    parent, *children = runs_at(local_uri(tmp_path))
    description = parent.data.tags["mlflow.note.content"]
    assert (
        len(children) == 4
        and "Fastest in train" in description
        and "Failed: model.args.seconds=never" in description
    )
    assert "+model.args.seconds=never,0.02,0.04,0.01" in parent.data.tags["runner.command"]
    assert parent.data.params["batch_size"] == "2" and "model.args.seconds" not in parent.data.params
    assert "summary.json" in [
        each.path for each in client(local_uri(tmp_path)).list_artifacts(parent.info.run_id)
    ]

    assert command(tmp_path, "report", "tracking.experiment=runner", "-o", "r.md").returncode == 0
    assert "timed in alternation" in (tmp_path / "r.md").read_text()


@pytest.mark.usefixtures("ready_store")
def test_jobs_that_do_not_fit_in_memory_together_are_ranked(tmp_path):
    alone = ("model.target=tests.toys.alone", f"+model.args.lock={tmp_path}/room")
    assert command(tmp_path, "-m", *SLEEPY, *TRAIN, *alone, "gpu=cpu", "seed=1,2").returncode == 0
    found, _ = ranked(tmp_path)
    assert found["paired"] and "do not fit in memory together" in found["notes"][0]


def test_repeats_go_round_the_jobs_and_ranking_false_says_that_nothing_was_paired(tmp_path):
    options = ("gpu=cpu", "repeats=2", "ranking=false", f"+model.args.diary={tmp_path}/diary")
    done = command(tmp_path, "-m", *SLEEPY, *TRAIN, *options, "+model.args.seconds=0.02,0.022")
    ran = list(dict.fromkeys(int(line.split()[0]) for line in (tmp_path / "diary").read_text().splitlines()))
    first, second = ([each["pid"] for each in result["processes"]] for result in results_in(tmp_path))
    assert ran == [first[0], second[0], first[1], second[1]]
    assert "not paired, because ranking=false" in done.stdout and len(ranked(tmp_path)[0]["fastest"]) == 2


def test_a_job_is_paired_at_the_batch_that_its_small_set_gave_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (job,) = compose.plan([*TINY, "benchmark=test", "batch_size=1024"]).jobs
    result = make_result(metrics={"test/batch_size": 64})
    assert rank_jobs._as_measured(job, result, "test", tmp_path).spec.batch_size == 64

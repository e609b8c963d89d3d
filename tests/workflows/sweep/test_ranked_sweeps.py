"""Whole sweeps, whose jobs take known times on a planted clock."""

import json
import shutil

import pytest

import runner
from runner.config import compose
from runner.result import Samples
from runner.workflows.sweep import demands, rank_jobs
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
    assert "Fastest in train of tests.toys.Sleepy: model.args.seconds=0.01." in " ".join(done.stdout.split())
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


@pytest.mark.usefixtures("ready_store")
def test_repeats_go_round_the_jobs_and_ranking_false_says_that_nothing_was_paired(tmp_path):
    options = ("gpu=cpu", "repeats=2", "ranking=false", f"+model.args.diary={tmp_path}/diary")
    done = command(tmp_path, "-m", *SLEEPY, *TRAIN, *options, "+model.args.seconds=0.02,0.022")
    ran = list(dict.fromkeys(int(line.split()[0]) for line in (tmp_path / "diary").read_text().splitlines()))
    first, second = ([each["pid"] for each in result["processes"]] for result in results_in(tmp_path))
    assert ran == [first[0], second[0], first[1], second[1]]
    assert "not paired, because ranking=false" in done.stdout and len(ranked(tmp_path)[0]["fastest"]) == 2
    for run in runs_at(local_uri(tmp_path))[1:]:
        assert (run.data.tags["runner.paired"], run.data.metrics["sweep/paired"]) == ("false", 0)
        assert "not paired, because ranking=false" in run.data.tags["mlflow.note.content"]


@pytest.mark.usefixtures("ready_store")
def test_a_job_has_its_paired_figure_everywhere_whatever_its_first_pass_gave(tmp_path):
    slow_at_first = ("model.target=tests.toys.slow_at_first", f"+model.args.folder={tmp_path}")
    sweep = (
        "-m",
        *SLEEPY,
        *TRAIN,
        *slow_at_first,
        "gpu=cpu",
        "batch_size=2",
        "+model.args.seconds=0.04,0.02,0.01",
    )
    done = command(tmp_path, *sweep)
    assert "disagree" not in done.stdout and "200 train images/s" in done.stdout
    expected = {
        "train/first_pass_images_per_s": [20, 20, 20],
        "train/images_per_s": [50, 100, 200],
        "train/step_ms": [40, 20, 10],
        "train/seconds": [0.12, 0.06, 0.03],
        "sweep/speed": [1, 2, 4],
        "sweep/rank": [3, 2, 1],
    }
    _, *children = runs_at(uri := local_uri(tmp_path))
    frame = runner.frame(runner.load(tmp_path / "outputs/s"))
    for name, values in expected.items():
        assert [run.data.metrics[name] for run in children] == pytest.approx(values, rel=0.01)
        assert list(frame[name]) == pytest.approx(values, rel=0.01)
        assert len(client(uri).get_metric_history(children[0].info.run_id, name)) == 1
    assert {run.data.tags["runner.paired"] for run in children} == {"true"}
    assert "ranks 1 of 3, at 4.00x" in children[2].data.tags["mlflow.note.content"]

    for job in "12":
        shutil.copytree(tmp_path / "outputs/s" / job, tmp_path / "copies" / job)
    for sources in (["copies/1", "copies/2"], [run.info.run_id for run in children[1:]]):
        assert command(tmp_path, "report", *sources, "-o", "r.md").returncode == 0
        report = (tmp_path / "r.md").read_text()
        assert "| 1 | 4.00x |" in report and "relative to model.args.seconds=0.04" in report


def test_the_job_with_the_shortest_step_is_the_reference_whatever_the_metric():
    def generating(seconds):
        samples = {"generate": [Samples([seconds] * 3, [1] * 3, [], 3 * seconds)]}
        return make_result(metrics={"generate/tokens_per_s": 32 / seconds}, samples=samples)

    assert (
        demands.reference(
            [demands.of(generating(seconds), "generate/tokens_per_s") for seconds in (2, 0.5, 1)]
        )
        == 1
    )


@pytest.mark.usefixtures("ready_store")
def test_a_job_s_late_stalls_and_its_partial_batch_count_and_a_dropped_job_loses_its_rank(tmp_path):
    sweep = (
        "-m",
        *SLEEPY,
        "model.target=tests.toys.StallingLate",
        "gpu=cpu",
        "benchmark=test",
        "resume=true",
    )
    sweep += ("benchmark.images=804", "batch_size=8")
    command(tmp_path, *sweep, "+model.args.seconds=0,0.101")
    rates = [each["metrics"]["test/images_per_s"] for each in results_in(tmp_path)]
    assert rates[0] == pytest.approx(804 / 0.101, rel=0.001)  # 101 steps of 1 ms.
    assert rates[1] == pytest.approx(804 / 0.202, rel=0.15)
    command(tmp_path, *sweep, "+model.args.seconds=0.101,0.0")
    ranks = [each["metrics"].get("sweep/rank") for each in results_in(tmp_path)]
    assert ranks == [None, 2, 1]
    assert [run.data.metrics.get("sweep/rank") for run in runs_at(local_uri(tmp_path))[1:]] == ranks


def test_a_job_is_paired_at_the_batch_that_its_small_set_gave_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (job,) = compose.plan([*TINY, "benchmark=test", "batch_size=1024"]).jobs
    result = make_result(metrics={"test/batch_size": 64})
    assert rank_jobs._as_measured(job, result, "test", tmp_path).spec.batch_size == 64

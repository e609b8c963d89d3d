import json
import math
import shlex

import pytest
import torch

from runner.benchmarks.harness.output_checks import error
from runner.config import compose
from runner.workflows.tune import experiment
from tests.benchmarks.odd_models import own
from tests.models.own_models import INPUTS, TWO_INPUTS
from tests.released.cases import missing_from
from tests.servers import local_uri, runs_at
from tests.support import TINY, command, results_in


def test_the_error_is_that_of_the_worst_output_and_never_hides_a_nan():
    ones, zeros = torch.ones(4), torch.zeros(4)
    assert error([1000 * ones, 1.1 * ones, zeros], [1000 * ones, ones, zeros]) == pytest.approx(0.1)
    for found in ([ones * math.nan], [ones[:2]], []):
        assert error(found, [ones]) == math.inf


@pytest.mark.parametrize(
    "overrides",
    [
        ["model=vgg16_ssd", "benchmark=train", "cudnn.benchmark=false", "compile=max-autotune"],
        ["model=torchvision_detector", "benchmark=latency", "+hydra.job.env_set.MALLOC_ARENA_MAX=2"],
        [*TINY, "+model.args.text='\\${no} on é'", "dataset=folder", "dataset.path=.", "threads=1"],
    ],
)
@pytest.mark.slow
def test_an_experiment_file_gives_back_the_very_same_run(tmp_path, monkeypatch, overrides):
    monkeypatch.chdir(tmp_path)
    (job,) = compose.plan(overrides).jobs
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/e.yaml").write_text(experiment.as_yaml(job, "Two\nlines."), "utf-8")
    (again,) = compose.plan(["--config-dir", ".", "experiment=e"]).jobs
    assert (again.spec, again.variables) == (job.spec, job.variables)


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_tune_takes_the_fastest_right_answer_confirms_it_and_logs_every_trial(tmp_path, monkeypatch):
    fixed = ("gpu=cpu", "engine=torch", "batch_size=2", "compile=false", "precision=fp32")
    done = command(
        tmp_path,
        "tune",
        *TINY,
        "model.target=tests.toys.Tunable",
        *fixed,
        "--budget=3000",
        "--json",
        module="tests.short_confirmation",
        OMP_NUM_THREADS="2",
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    verdicts = {row["setting"]: row["verdict"] for row in found["trials"]}
    assert found["overrides"] == ["channels_last=true"] and found["comparisons"][0]["verdict"] == "faster"
    assert found["comparisons"][0]["ratio"] == pytest.approx(1 / 3, rel=0.01)
    assert "10.00% from fp32" in verdicts["channels_last=true threads=1"]
    assert "no effect" in verdicts["channels_last=true fold_batch_norm=true"]

    search = results_in(tmp_path)[0]
    assert missing_from(search, "tune") == [] and "larger --budget" not in " ".join(search["notes"])
    parent, *children = runs_at(local_uri(tmp_path))
    assert [run.info.run_name for run in children] == [*verdicts, "ab: the default | channels_last=true"]
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {parent.info.run_id}
    assert (parent.info.status, parent.data.tags["runner.status"]) == ("FINISHED", "ok")
    assert parent.data.metrics["tune/confirmed_speedup"] == 1 / found["comparisons"][0]["ratio"]
    (row,) = (row for row in found["trials"] if row["winner"])
    (run,) = (run for run in children if run.data.metrics.get("tune/winner"))
    assert row["setting"] == run.info.run_name == "channels_last=true" and row["verdict"] == "the winner"
    for end in ("", "_low", "_high"):
        confirmed = parent.data.metrics[f"tune/confirmed_speedup{end}"]
        assert row[f"speedup{end}"] == run.data.metrics[f"tune/speedup{end}"] == confirmed
    assert (found["trials"][0]["step_ms"], row["step_ms"]) == pytest.approx((30, 10), rel=0.01)

    monkeypatch.chdir(tmp_path)
    spec = compose.plan(shlex.split(found["command"])[3:]).jobs[0].spec
    assert (spec.channels_last, spec.batch_size, spec.model.target) == (True, 2, "tests.toys.Tunable")
    assert command(tmp_path, "report").returncode == 0


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_limits_that_nothing_meets_write_no_file(tmp_path):
    fixed = ("gpu=cpu", "compile=false", "precision=fp32", "threads=1", "benchmark=train", "batch_size=2")
    done = command(tmp_path, "tune", *TINY, *fixed, "--max-memory-mb=1", "--budget=0.1")
    assert done.returncode == 1 and "No setting kept to the limits" in done.stderr
    assert not list(tmp_path.rglob("tuned.yaml"))
    assert "1 thread | starting from fp32" in done.stdout and "A larger --budget may find" in done.stdout


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_an_experiment_s_keys_stay_fixed_and_one_trial_beats_nothing(tmp_path):
    fixed = "gpu: cpu\nengine: torch\nbatch_size: 2\ncompile: false\nprecision: fp32\nthreads: 1\n"
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/mine.yaml").write_text(
        f"# @package _global_\n{fixed}channels_last: false\nfold_batch_norm: false\n"
    )
    done = command(tmp_path, "tune", *TINY, "--config-dir", ".", "experiment=mine", "--json")
    assert len(json.loads(done.stdout)["trials"]) == 1
    notes = " ".join(results_in(tmp_path)[0]["notes"])
    assert len(list(tmp_path.glob("outputs/20*/*"))) == 1
    assert "Only the default was timed" in notes and "beat" not in notes


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_channels_last_cannot_win_by_chance_for_a_text_model(tmp_path):
    fixed = ("gpu=cpu", "compile=false", "precision=fp32", "threads=1", "fold_batch_norm=false")
    done = command(tmp_path, "tune", *TWO_INPUTS, INPUTS, *fixed, "engine=torch", "batch_size=2", "--json")
    verdicts = {row["setting"]: row["verdict"] for row in json.loads(done.stdout)["trials"]}
    assert "no effect" in verdicts["channels_last=true"]


@pytest.mark.slow
def test_a_trials_peak_memory_leaves_out_the_copy_that_checks_its_outputs(tmp_path, ready_store):
    model = *own("large", [160]), "gpu=cpu", "threads=1", "benchmark=latency"
    assert command(tmp_path, *model, "benchmark.iterations=3").returncode == 0
    command(tmp_path, "tune", *model, "--budget=1")
    first, *searched = (each["metrics"] for each in results_in(tmp_path))
    alone, trial = (
        first["latency/peak_memory_mb"],
        next(filter(None, (m.get("tune/peak_memory_mb") for m in searched))),
    )
    assert trial - alone < 50  # The weights take 103 MB.

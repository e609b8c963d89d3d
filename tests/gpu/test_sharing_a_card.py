"""`ab` and `tune`, whose two sides must share one card or take turns on it."""

import json

import pytest

from runner import cli
from runner.workflows.tune.evaluator import Evaluator
from runner.workflows.tune.trial import Limits, Trial
from tests.gpu.support import toy
from tests.support import HANG_S

pytestmark = pytest.mark.simulated_gpu

TEST = ("benchmark=test", "benchmark.images=8", "batch_size=4", "warmup.iterations=1")


def free_mb_at_each_start(diary):
    by_process = {}
    for pid, megabytes in map(str.split, diary.read_text().splitlines()):
        by_process.setdefault(pid, float(megabytes))
    return list(by_process.values())


def judged(workers, diary, **arguments):
    """The judge, and its trial of channels_last, which is much the faster."""
    overrides = *toy("Hungry", diary=diary, saving=0.05, **arguments), *TEST
    with Evaluator(workers.launchers, Limits(0.02), lambda progress: None) as evaluate:
        evaluate(workers.job(*overrides), Trial({}, 4), HANG_S)
        challenger = workers.job(*overrides, "channels_last=true")
        report, won = evaluate(challenger, trial := Trial({}, 4), HANG_S)
    assert won, (trial, report.ending)
    return evaluate, trial


def test_ab_alternates_blocks_where_there_is_room(card, workers, tmp_path):
    card.set(memory_mb=1000)
    side = *toy("Hungry", test=100, diary=tmp_path / "diary"), *TEST
    found, _ = workers.ab(side, side)
    assert "blocks" in found.notes[0] and not any("other process" in note for note in found.notes)
    assert min(free_mb_at_each_start(tmp_path / "diary")) > 950


def test_ab_alternates_whole_processes_on_an_exclusive_card(card, workers):
    card.set(exclusive=True)
    found, series = workers.ab(*([*toy("Hungry", saving=seconds), *TEST] for seconds in (0, 0.05)))
    assert "EXCLUSIVE_PROCESS" in found.notes[0] and len(series.pairs) == 3
    assert found.comparisons[0].ratio == pytest.approx(6, rel=0.01)


def test_tune_alternates_whole_processes_on_an_exclusive_card(card, workers, tmp_path):
    card.set(exclusive=True)
    evaluate, trial = judged(workers, tmp_path / "diary")
    assert trial.verdict == "best so far; whole processes alternated"
    assert trial.speedup == pytest.approx(6, rel=0.01)
    assert len(free_mb_at_each_start(tmp_path / "diary")) >= 1 + evaluate.processes_per_trial


def test_the_first_trial_gives_up_its_cache_while_the_challenger_autotunes(card, workers, tmp_path):
    card.set(memory_mb=1000)
    _, trial = judged(workers, tmp_path / "diary", test=100)
    assert trial.verdict == "best so far" and min(free_mb_at_each_start(tmp_path / "diary")) > 950


@pytest.mark.parametrize(("needs", "reason"), [({"kept": 300}, "workspace"), ({"test": 150}, "do not fit")])
def test_a_challenger_that_would_lack_room_is_timed_alone(card, workers, tmp_path, needs, reason):
    card.set(memory_mb=1000)
    evaluate, trial = judged(workers, tmp_path / "diary", **needs)
    assert "whole processes" in trial.verdict and reason in min(evaluate.reasons_not_shared)
    assert min(free_mb_at_each_start(tmp_path / "diary")[2:]) > 950


@pytest.mark.usefixtures("workers")
@pytest.mark.usefixtures("ready_store")
def test_tune_finds_confirms_and_warns_of_a_default_that_does_not_fit(card, tmp_path, monkeypatch, capsys):
    card.set(memory_mb=1000)
    monkeypatch.setattr("runner.workflows.tune.run.CONFIRMING_S", 1.0)
    fixed = (
        "compile=false",
        "precision=fp32",
        "cuda_graphs=false",
        "fold_batch_norm=false",
        "cudnn.benchmark=true",
        "engine=torch",
    )
    model = *toy("Hungry", test=600, saving=0.05), "model.protocol.batch_size=2", "warmup.iterations=1"
    assert cli.main(["tune", *model, *fixed, "--json", "--budget=3000"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (
        found["overrides"] == ["batch_size=1", "channels_last=true"]
        and found["comparisons"][0]["ratio"] < 0.5
    )
    (result,) = (json.loads(file.read_text()) for file in tmp_path.glob("outputs/2*/*/result.json"))
    assert "batch_reduced" in [warning["code"] for warning in result["warnings"]]

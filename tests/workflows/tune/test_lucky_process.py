"""One process of a model can be spared the page faults that cost the others most of their time."""

import json
from types import SimpleNamespace

import pytest

from runner.workers.messages import Reply
from runner.workflows.paired.turns import Turn, Turns
from runner.workflows.paired.worker_pair import WorkerPair
from runner.workflows.tune import evaluator
from runner.workflows.tune.trial import Limits, Trial
from tests.support import TINY, command, run_spec


@pytest.mark.slow
@pytest.mark.usefixtures("ready_store")
def test_a_lucky_process_does_not_make_a_setting_look_faster(tmp_path):
    model = "model.target=tests.toys.Paging", f"+model.args.marker='{tmp_path}/marker'"
    fixed = "gpu=cpu", "engine=torch", "batch_size=2", "compile=false", "precision=fp32", "threads=1"
    options = "fold_batch_norm=false", "--budget=3000", "--json"
    done = command(tmp_path, "tune", *TINY, *model, *fixed, *options, module="tests.short_confirmation")
    assert done.returncode == 0, done.stderr
    _, trial = json.loads(done.stdout)["trials"]
    assert (tmp_path / "marker").exists() and trial["speedup_low"] < 1 < trial["speedup_high"]
    assert trial["verdict"] == "no faster"


@pytest.mark.parametrize("seconds", [0.25, 4.0])
def test_with_no_time_for_three_pairs_only_a_trial_that_ab_will_confirm_keeps_a_figure(monkeypatch, seconds):
    replies = Reply(1.0, kernel_share=0.5, step_seconds=1.0), Reply(seconds, step_seconds=seconds)
    monkeypatch.setattr(evaluator, "alternate", lambda *_: Turns("test/images_per_s", [Turn(replies, 1)] * 4))
    worker = SimpleNamespace(job=SimpleNamespace(spec=run_spec(*TINY, "benchmark=test")))
    evaluate, trial = evaluator.Evaluator((None, None), Limits(0.02), print), Trial({"threads": 1}, 1)
    evaluate._best, evaluate._reference_s = Trial({}, 1), 1.0
    won = evaluate._time_against_first(trial, WorkerPair(worker, worker), until=0)
    expected = (True, 4, 250) if seconds < 1 else (False, None, None)
    assert (won, trial.speedup, trial.step_ms) == pytest.approx(expected) and trial.interval is None

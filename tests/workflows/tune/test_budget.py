"""What `tune` says when its time runs short."""

import itertools
import time
from types import SimpleNamespace

import pytest

from runner.config import compose
from runner.reporting import conclusions
from runner.result import Sweep, store
from runner.workers.handle import WorkerReport
from runner.workers.messages import Ending, Reply
from runner.workflows.paired.alternation import Patience
from runner.workflows.tune import tail
from runner.workflows.tune.outcome import why_no_recommendation
from runner.workflows.tune.trial import Limits, Trial
from runner.workflows.tune.trial_runner import TrialRunner
from tests.fakes import Time
from tests.support import TINY


class Requests:
    """Each takes 0.2 s, but for every `period`th, which takes 1 s."""

    min_turns, step_seconds, turns_are_alike = 4, 0.2, True

    def __init__(self, period):
        self.time, self.numbers, self.period = Time(), itertools.count(1), period

    def time_turn(self, block):
        self.time.spend(seconds := 0.2 if next(self.numbers) % self.period else 1.0)
        return (Reply(seconds, step_seconds=seconds, requests=(seconds,)),) * 2


def p99(period, deadline=1000, may_win=True):
    side = Requests(period)
    found = tail.measure(side, "latency/median_ms", 500, may_win, Patience(deadline, side.time))
    return found, next(side.numbers) - 1


def test_a_slow_model_s_p99_takes_in_a_stall_that_15_seconds_would_miss():
    assert p99(period=78) == (tail.Tail(1000), 400)
    assert p99(period=1000) == (tail.Tail(200), 400)


def test_a_trial_that_is_ruled_out_or_cannot_win_is_not_timed_on():
    (over, few), (slower, fewer) = p99(period=5), p99(period=1000, may_win=False)
    assert (over, slower) == (tail.Tail(1000), tail.Tail(None)) and max(few, fewer) < 80


def test_a_p99_that_the_budget_cut_short_is_absent_and_recommends_nothing():
    found, _ = p99(period=1000, deadline=20)
    assert found == tail.Tail(None, is_unknown=True)
    trial = Trial({}, 1, step_ms=200, speedup=1, is_tail_unknown=True)
    assert "400 requests" in why_no_recommendation(trial, trial, Limits(0.01, p99_ms=500)).error


@pytest.mark.parametrize(
    ("budget_s", "status", "verdict"),
    [(20, "skipped", "cut off by the budget"), (600, "timeout", "dropped: too slow to start")],
)
def test_a_trial_that_the_budget_cut_is_skipped_and_no_failure(
    tmp_path, monkeypatch, budget_s, status, verdict
):
    def evaluate(job, trial, timeout_s):
        if not trial.changes:
            trial.speedup, trial.step_ms, trial.setup_s = 1.0, 10.0, 0.1
            return WorkerReport(ending=Ending("ok")), True
        trial.status, trial.verdict = "timeout", "dropped: too slow to start"
        return WorkerReport(ending=Ending("timeout", "No answer.")), False

    evaluate.limits, evaluate.processes_per_trial = Limits(0.01), 1
    monkeypatch.chdir(tmp_path)
    (job,) = compose.plan([*TINY, "gpu=cpu", "benchmark=test"]).jobs
    uploader = SimpleNamespace(open_sweep=lambda *_, **__: None, upload=lambda *_: None, unsaved=None)
    sweep = Sweep("id", "tune", str(job.folder), 0)
    trials = TrialRunner(job, sweep, evaluate, uploader, time.monotonic(), budget_s, str, bool)
    trials({}, 8)
    trials({"channels_last": True}, 8)
    saved = store.load(job.folder / "1" / store.RESULT)
    assert (saved.status, trials.rows()[1]["verdict"]) == (status, verdict)
    assert conclusions.failed([saved]) == [] and list(conclusions.failures([saved])) == []

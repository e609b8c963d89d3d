"""The search and the race, against made-up machines."""

import math
import time
from types import SimpleNamespace

import pytest

from runner.analysis import paired
from runner.workflows.paired.alternation import MIN_TURNS, Patience, alternate
from runner.workflows.tune.race import RACE_S, Race
from runner.workflows.tune.search import OutOfTime, Search
from runner.workflows.tune.space import space
from runner.workflows.tune.trial import Limits, Trial
from runner.workflows.tune.trial_runner import TrialRunner
from tests.simulated_machine import Machine
from tests.support import run_spec


def step_ms(setting):
    """A GPU on which channels_last helps only in half precision, and graphs only remove a fixed cost."""
    half = setting["precision"] in ("bf16", "fp16")
    each = {"fp32": 1.0, "tf32": 0.6, "bf16": 0.4, "fp16": 0.45}[setting["precision"]]
    each *= (0.7 if half else 1.1) if setting["channels_last"] else 1
    each *= 0.8 if setting["compile"] is True else 1
    return (1 if setting["cuda_graphs"] else 30) + each * setting["batch_size"]


def searched(*overrides, limits=None, fits=math.inf, trials=math.inf):
    limits, tried = limits or Limits(0.02), []
    moves = space(
        run_spec("benchmark=train", *overrides), True, [item.partition("=")[0] for item in overrides]
    )

    def evaluate(changes, batch_size):
        if len(tried) == trials:
            raise OutOfTime
        tried.append(trial := Trial(changes, batch_size, "oom" if batch_size > fits else "ok"))
        if trial.status != "ok":
            return trial, False
        trial.step_ms, best = step_ms(moves.start | changes), search.best
        if best is None or max(trial.limit_ratio(limits), best.limit_ratio(limits)) > 1:
            return trial, best is None or trial.limit_ratio(limits) < best.limit_ratio(limits)
        return trial, trial.step_ms / batch_size < 0.98 * best.step_ms / best.batch_size

    search = Search(moves, limits, evaluate)
    search.run()
    return search, tried


def test_it_finds_settings_that_help_only_together_and_tries_none_twice():
    search, tried = searched()
    assert search.exhausted and search.best.changes == {
        "precision": "bf16",
        "channels_last": True,
        "cuda_graphs": True,
        "compile": True,
    }
    assert len({trial.name for trial in tried}) == len(tried)


def test_out_of_memory_is_a_bound_that_is_not_tried_again():
    search, tried = searched("precision=fp32", "cuda_graphs=false", fits=100)
    assert search.best.batch_size == 64
    assert [trial.batch_size for trial in tried if trial.status == "oom"] == [256, 128]


def test_a_latency_limit_takes_the_largest_batch_within_it():
    search, _ = searched("cuda_graphs=false", limits=Limits(0.02, latency_ms=50))
    assert search.best.batch_size == 64 and search.best.step_ms < 50


def test_a_key_that_the_user_gave_is_never_changed():
    _, tried = searched("precision=fp32", "batch_size=8", "cudnn.benchmark=true")
    assert not {key for trial in tried for key in trial.changes} & {
        "precision",
        "batch_size",
        "cudnn.benchmark",
    }


def test_the_budget_ends_it_with_the_best_so_far():
    search, _ = searched(trials=3)
    assert not search.exhausted and search.best.changes == {"cuda_graphs": True, "precision": "tf32"}


def raced(ratio, seed):
    """Against a best setting that is twice as fast as the default, on a machine that drifts and stalls."""
    machine, metric = Machine(seed, noise=0.02, luck=0), "test/samples_per_s"
    patience = Patience(clock=machine.time)
    race = Race(alternate(machine.pair(0.1, 0.05), metric, RACE_S, patience).log_ratio())
    turns = alternate(machine.pair(0.1, 0.05 * ratio), metric, RACE_S, patience, race.is_decided)
    return race.is_won(turns), turns


@pytest.mark.parametrize(("ratio", "least", "most"), [(1.0, 0, 30), (0.85, 190, 200), (1.1, 0, 4)])
def test_races_are_won_by_real_gains_and_a_trial_s_interval_holds_its_speed(ratio, least, most):
    races = [raced(ratio, seed) for seed in range(200)]
    assert least <= sum(won for won, _ in races) <= most
    changes = [paired.across_pairs([turns.log_ratio()]) for _, turns in races]
    errors = [each.value - math.log(ratio / 2) for each in changes]
    assert sum(abs(error) < each.half_width() for error, each in zip(errors, changes, strict=True)) >= 190
    assert abs(sum(errors) / 200) < 0.01


def test_a_clearly_slower_candidate_is_dropped_after_the_fewest_turns():
    assert len(raced(2, 0)[1]) == MIN_TURNS


def test_a_default_that_is_rejected_ends_it_at_once():
    tried = []

    def evaluate(changes, batch_size):
        tried.append(changes)
        return Trial(changes, batch_size, verdict="rejected"), False

    Search(space(run_spec("benchmark=test"), True, []), Limits(0.02), evaluate).run()
    assert tried == [{}]


def test_until_a_setting_is_within_the_limits_no_time_is_kept_for_starting_ab():
    def runner(peak_memory_mb):
        first = Trial({}, 64, speedup=1.0, peak_memory_mb=peak_memory_mb, setup_s=3.0)
        evaluate = SimpleNamespace(processes_per_trial=1, limits=Limits(0.02, memory_mb=600))
        return TrialRunner(None, None, evaluate, None, time.monotonic(), 30.0, print, bool, [(first, None)])

    job = SimpleNamespace(spec=run_spec("benchmark=train"))
    assert runner(700)._setup_timeout(job)[0] > 6
    with pytest.raises(OutOfTime):
        runner(500)._setup_timeout(job)


@pytest.mark.parametrize(("int8", "compiles"), [(3.0, False), (2.0, True)])
def test_pytorch_s_settings_are_left_out_only_if_int8_is_out_of_their_reach(int8, compiles):
    tried = []

    def evaluate(changes, batch_size):
        speedup = int8 if "quantize" in changes else 1.6 if "engine" in changes else 1.0
        tried.append(trial := Trial(changes, batch_size, speedup=speedup))
        return trial, search.best is None or speedup > search.best.speedup

    search = Search(
        space(run_spec("benchmark=latency"), False, [], may_quantize=True), Limits(0.02), evaluate
    )
    search.run()
    assert any("compile" in trial.changes for trial in tried) == compiles == (not search.notes)

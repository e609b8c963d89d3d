"""`batch_size=max`, and the advice after running out of memory, on a CPU."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.result import Section
from runner.result.metrics import MEMORY_KINDS
from runner.workflows.batches.memory_prediction import Prediction, advice
from runner.workflows.batches.search import largest_that_fits
from runner.workflows.tune.search import Search
from runner.workflows.tune.space import space
from runner.workflows.tune.trial import Limits, Trial
from tests.benchmarks.memory_toys import WIDE
from tests.support import command, results_in, run_spec


def searched(limit, guess, is_predicted=True, smallest=1):
    tried = []

    def run(size):
        tried.append(size)
        return size if size <= limit else None

    return largest_that_fits(run, guess, smallest, is_predicted), tried


@given(st.integers(0, 10**6), st.integers(0, 10**6), st.booleans(), st.integers(1, 8))
def test_whatever_the_guess_it_ends_within_a_tenth_and_tries_nothing_twice(
    limit, guess, is_predicted, smallest
):
    found, tried = searched(limit, guess, is_predicted, smallest)
    assert (limit / 1.1 <= found <= limit) if limit >= smallest else found == 0
    assert len(set(tried)) == len(tried) < 20 and min(tried) >= smallest


@given(st.integers(4, 10**6), st.floats(0.7, 1.5))
def test_a_prediction_that_is_roughly_right_takes_six_tries_at_most(limit, error):
    assert len(searched(limit, int(limit * error))[1]) <= 6


def test_a_model_with_a_largest_batch_of_its_own_ends_the_search():
    assert largest_that_fits(lambda size: min(size, 16), 100, 1, True) == 16


@pytest.mark.slow
def test_on_a_cpu_the_largest_batch_keeps_to_the_limit_and_a_larger_one_is_explained(tmp_path, ready_store):
    """The libraries take over 500 MB. With little more than that, the heap's slack would decide what fits."""
    step = *WIDE, "+model.args.blocks=1", "gpu=cpu", "benchmark=latency", "benchmark.iterations=2"
    step += "warmup.iterations=1", "warmup.seconds=0", "memory_limit_gb=0.9", "ranking=false"
    assert command(tmp_path, "-m", *step, "batch_size=max,1000000").returncode == 1
    largest, too_big = results_in(tmp_path)
    metrics = largest["metrics"]
    assert 600 < metrics["latency/peak_memory_mb"] <= 900 and metrics["latency/batch_size"] > 1000
    assert "the largest batch that runs in memory_limit_gb=0.9" in largest["notes"][0]
    assert too_big["status"] == "oom" and re.search(r"batch 1,000,000 need [\d,]+ MB", too_big["error"])
    advised = int(too_big["error"].rpartition("batch_size=")[2].split()[0])
    assert 0.2 < advised / metrics["latency/batch_size"] <= 1


@pytest.mark.parametrize(
    ("largest", "overrides", "ending"),
    [
        (80, [], "batch_size=60 should fit, or try accumulate or checkpointing."),
        (80, ["accumulate=2", "checkpointing=true"], "batch_size=60 should fit."),
        (120, [], "another process took the rest. Try batch_size=75."),
        (0, ["weights_dtype=bf16"], "No batch fits: try sharding=fsdp on several GPUs."),
    ],
)
def test_the_advice_leaves_a_margin_and_names_nothing_that_is_set_already(largest, overrides, ending):
    metrics = {f"memory/predicted_{kind}_mb": 2.0 for kind in MEMORY_KINDS}
    metrics |= {"memory/predicted_peak_mb": 10.0, "memory/limit_mb": 8.0}
    found = Prediction(Section(metrics, tables={"memory": [{"name": "conv", "saved_mb": 1.0}]}), largest)
    assert advice(found, run_spec(*overrides), 100, trains=True).endswith(ending)


def tuned(limit_mb, *overrides):
    """Checkpointing keeps a third of the activations for 30% more time, and each part costs 4% more."""
    overrides, limits = ("benchmark=train", "batch_size=64", *overrides), Limits(0.02, memory_mb=limit_mb)
    fixed = ["precision", "compile", "channels_last", *(each.partition("=")[0] for each in overrides)]
    moves = space(run_spec(*overrides), True, fixed)

    def evaluate(changes, batch_size):
        setting, trial, best = moves.start | changes, Trial(changes, batch_size), search.best
        trial.peak_memory_mb = 100 + 900 / setting["accumulate"] / (3 if setting["checkpointing"] else 1)
        if trial.peak_memory_mb > 800:
            return Trial(changes, batch_size, "oom"), False
        trial.speedup = 1 / (1 + 0.04 * setting["accumulate"]) / (1.3 if setting["checkpointing"] else 1)
        if best is None or max(trial.limit_ratio(limits), best.limit_ratio(limits)) > 1:
            return trial, best is None or trial.limit_ratio(limits) < best.limit_ratio(limits)
        return trial, trial.speedup > 1.02 * best.speedup

    search = Search(moves, limits, evaluate)
    search.run()
    return search.best.changes


def test_tune_keeps_a_given_batch_and_takes_the_fastest_way_to_fit_it():
    assert tuned(400) == {"accumulate": 4}
    assert tuned(120) == {"checkpointing": True, "accumulate": 16}
    assert tuned(400, "accumulate=1") == {"checkpointing": True}

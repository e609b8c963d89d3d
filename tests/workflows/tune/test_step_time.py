"""The time of a trial's step, which `--max-latency-ms` judges."""

import pytest

from runner.workers.messages import Reply
from runner.workflows.paired.turns import Turn, Turns
from runner.workflows.tune.evaluator import items_per_step


@pytest.mark.parametrize(
    ("metric", "seconds", "items"),
    [("test/samples_per_s", 0.01, 8), ("test/samples_per_s", 0.08, 1), ("latency/median_ms", 0.07, 1)],
    ids=["a rate of samples", "a rate of calls", "a median below the mean"],
)
def test_it_counts_the_items_that_the_worker_counted(metric, seconds, items):
    turn = Turn((Reply(1.0, step_seconds=5.0), Reply(seconds, step_seconds=0.08)), 1.0)
    assert items_per_step(Turns(metric, [turn] * 4), side=1) == pytest.approx(items)

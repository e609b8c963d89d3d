"""`ab`'s whole procedure, stopping rule and all, on simulated machines whose truth is known."""

import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from runner.result.compare import sequential
from runner.result.compare.verdicts import make_comparison, verdict
from runner.workers.warm_worker import BOTH_DO_NOT_FIT, CannotShare
from runner.workflows.ab import series
from runner.workflows.ab.pairs import Pair
from tests.fakes import Time
from tests.support import make_result

METRIC = "test/images_per_s"
ROUNDS = 40


class Machine:
    """Its speed wanders and trends, its noise is correlated and spiky, and each process has its own luck."""

    asked = ()

    def __init__(self, seed, ratio, noise=0.05, luck=0.01):
        self.random, self.time = np.random.default_rng(seed), Time()
        self.ratio, self.noise, self.luck = ratio, noise, luck
        self.jobs = [
            SimpleNamespace(spec=SimpleNamespace(ranks=1, benchmark=SimpleNamespace(kind="test")))
        ] * 2

    def run_blocks(self, number, budget_s):
        random, count = self.random, 2 * ROUNDS
        drift = random.normal(0, 0.2) + np.cumsum(random.normal(random.normal(0, 0.002), 0.01, count))
        correlated = lfilter([1], [1, -0.7], random.normal(0, self.noise, count))
        spikes = random.exponential(0.5, count) * (random.random(count) < self.noise)
        level = np.log([1, self.ratio]) + random.normal(0, self.luck, 2)
        sides = [side for index in range(number, number + ROUNDS) for side in sequential.side_order(index)]
        seconds = np.exp(level[sides] + drift + correlated + spikes)
        pair = Pair({METRIC: tuple(seconds[np.equal(sides, side)] for side in (0, 1))})
        self.time.spend(budget_s / sequential.TARGET_PAIRS)
        return pair

    def verdict(self):
        found = series.run(self, 60, 0.01, lambda number: None, self.time)
        return make_comparison(
            METRIC, found.log_ratios([METRIC])[METRIC].estimate, sequential.REPORTED_ALPHA, 1, 1
        ), found


@pytest.mark.parametrize(("noise", "luck"), [(0.01, 0.002), (0.02, 0.006), (0.05, 0.01), (0.1, 0.04)])
@pytest.mark.slow
def test_intervals_cover_the_truth_and_false_alarms_are_rare(noise, luck):
    found = [Machine(seed, 1.0, noise, luck).verdict()[0] for seed in range(400)]
    assert sum(each.low <= 1 <= each.high for each in found) >= 0.93 * len(found)
    assert sum(each.verdict in ("faster", "slower") for each in found) <= 0.05 * len(found)


@pytest.mark.slow
def test_5_percent_more_work_is_found():
    found = [Machine(seed, 1.05).verdict()[0] for seed in range(200)]
    assert Counter(each.verdict for each in found)["slower"] >= 0.95 * len(found)
    assert sum(each.low <= 1.05 <= each.high for each in found) >= 0.93 * len(found)


def test_it_stops_early_on_a_quiet_machine_and_at_the_budget_on_a_noisy_one():
    quiet, noisy = Machine(0, 1.0, 0.001, 0.0005).verdict(), Machine(0, 1.0, 0.1, 0.1).verdict()
    assert (quiet[0].verdict, len(quiet[1].pairs)) == ("same", sequential.MIN_PAIRS_TO_STOP)
    assert (noisy[0].verdict, len(noisy[1].pairs)) == ("inconclusive", sequential.TARGET_PAIRS)


def test_when_both_do_not_fit_whole_processes_alternate():
    class Cramped(Machine):
        run_whole_processes = Machine.run_blocks

        def run_blocks(self, number, budget_s):
            raise CannotShare(BOTH_DO_NOT_FIT)

    found, ran = Cramped(0, 2.0).verdict()
    assert found.verdict == "slower" and ran.notes[0].startswith(BOTH_DO_NOT_FIT)


def test_a_steady_trend_cancels_in_the_balanced_order():
    times = ([], [])
    for position, side in enumerate(side for index in range(20) for side in sequential.side_order(index)):
        times[side].append(math.exp(0.03 * position))
    assert sequential.estimate_log_ratio(METRIC, [times] * 2).estimate.value == pytest.approx(0, abs=1e-12)


def test_a_stall_that_belongs_to_one_side_counts_in_a_rate_but_not_in_a_median():
    class Stalling(Machine):
        def run_blocks(self, number, budget_s):
            pair = super().run_blocks(number, budget_s)
            pair.times[METRIC][1][::8] *= 9
            return pair

    found, ran = Stalling(0, 1.0).verdict()
    assert found.verdict == "slower" and found.low < 2 < found.high
    assert abs(sequential.estimate_log_ratio("latency/median_ms", ran.blocks(METRIC)).estimate.value) < 0.1


@given(st.floats(-1, 1), st.floats(0, 1))
def test_swapping_a_and_b_swaps_faster_and_slower(change, reach):
    forth, back = (
        verdict(*(math.exp(centre + offset) for offset in (0, -reach, reach))) for centre in (change, -change)
    )
    assert back == {"faster": "slower", "slower": "faster"}.get(forth, forth)
    assert forth not in ("faster", "slower") or abs(change) > reach


def test_a_converted_side_has_its_output_error_and_accuracy_mentioned():
    def side(top1, **more):
        return make_result(metrics={"test/top1": top1, "test/images": 100} | more)

    assert series._conversion_notes([side(0.96), side(0.96)]) == []
    assert series._conversion_notes([side(0.96), side(0.94, **{"engine/output_error": 0.0312})]) == [
        "B's output error is 0.031. top-1 is 0.9600 for A and 0.9400 for B, on 100 images."
    ]

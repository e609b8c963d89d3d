"""`ab`'s whole procedure, stopping rule and all, on simulated machines whose truth is known."""

import math
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.analysis import paired
from runner.analysis.compare.gate import Gate
from runner.analysis.compare.verdicts import verdict
from runner.analysis.paired import Blocks
from runner.workflows.ab import findings, series, stopping
from runner.workflows.ab.pairs import Pair
from runner.workflows.ab.stopping import Stopping
from runner.workflows.paired.alternation import Patience, alternate
from runner.workflows.paired.turns import BUSY_MACHINE
from tests.simulated_machine import Machine
from tests.support import make_result

METRIC = "test/samples_per_s"


def compared(machine, ratio, gate=None, slower_after=math.inf):
    """The verdict, and the series."""

    def run_blocks(number, rule, patience, why_not_shared, is_long):
        machine.time.spend(1)
        pair, sides = Pair(), machine.pair(0.02, 0.02 * ratio)
        sides.slower_after = slower_after
        pair.add_turns(alternate(sides, METRIC, rule.pair_seconds(1, is_long), patience))
        return pair

    job = SimpleNamespace(spec=SimpleNamespace(ranks=1, benchmark=SimpleNamespace(kind="test")))
    pair_runner = SimpleNamespace(asked=(), jobs=[job, job], run_blocks=run_blocks)
    ran = series.run(pair_runner, Stopping(60, 0.01, gate), lambda number: None, machine.time)
    return ran.comparison(METRIC, stopping.REPORTED_ALPHA), ran


@pytest.mark.parametrize(("noise", "luck"), [(0.01, 0.002), (0.05, 0.01), (0.1, 0.04)])
@pytest.mark.slow
def test_intervals_cover_the_truth_and_false_alarms_are_rare(noise, luck):
    found = [compared(Machine(seed, noise, luck), 1.0)[0] for seed in range(200)]
    assert sum(each.low <= 1 <= each.high for each in found) >= 0.93 * len(found)
    assert sum(each.verdict in ("faster", "slower") for each in found) <= 0.05 * len(found)


@pytest.mark.slow
def test_5_percent_more_work_is_found():
    found = [compared(Machine(seed, noise=0.02), 1.05)[0] for seed in range(100)]
    assert Counter(each.verdict for each in found)["slower"] >= 0.95 * len(found)
    assert sum(each.low <= 1.05 <= each.high for each in found) >= 0.93 * len(found)


def test_it_stops_early_on_a_quiet_machine_and_at_the_budget_on_a_noisy_one():
    quiet, ran = compared(Machine(0, 0.001, 0.0005), 1.0)
    assert (quiet.verdict, len(ran.pairs)) == ("same", stopping.MIN_PAIRS_TO_STOP)
    noisy, ran = compared(machine := Machine(0, 0.1, 0.1), 1.0)
    assert noisy.verdict == "inconclusive" and 50 < machine.time() < 62 and "budget" in ran.notes[-1]


def test_pairs_are_short_again_once_a_long_one_shows_no_change_with_time():
    machine, lengths = Machine(0, 0.001, 0.03), []

    def run_blocks(number, rule, patience, why_not_shared, is_long):
        machine.time.spend(1)
        lengths.append(is_long)
        pair = Pair(changes_with_time=number == 0)
        pair.add_turns(alternate(machine.pair(0.02, 0.02), METRIC, rule.pair_seconds(1, is_long), patience))
        return pair

    job = SimpleNamespace(spec=SimpleNamespace(ranks=1, benchmark=SimpleNamespace(kind="test")))
    pair_runner = SimpleNamespace(asked=(), jobs=[job, job], run_blocks=run_blocks)
    series.run(pair_runner, Stopping(60, 0.01), lambda number: None, machine.time)
    assert lengths[:4] == [True, True, False, False]


def test_blocks_that_other_work_disturbed_are_set_aside():
    found, ran = compared(Machine(0, 0.01, busy=lambda now: now % 7 < 4), 2.0)
    assert found.ratio == pytest.approx(2, rel=0.03) and not ran.caveats


def test_a_machine_that_is_never_quiet_is_named_in_the_verdict():
    _, ran = compared(machine := Machine(0, 0.01, busy=lambda now: True), 2.0)
    assert ran.caveats == [BUSY_MACHINE] and machine.time() < 70


def test_a_gate_measures_on_until_it_can_decide_and_no_longer_than_its_cap():
    found, _ = compared(machine := Machine(0, 0.05, 0.1), 1.0, gate=0.05)
    assert Gate(0.05, [found]).outcome == "passed" and 60 < machine.time() < stopping.GATE_CAP_S
    rule = Stopping(60, 0.01, gate=0.05)
    assert rule.reason(50, 500, [found], can_decide=False) is None
    assert "at most 600 s" in rule.reason(60, 595, [found], can_decide=False)


def test_a_side_that_is_slow_only_after_many_steps_does_not_pass_a_gate():
    found, ran = compared(Machine(0, 0.005, 0.002), 1.0, gate=0.05, slower_after=150)
    assert Gate(0.05, [found]).outcome == "failed" and "steps of each side" in ran.notes[-1]
    assert ran.caveats == [series.CHANGES_WITH_TIME]


def test_one_stall_in_a_block_of_one_step_does_not_blow_up_the_interval():
    a, b = Blocks([1.0] * 10, [10] * 10), Blocks([101.0, *[1.0] * 9], [1, *[11] * 9])
    found = paired.log_ratio(METRIC, a, b)
    assert math.exp(found.value) == pytest.approx(2) and found.standard_error < 0.7


@pytest.mark.parametrize("pairs", [3, 8])
def test_a_percentile_s_interval_allows_for_the_luck_of_each_process(pairs):
    def held(random):
        def side():
            return list(random.lognormal(random.normal(0, 0.05), 0.01, 200))

        ran = series.Series([Pair(requests={"latency": (side(), side())}) for _ in range(pairs)])
        found = ran.comparison("latency/p99_ms", 0.05)
        return found.low <= 1 <= found.high

    assert sum(held(np.random.default_rng(seed)) for seed in range(200)) >= 0.92 * 200


def test_a_steady_trend_cancels_in_the_balanced_order():
    times = ([], [])
    for position, side in enumerate([0, 1, 1, 0] * 10):
        times[side].append(math.exp(0.03 * position))
    a, b = (Blocks(side, [1] * 20) for side in times)
    assert paired.log_ratio(METRIC, a, b).value == pytest.approx(0, abs=1e-3)


def test_a_stall_that_belongs_to_one_side_counts_in_a_rate_but_not_in_a_median():
    a, b = Blocks([1.0] * 16, [1] * 16), Blocks([9.0, *[1.0] * 7] * 2, [1] * 16)
    assert math.exp(paired.log_ratio(METRIC, a, b).value) == pytest.approx(2)
    assert paired.log_ratio("latency/median_ms", a, b).value == 0


@given(st.floats(-1, 1), st.floats(0, 1))
def test_swapping_a_and_b_swaps_faster_and_slower(change, reach):
    forth, back = (
        verdict(*(math.exp(centre + offset) for offset in (0, -reach, reach))) for centre in (change, -change)
    )
    assert back == {"faster": "slower", "slower": "faster"}.get(forth, forth)
    assert forth not in ("faster", "slower") or abs(change) > reach


def test_a_converted_side_has_its_output_error_and_accuracy_mentioned():
    def side(top1, **more):
        return make_result(
            metrics={"test/top1": top1, "test/scored_images": 100, "test/set_images": 100} | more
        )

    assert findings._conversion_notes([side(0.96), side(0.96)]) == []
    assert findings._conversion_notes([side(0.96), side(0.94, **{"engine/output_error": 0.0312})]) == [
        "B's output error is 0.031. top-1 is 0.9600 for A and 0.9400 for B, on 100 images."
    ]


def test_a_short_pair_takes_many_short_turns():
    machine = Machine(0, noise=0.01)
    turns = alternate(machine.pair(0.01, 0.01), METRIC, 1.0, Patience(clock=machine.time))
    assert len(turns) >= 16 and turns.seconds < 1.2

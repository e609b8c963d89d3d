"""The simulated queue against queueing theory, and against the real loop on a planted clock."""

import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.planted_service import highest_rate
from runner.benchmarks.serve import load
from runner.benchmarks.serve.load import Served
from runner.benchmarks.serve.queueing import RAMP_UP, Batching, Queue, poisson_arrivals
from runner.benchmarks.serve.service_times import ServiceTimes
from tests.fakes import Time

EXPONENTIAL = np.random.default_rng(0).exponential(0.01, 50_000)


def test_one_instance_carries_what_an_m_m_1_queue_does():
    found = Queue(Batching(1, 1, 0), [EXPONENTIAL]).highest_rate(0.1, 200_000)
    assert found == pytest.approx(100 - math.log(100) / 0.1, rel=0.03)


def test_two_instances_carry_what_an_m_m_2_queue_does():
    found = Queue(Batching(2, 1, 0), [EXPONENTIAL]).highest_rate(0.1, 100_000)
    assert found == pytest.approx(highest_rate(0.01, True, 2, 0.1), rel=0.03)


def test_no_rate_meets_a_limit_below_the_service_time():
    assert Queue(Batching(1, 1, 0), [np.array([0.02])]).highest_rate(0.01, 1000) == 0


def test_a_long_wait_for_a_batch_can_meet_the_limit_at_a_high_rate_alone():
    queue = Queue(Batching(1, 4, 1.0), [np.array([0.004])] * 4)
    assert queue.percentiles(10, 2000, [99])[0] > 0.1 and queue.highest_rate(0.1, 10_000) > 900


@settings(max_examples=30)
@given(st.integers(1, 5), st.sampled_from([0, 0.003, 0.05]), st.floats(20, 300), st.integers(0, 99))
def test_the_real_loop_answers_when_the_simulated_one_does(max_batch, wait_s, rate, seed):
    batching, clock = Batching(1, max_batch, wait_s * (max_batch > 1)), Time()
    arrivals = poisson_arrivals(rate, 100, np.random.default_rng(seed))

    def wait_until(moment):
        clock.spend(max(moment - clock(), 0))
        return max(clock(), moment)

    with mock.patch.object(load, "now", clock), mock.patch.object(load, "wait_until", wait_until):
        served = list(
            load.serve(arrivals.tolist(), batching, lambda _, n: clock.spend(0.004 + 0.001 * n), 99, None)
        )
    real = np.repeat([each.done for each in served], [each.size for each in served]) - arrivals
    queue = Queue(batching, [np.array([0.004 + 0.001 * size]) for size in range(1, max_batch + 1)])
    assert real[int(RAMP_UP * 100) :] == pytest.approx(
        queue.latencies(rate, 100, np.random.default_rng(seed))
    )


def test_sizes_that_were_not_measured_and_the_luck_of_the_lengths_are_allowed_for():
    def cost(size, length):
        return 0.002 + 1e-5 * size * length + 1e-7 * size * length**2

    lengths, generator = np.arange(5, 201), np.random.default_rng(0)
    drawn = [(size, int(generator.integers(5, 120))) for size in (1, 2, 8) * 10]  # Too short, by bad luck.
    batches = [Served(0, size, length, 0, 0, cost(size, length)) for size, length in drawn]
    service = ServiceTimes(batches, [], lengths).queue(Batching(1, 8, 0)).service
    for size in (1, 5, 8):
        expected = cost(size, generator.choice(lengths, (20_000, size)).max(axis=1)).mean()
        assert service[size - 1].mean() == pytest.approx(expected, rel=0.02)

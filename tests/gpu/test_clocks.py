"""The GPU's clocks against the host's."""

import statistics
import time

import pytest
import torch

from runner.runtime.measure import Case, measure, repeated
from tests.gpu.support import DEVICE, in_force

pytestmark = [pytest.mark.gpu, pytest.mark.real_gpu("timing")]


@pytest.fixture
def product():
    """Work that takes the GPU milliseconds, and the host microseconds to launch."""
    matrix = torch.randn(4096, 4096, device=DEVICE)

    def multiply(times):
        for _ in range(times):
            torch.mm(matrix, matrix)

    multiply(20)
    torch.cuda.synchronize()
    return multiply


@pytest.mark.parametrize("kind", ["clock", "latency_clock"])
def test_the_steps_add_up_to_the_wall_time(product, kind):
    clock = getattr(in_force()[1], kind)()
    began = time.perf_counter()
    samples = measure(repeated(product, 1, 1, 100), clock)
    torch.cuda.synchronize()
    wall = time.perf_counter() - began
    assert (samples.total_seconds, samples.wall_seconds) == pytest.approx((wall, wall), rel=0.02)


@pytest.mark.parametrize("kind", ["clock", "latency_clock"])
def test_each_step_gets_its_own_time_and_none_of_earlier_work(product, kind):
    clock = getattr(in_force()[1], kind)()
    sizes = [2, 6, 4] * 14  # More steps than the clock has events.
    product(30)
    samples = measure(Case(product, [(size, 1) for size in sizes]), clock)
    each = [seconds / size for seconds, size in zip(samples.seconds, sizes, strict=True)]
    usual = statistics.median(each)
    assert [statistics.median(each[first::3]) for first in range(3)] == pytest.approx([usual] * 3, rel=0.15)
    assert each[0] < 5 * usual


def test_time_that_the_gpu_spends_waiting_for_input_is_recorded_apart(product):
    def late():
        for _ in range(5):
            time.sleep(0.1)
            yield 1, 1

    samples = measure(Case(product, late(), fetched=True), in_force()[1].clock())
    assert samples.total_seconds > 0.49
    assert 0.5 * samples.total_seconds < sum(samples.wait_seconds) < samples.total_seconds

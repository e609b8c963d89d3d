import pytest

from runner.runtime.clocks import EventClock, HostClock
from runner.runtime.measure import Case, measure, repeated, rounds
from tests.fakes import Gpu, Time


def test_every_step_is_recorded_with_its_items():
    time = Time()
    samples = measure(Case(time.spend, [(0.5, 8), (0.25, 8), (0.125, 3)]), HostClock(now=time), now=time)
    assert samples.seconds == [0.5, 0.25, 0.125]
    assert (samples.total_items, samples.wall_seconds, samples.wait_seconds) == (19, 0.875, [])


def test_the_budget_ends_the_loop_after_the_step_that_spends_it():
    time = Time()
    assert len(measure(repeated(time.spend, 2.0, 1), HostClock(now=time), 5, now=time).seconds) == 3
    assert len(measure(repeated(time.spend, 9.0, 1), HostClock(now=time), 5, now=time).seconds) == 1


def test_waiting_and_post_processing_are_told_apart_from_the_step():
    time = Time()

    def slow_inputs():
        for _ in range(2):
            time.spend(1)
            yield 2, 4

    case = Case(time.spend, slow_inputs(), fetched=True, post=lambda _: time.spend(4))
    samples = measure(case, HostClock(now=time), now=time)
    assert (samples.seconds, samples.wait_seconds, samples.post_seconds) == ([7, 7], [1, 1], [4, 4])
    assert samples.without(wait=True).seconds == [6, 6]
    assert samples.without(wait=True, post=True).seconds == [2, 2]


def test_progress_is_reported_at_most_twice_a_second():
    time, seen = Time(), []
    measure(repeated(time.spend, 0.125, 10, 16), HostClock(now=time), None, seen.append, now=time)
    assert seen == [40, 80, 120, 160]


def test_events_give_device_time_without_ever_draining_the_queue():
    gpu = Gpu()
    gpu.launch(5.0)  # Left over from before, and not to be counted.
    clock = EventClock(gpu.event, gpu.synchronize, depth=4)
    durations = [0.01 * (1 + index % 7) for index in range(100)]
    samples = measure(Case(gpu.launch, [(d, 1) for d in durations]), clock, now=gpu.host)
    assert samples.seconds == pytest.approx(durations)
    assert samples.wall_seconds == pytest.approx(sum(durations))
    assert (gpu.full_waits, gpu.idle, gpu.events) == (2, 0, 5)


def test_the_budget_holds_though_launches_return_at_once():
    gpu = Gpu()
    clock = EventClock(gpu.event, gpu.synchronize, depth=4)
    assert 10 <= measure(repeated(gpu.launch, 1.0, 1), clock, 10, now=gpu.host).total_seconds <= 14


@pytest.mark.parametrize(("load", "later_wait"), [(0.5, 0.0), (3.0, 2.0)])
def test_on_a_gpu_only_loading_that_idles_it_counts_as_waiting(load, later_wait):
    gpu = Gpu()

    def inputs():
        for _ in range(6):
            gpu.host.spend(load)
            yield 1.0, 1

    samples = measure(
        Case(gpu.launch, inputs(), True), EventClock(gpu.event, gpu.synchronize, 4), now=gpu.host
    )
    assert samples.wait_seconds == pytest.approx([load] + [later_wait] * 5)


def test_latency_waits_for_each_result():
    gpu = Gpu()
    samples = measure(repeated(gpu.launch, 0.25, 1, 3), HostClock(gpu.synchronize, gpu.host), now=gpu.host)
    assert samples.seconds == [0.25] * 3


def test_rounds_stop_at_the_budget():
    time = Time()
    assert len([time.spend(1) for _ in rounds(10, 3, time)]) == 3
    assert len([time.spend(1) for _ in rounds(10, None, time)]) == 10

import pytest
from hypothesis import given, strategies

from runner.runtime.hardware.throttling import REASONS, reason_names, throttling


@given(strategies.integers(0, 2**64 - 1))
def test_no_bit_is_lost(bits):
    by_name = {name: bit for bit, name in REASONS.items()}
    assert sum(by_name.get(name) or int(name, 16) for name in reason_names(bits)) == bits


@pytest.mark.parametrize(
    "samples",
    [
        [(1980, ["power cap"])] * 20,
        [(1700, ["reliability limit"])] * 20,  # As on cards that never reach their stated maximum.
        [(1980, [])] * 19 + [(1500, ["power cap"])],
        [(1980, [])] * 10 + [(345, ["idle"])] * 10,
        [(345, []), (1200, [])] + [(1980, [])] * 5,
        [(1980, [])] * 10 + [(1935, ["power cap"])] * 10,
        [(None, ["power cap"])] * 3,
    ],
)
def test_a_card_that_kept_its_clock_is_not_throttled(samples):
    assert throttling(samples, 1980) is None


@pytest.mark.parametrize(
    ("samples", "words"),
    [
        ([(1980, [])] * 99 + [(1980, ["hardware slowdown"])], "reported hardware slowdown"),
        ([(None, ["software thermal slowdown"])], "reported software thermal slowdown"),
        ([(1400, ["power cap"])] * 4, "1,400 MHz from 1,980 in 100% of the samples (power cap)"),
        ([(1800, [])] * 6 + [(1500, [])] * 2, "1,500 MHz from 1,800 in 25% of the samples (no reason given)"),
    ],
)
def test_a_slowdown_or_a_fall_in_the_clock_is_described(samples, words):
    assert words in throttling(samples, 1980)

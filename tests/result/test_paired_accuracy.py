import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.result.jackknife import Jackknife
from runner.result.paired_accuracy import of_hits, of_jackknife


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=200))
def test_the_interval_holds_the_drop_and_mirrors_when_the_sides_swap(pairs):
    before, after = zip(*pairs, strict=True)
    drop, swapped = of_hits(before, after), of_hits(after, before)
    assert -1 <= drop.interval[0] <= drop.value <= drop.interval[1] <= 1
    assert swapped.interval == pytest.approx((-drop.interval[1], -drop.interval[0]))


@pytest.mark.parametrize(
    ("samples", "lost", "gained"), [(30, 0.1, 0.02), (100, 0.02, 0.0), (2000, 0.02, 0.01)]
)
def test_the_interval_covers_the_true_drop(samples, lost, gained):
    draws = np.random.default_rng(0).random((500, samples))
    before, after = (draws < 0.7), (draws >= lost) & (draws < 0.7 + gained)
    intervals = np.array([of_hits(*pair).interval for pair in zip(before, after, strict=True)])
    assert np.mean((intervals[:, 0] <= lost - gained) & (lost - gained <= intervals[:, 1])) > 0.93


def test_pairing_is_far_narrower_than_either_accuracys_own_interval():
    before = np.arange(10_000) % 2 == 0
    low, high = of_hits(before, before & (np.arange(10_000) >= 20)).interval
    assert 0 < low < 0.001 < high < 0.002


def test_a_drop_of_two_in_a_hundred_is_within_a_limit_of_that():
    assert of_hits(np.arange(100) < 96, np.arange(100) < 94).value <= 0.02


def test_the_jackknife_covers_the_true_drop():
    def jackknife(values):
        return Jackknife(
            values.mean(), [np.delete(values, slice(g, None, 10)).mean() for g in range(10)], 100
        )

    random, covered = np.random.default_rng(0), []
    for _ in range(300):
        before = random.random(100)
        low, high = of_jackknife(
            jackknife(before), jackknife(before - random.normal(0.02, 0.03, 100))
        ).interval
        covered.append(low <= 0.02 <= high and high - low < 0.03)
    assert np.mean(covered) > 0.92


def test_no_difference_in_a_few_images_is_not_certainty():
    same = Jackknife(0.5, [0.4, 0.6], 16)
    assert of_jackknife(same, same).interval[1] > 0.1

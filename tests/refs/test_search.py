"""The search of `bisect`, on histories whose true speeds are planted."""

import math
import random
from dataclasses import dataclass, field

import pytest

from runner.workflows.bisect import gained
from runner.workflows.bisect.search import Bisection, DoesNotRun, Reading

COMMITS, TRIALS = 65, 100


@dataclass
class Planted:
    """A pair takes 3 s, errs by 3%, and once in 25 times by 20%."""

    steps: dict
    seed: int
    broken: tuple = ()
    noise: float = 0.03
    spent_s: float = 0.0
    asked: list = field(default_factory=list)

    def __post_init__(self):
        self.chance = random.Random(self.seed)

    def measure(self, first, last):
        self.spent_s += 3
        self.asked.append((first, last))
        for position in (first, last):
            if position in self.broken:
                raise DoesNotRun(position, "It is broken.")
        true = sum(math.log1p(size) for at, size in self.steps.items() if first < at <= last)
        wild = self.noise and self.chance.random() < 0.04
        return Reading(true + self.chance.gauss(0, 0.2 if wild else self.noise), 1.0)


def searched(steps, seed=0, budget_s=480, commits=COMMITS, **more):
    search = Bisection(commits, Planted(steps, seed, **more), budget_s, 0.01, 0.02)
    search.run()
    return search


def blamed(search):
    return (step := search.culprit) and (step.first, step.last)


@pytest.mark.parametrize("size", [0.05, -0.05])
def test_five_percent_is_found_nine_times_in_ten_and_no_other_commit_is_blamed(size):
    places = [1, 64, *random.Random(0).choices(range(1, COMMITS), k=TRIALS - 2)]
    searches = [searched({at: size}, seed) for seed, at in enumerate(places)]
    right = [each for each, at in zip(searches, places, strict=True) if blamed(each) == (at - 1, at)]
    assert len(right) == sum(bool(each.culprit) for each in searches) >= 0.9 * TRIALS
    errors = [(abs(each.culprit.change.value - math.log1p(size)), each.culprit.change) for each in right]
    assert sum(error <= change.half_width(0.03) for error, change in errors) >= 0.9 * len(right)
    assert sum(each.is_spread for each in searches) <= 3
    assert max(each.timer.spent_s for each in searches) <= 480 + 9


def test_no_commit_is_blamed_when_nothing_changed():
    assert not any(searched({}, seed).steps for seed in range(3 * TRIALS))


def test_two_equal_steps_are_both_found_and_neither_is_blamed_alone():
    searches = [searched({13: 0.1, 50: 0.1}, seed) for seed in range(30)]
    assert all(each.is_spread and not each.culprit for each in searches)
    assert sum(sorted(step.last for step in each.steps) == [13, 50] for each in searches) >= 24


def test_a_step_that_is_most_of_a_spread_change_is_blamed():
    searches = [searched({13: 0.06, 50: 0.4}, seed) for seed in range(20)]
    assert sum(blamed(each) == (49, 50) for each in searches) >= 18
    assert sum(each.is_spread for each in searches) >= 16


def test_a_change_in_every_commit_is_spread_and_blames_none():
    searches = [searched(dict.fromkeys(range(1, COMMITS), 0.002), seed) for seed in range(30)]
    assert not any(each.culprit for each in searches) and sum(each.is_spread for each in searches) >= 27


def test_commits_that_do_not_run_are_skipped():
    search = searched({40: 0.2}, broken=(30, 31, 32, 33, 41))
    assert blamed(search) == (39, 40) and 32 in search.skipped


def test_a_step_among_commits_that_do_not_run_is_given_as_their_range():
    assert blamed(searched({40: 0.2}, broken=(38, 39, 40))) == (37, 41)


def test_an_exact_metric_takes_about_as_many_probes_as_plain_bisection():
    search = searched({70_001: 0.05}, noise=0.0, commits=100_000)
    assert blamed(search) == (70_000, 70_001) and len(search.probes[0]) <= 2 * math.log2(100_000)


def test_two_neighbours_need_no_search():
    search = searched({1: 0.2}, commits=2)
    assert blamed(search) == (0, 1) and set(search.timer.asked) == {(0, 1)}


def test_a_budget_that_runs_out_blames_nothing_unconfirmed():
    search = searched({40: 0.3}, budget_s=12, noise=0.001)
    assert search.culprit is None and not search.is_finished and not search.is_spread


def test_the_row_that_gained_is_named_whatever_the_machines_speed_in_each_round():
    chance, before = random.Random(0), {"stem": 10.0, "body": 80.0, "head": 10.0}
    rounds = [
        tuple(
            {name: speed * ms * chance.gauss(1, 0.01) for name, ms in side.items()}
            for side in (before, before | {"head": 15.0})
        )
        for speed in (0.8, 1.2, 0.9, 1.1)
    ]
    (row,) = gained.contributions(rounds, 1.05)
    assert row["name"] == "head" and row["change_ms_low"] < 5 < row["change_ms_high"]

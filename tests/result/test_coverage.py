"""Each kind of confidence interval, against a truth that is known from how the samples were drawn.

Those of `ab`, a sweep's ranking, `tune`, `compare` and int8's loss are checked beside their own tests.
"""

import math

import numpy as np
import pytest
from scipy import stats as distributions
from scipy.signal import lfilter

from runner.result import Samples, Section, accuracy, aggregate, jackknife, stats, summary
from runner.result.compare import percentiles

RUNS = 400
NOISE = distributions.lognorm(0.2)
HEAVY_TAIL = distributions.pareto(3)


def held(draw, truth):
    """The share of seeded runs whose interval holds the truth."""
    intervals = [draw(np.random.default_rng(seed)) for seed in range(RUNS)]
    return np.mean([low <= truth <= high for low, high in intervals])


def series(random, count, distribution=NOISE, correlation=0.0):
    """Consecutive values that are correlated, and that each have this distribution."""
    normal = lfilter([math.sqrt(1 - correlation**2)], [1, -correlation], random.normal(size=count + 100))
    return distribution.ppf(distributions.norm.cdf(normal[100:]))


def steps(seconds):
    return Samples(list(seconds), [1] * len(seconds), [], float(sum(seconds)))


def ends(metrics, name):
    return metrics[f"{name}_low"], metrics[f"{name}_high"]


@pytest.mark.parametrize(("count", "correlation"), [(3, 0), (20, 0.3), (200, 0.8)])
@pytest.mark.parametrize(
    ("figure", "truth"),
    [
        (summary.rate, 1 / NOISE.mean()),
        (summary.mean_ms, 1000 * NOISE.mean()),
        (summary.median_ms, 1000 * NOISE.median()),
    ],
)
def test_a_rate_a_mean_and_a_median(figure, truth, count, correlation):
    def draw(random):
        return ends(figure("x", steps(series(random, count, NOISE, correlation))), "x")

    assert held(draw, truth) >= 0.9


@pytest.mark.parametrize("distribution", [NOISE, HEAVY_TAIL], ids=["lognormal", "pareto"])
@pytest.mark.parametrize(
    ("rank", "count", "correlation"),
    [
        (99, 368, 0),
        (99, 500, 0.5),
        (99, 1000, 0),
        (99, 1000, 0.8),
        (95, 72, 0),
        (95, 1000, 0.9),
        (90, 200, 0.5),
    ],
)
def test_a_percentile(distribution, rank, count, correlation):
    def draw(random):
        return stats.percentile_interval(series(random, count, distribution, correlation), rank)

    assert held(draw, distribution.ppf(rank / 100)) >= 0.9


@pytest.mark.parametrize(("rank", "fewest"), [(99, 368), (95, 72), (90, 36)])
def test_too_few_requests_give_a_percentile_no_bounds(rank, fewest):
    assert distributions.binom.cdf(0, fewest, 1 - rank / 100) <= 0.025
    assert distributions.binom.cdf(0, fewest - 1, 1 - rank / 100) > 0.025
    assert list(summary.percentile_ms("x", steps(np.arange(1.0, fewest)), rank)) == ["x"]
    assert len(summary.percentile_ms("x", steps(np.arange(1.0, fewest + 1)), rank)) == 3


def test_the_ratio_of_two_percentiles():
    def draw(random):
        a, b = (factor * series(random, 1000, HEAVY_TAIL, 0.5) for factor in (1, 1.5))
        found = percentiles.compare("latency/p99_ms", a, b, 0.05)
        return found.low, found.high

    assert held(draw, 1.5) >= 0.9
    assert percentiles.compare("latency/p99_ms", [1.0] * 200, [2.0] * 200, 0.05).verdict == "inconclusive"


def process(random, device, spread):
    """One process, which is fast or slow for its whole life."""
    samples = steps(series(random, 200) * random.lognormal(0, spread))
    row = {"name": "case"} | summary.median_ms("median_ms", samples)
    metrics = summary.median_ms("latency/median_ms", samples)
    return Section(metrics, environment={"device": device}, tables={"operators": [row]})


@pytest.mark.parametrize(("device", "spread"), [("cpu", 0.06), ("cuda:0", 0.015)])
@pytest.mark.parametrize("repeats", [1, 2, 5])
def test_a_run_holds_what_other_processes_give(device, spread, repeats):
    def merged(random):
        return aggregate.merge([process(random, device, spread) for _ in range(repeats)])

    assert held(lambda random: ends(merged(random).metrics, "latency/median_ms"), 1000) >= 0.9
    assert held(lambda random: ends(merged(random).tables["operators"][0], "median_ms"), 1000) >= 0.9


def test_the_cost_of_instrumenting_and_the_scaling_efficiency():
    def cost(random):
        drift = series(random, 10, NOISE, 0.9)
        differences = (drift * random.normal(1, 0.03, 10) + 0.05) - drift * random.normal(1, 0.03, 10)
        margin = stats.paired_half_width(differences)
        return differences.mean() - margin, differences.mean() + margin

    assert held(cost, 0.05) >= 0.9
    assert held(lambda random: stats.median_interval(0.8 * series(random, 8) / series(random, 8)), 0.8) >= 0.9


@pytest.mark.parametrize(("images", "share"), [(20, 0.9), (50, 0.5), (500, 0.99)])
def test_top_1_on_part_of_a_set(images, share):
    assert held(lambda random: accuracy.wilson_interval(random.binomial(images, share), images), share) >= 0.9


def test_the_jackknife_of_a_score_that_is_not_a_sum():
    def draw(random):
        values = series(random, 200)
        groups = jackknife.groups(range(200))
        margin = jackknife.half_width([np.std(np.delete(values, list(group))) for group in groups])
        return np.std(values) - margin, np.std(values) + margin

    assert held(draw, NOISE.std()) >= 0.9

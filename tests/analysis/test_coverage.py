"""Each kind of confidence interval, against a truth that is known from how the samples were drawn.

Those of `ab`, a ranking, `tune`, `compare`, energy and int8's loss are checked beside their own tests.
"""

import math
from functools import partial
from unittest.mock import MagicMock

import numpy as np
import pytest
import torch
from scipy import stats as distributions
from scipy.signal import lfilter

from runner.analysis import aggregate
from runner.analysis.compare import percentiles
from runner.data.scoring import average_precision
from runner.data.sources.boxes import AnnotatedObject, Annotation, Boxes
from runner.inputs import Detections
from runner.result import Samples, Section, accuracy, jackknife, stats, summary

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
    runs = []

    def merged(random):
        runs.append(aggregate.merge([process(random, device, spread) for _ in range(repeats)]))
        return runs[-1]

    assert held(lambda random: ends(merged(random).metrics, "latency/median_ms"), 1000) >= 0.9
    assert held(lambda _: ends(runs.pop().tables["operators"][0], "median_ms"), 1000) >= 0.9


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


THRESHOLD = np.linspace(1, 0, 10_001)[1:]
RECALL = 0.75 * (1 - THRESHOLD**4)
"""Each object has one detection. Its score has the density 3 s^2, and is the chance that it is right."""
PRECISION = RECALL / (1 - THRESHOLD**3)


def true_ap(levels, close_enough=1.0):
    """`close_enough` is the share of the right detections that overlap their objects by enough to count."""
    recall, precision = close_enough * RECALL, close_enough * PRECISION
    return np.mean([precision[recall >= level].max(initial=0) for level in np.linspace(0, 1, levels)])


TRUE_MAP = true_ap(11), np.trapezoid(PRECISION, RECALL)


@pytest.mark.slow
@pytest.mark.parametrize(("images", "classes"), [(30, 1), (60, 20), (200, 20)])
def test_map_on_part_of_a_set(images, classes):
    held_runs, box = [], (10.0, 10.0, 50.0, 50.0)
    for random in map(np.random.default_rng, range(60)):
        names = [str(each) for each in random.integers(classes, size=images)]
        truth = Boxes(Annotation(100, 100, [AnnotatedObject(name, box, False)]) for name in names)
        scorer = average_precision.Scorer(truth, np.arange(len(truth.classes)), truth.classes)
        scores = random.beta(3, 1, (images, 1))
        boxes = np.where((random.random((images, 1)) < scores)[..., None], np.divide(box, 100), 0.9)
        labels = [[truth.classes.index(name)] for name in names]
        scorer.add(range(images), Detections(*map(torch.tensor, (boxes, scores, labels)), None))
        found = (jackknife.of(partial(scorer.without, by_area=each), range(images)) for each in (False, True))
        intervals = map(jackknife.interval, found)
        held_runs.append([low <= true <= high for (low, high), true in zip(intervals, TRUE_MAP, strict=True)])
    assert np.mean(held_runs, axis=0).min() >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize(("images", "classes"), [(30, 1), (40, 5)])
def test_coco_ap_on_part_of_a_set(images, classes):
    """A right detection's IoU is uniform from 0.5 to 1."""
    from runner.data.scoring.coco_precision import CocoScorer

    truth = np.mean([true_ap(101, 2 * (1 - iou)) for iou in np.linspace(0.5, 0.95, 10)])
    held_runs = []
    for random in map(np.random.default_rng, range(50)):
        names = [str(each) for each in random.integers(classes, size=images)]
        source = MagicMock(areas=[[2500]] * images)
        source.__len__.return_value = images
        source.boxes = Boxes(Annotation(100, 100, [AnnotatedObject(n, (0, 0, 50, 50), False)]) for n in names)
        scorer = CocoScorer(source, np.arange(len(source.boxes.classes)))
        scores, boxes = random.beta(3, 1, (images, 1)), np.tile([0, 0, 0.5, 0.5], (images, 1, 1))
        boxes[..., 2] *= np.where(
            random.random((images, 1)) < scores, random.uniform(0.5, 1, (images, 1)), 0.1
        )
        labels = [[source.boxes.classes.index(name)] for name in names]
        scorer.add(range(images), Detections(*map(torch.tensor, (boxes, scores, labels)), None))
        scorer.evaluate()
        low, high = jackknife.interval(jackknife.of(scorer.without, range(images)))
        assert high - low < 0.6
        held_runs.append(low <= truth <= high)
    assert np.mean(held_runs) >= 0.9

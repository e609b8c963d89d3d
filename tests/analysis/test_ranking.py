import json
import math

import numpy as np
import pytest

from runner.analysis import ranking, standings, trend, unranked
from runner.analysis.compare.verdicts import Estimate
from runner.reporting import sweep_table
from runner.result import Process, RunWarning
from tests.support import make_result

RATE = "test/images_per_s"


def job(name, rate=100.0, dataset="synthetic", **fields):
    known = {
        "metrics": {RATE: rate},
        "environment": {"device": "cpu"},
        "config": {"dataset": {"kind": dataset}},
    }
    return make_result(name=name, **known | fields)


def simulated(costs, rounds, generator, luck=0.05):
    """Each round has a drift of its own, and each process its own luck."""
    logs = (
        np.log(costs)
        + generator.normal(0, 0.5, (rounds, 1))
        + generator.normal(0, luck, (rounds, len(costs)))
    )
    jobs = [job(str(index)) for index in range(len(costs))]
    return ranking.from_rounds(RATE, jobs, [[Estimate(value, 0) for value in row] for row in logs], "")


@pytest.mark.parametrize("rounds", [1, 2, 3, 8])
def test_identical_jobs_rarely_get_a_sole_winner_and_intervals_cover_the_truth(rounds):
    generator = np.random.default_rng(rounds)
    found = [simulated([1] * 6, rounds, generator) for _ in range(200)]
    assert np.mean([len(each.fastest) == 1 for each in found]) <= 0.02
    assert np.mean([job.low <= 1 <= job.high for each in found for job in each.jobs[1:]]) >= 0.94


def test_the_fastest_group_and_the_speeds_against_the_first():
    found = simulated([2, 1.005, 4, 1], 5, np.random.default_rng(0), luck=0.001)
    assert found.fastest == ["3", "1"]
    assert [job.speed for job in found.jobs] == pytest.approx([1, 2, 0.5, 2], rel=0.01)


def test_unpaired_jobs_get_no_winner_within_the_drift_or_after_contention():
    def fastest(rate, **fields):
        return ranking.unpaired(RATE, [job("a"), job("b", rate, **fields)], "ranking=false").fastest

    assert fastest(115) == ["b", "a"] and fastest(150) == ["b"]
    assert len(fastest(150, warnings=[RunWarning("contended", "", "")])) == 2


def test_repeats_that_took_turns_resolve_less_than_the_drift():
    def repeated(name, rate):
        return job(name, rate, processes=[Process(0, {RATE: rate * mood}) for mood in (1, 0.5, 2)])

    assert ranking.from_repeats(RATE, [repeated("a", 100), repeated("b", 105)]).fastest == ["b"]
    assert ranking.from_repeats(RATE, [repeated("a", 100), job("b")]) is None


def test_a_ranking_goes_with_its_jobs_and_a_part_of_it_keeps_the_speeds_and_ranks():
    jobs = [job(name) for name in "abc"]
    rounds = [[Estimate(math.log(seconds), 0) for seconds in (4, 2, 1)]] * 3
    whole = ranking.from_rounds(RATE, jobs, rounds, "In turn.")
    a, b, c = standings.settled(jobs, [whole], [])
    assert [(each.metrics["sweep/speed"], each.metrics["sweep/rank"]) for each in (a, b, c)] == [
        (1, 3),
        (2, 2),
        (4, 1),
    ]
    assert standings.of_sweep([c, a, b], []) == [whole]
    for stored, results in (([], [b, c]), ([whole], jobs[1:])):
        (part,) = standings.of_sweep(results, stored)
        assert (part.jobs, part.baseline, part.fastest) == (whole.jobs[1:], "a", ["c"])
    assert standings.of_sweep([a, b], [])[0].fastest == ["b"]


def test_jobs_that_were_not_paired_say_so_and_get_no_speed_after_contention():
    jobs = [
        job("a"),
        job("b", warnings=[RunWarning("contended", "", "", "test")]),
        job("c", dataset="folder"),
    ]
    for each in standings.settled(jobs, [ranking.unpaired(RATE, jobs[:2], "ranking=false")], []):
        assert {k: v for k, v in each.metrics.items() if k.startswith("sweep/")} == {"sweep/paired": 0}


def test_only_jobs_with_one_scope_are_ranked_together():
    jobs = [job("a"), job("failed", metrics={}), job("b"), job("stored", dataset="folder")]
    assert [[each.name for each in group] for _, group in ranking.comparable_groups(jobs)] == [["a", "b"]]


def test_the_summary_has_the_promised_form_and_a_damaged_one_is_passed_over(tmp_path):
    saved = [simulated([1, 2], 3, np.random.default_rng(0))]
    ranking.save(saved, tmp_path)
    (found,) = json.loads((file := tmp_path / "summary.json").read_text())["rankings"]
    assert found.keys() >= {"metric", "fastest", "jobs"} and found["jobs"][0].keys() >= {
        "name",
        "speed",
        "low",
        "high",
    }
    file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    assert ranking.load(file) == saved
    file.write_text('{"rankings": [1]}')
    assert ranking.load(file) == []


def steps(rates, **fields):
    runs = [
        job(
            "a",
            rate,
            started=f"2026-01-{day:02}",
            environment={"device": "cpu", "git": {"commit": f"c{day}"}},
            **fields,
        )
        for day, rate in enumerate(rates, 1)
    ]
    return {point.commit: point.step for each in trend.trends(runs) for point in each.points if point.step}


def test_a_lasting_step_is_marked_and_an_outlier_or_a_slow_slide_is_not():
    assert steps([100, 104, 97, 60, 58, 61]) == {"c4": pytest.approx(100 / 60)}
    assert steps([100, 104, 60, 97, 101]) == steps([100 * 0.95**n for n in range(12)]) == {}
    assert list(steps([100, 117, 95, 38, 46, 50])) == ["c4"]
    assert steps([100, 50], warnings=[RunWarning("contended", "", "")]) == {}


def test_drift_is_rarely_marked():
    generator = np.random.default_rng(0)
    series = 100 * np.exp(generator.uniform(-math.log(1.1), math.log(1.1), (40, 12)))
    assert not any(steps(rates.tolist()) for rates in series)


def ranked_names(*jobs):
    return [[each.name for each in group] for _, group in ranking.comparable_groups(jobs)]


@pytest.mark.parametrize("code", ["output_mismatch", "nonfinite_output"])
def test_a_job_whose_outputs_are_in_doubt_is_not_ranked(code):
    doubted = job("fast", 900.0, warnings=[RunWarning(code, "", "", "test")])
    assert ranked_names(job("a"), job("b"), doubted) == [["a", "b"]]
    assert "Not ranked: fast (" in sweep_table.text_table([job("a"), doubted]).note


@pytest.mark.parametrize("dtype", ["int64", "float32"])
def test_inputs_of_other_values_may_be_other_work(dtype):
    def on(name, **limits):
        config = {"model": {"inputs": {"durations": {"shape": [20], "dtype": dtype} | limits}}}
        return job(name, model={"name": "net", "input_size": [20]}, config=config)

    assert ranked_names(on("a", high=3), on("b", high=30), on("c", low=0, high=3.0)) == [["a", "c"]]


def test_one_model_on_other_inputs_is_other_work_and_other_models_are_compared_at_their_own():
    def on(name, size, model="net", length=None):
        lengths = (
            {"n": {"shape": [], "dtype": "int64", "low": length, "high": length + 1}} if length else None
        )
        config = {"dataset": {"kind": "synthetic"}, "model": {"inputs": lengths}}
        return job(name, model={"name": model, "input_size": size}, config=config)

    assert ranked_names(on("a", [50, 16]), on("b", [400, 16]), on("c", [50, 16])) == [["a", "c"]]
    assert ranked_names(on("a", [400, 16], length=400), on("b", [400, 16], length=10)) == []
    assert ranked_names(on("a", [3, 224, 224]), on("b", [3, 300, 300], "other")) == [["a", "b"]]


@pytest.mark.parametrize(("shape", "differ"), [([], True), ([8], False)])
def test_datasets_that_give_a_model_other_numbers_give_it_other_work(shape, differ):
    model = {"name": "a", "input_size": [4], "inputs": {"x": [4], "steps": shape}}
    configs = ({"dataset": {"target": "a.b", "args": {"steps": steps}}} for steps in (2, 40))
    assert unranked.has_other_inputs([make_result(model=model, config=each) for each in configs]) == differ

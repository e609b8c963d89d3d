"""`--fail-above` passes only what it can rule out."""

import json

import pytest

from runner import cli
from runner.analysis.compare.gate import Gate
from runner.analysis.compare.verdicts import bounded_comparison
from runner.result import store
from tests.support import make_result


@pytest.mark.parametrize(
    ("ratio", "low", "high", "outcome"),
    [
        (1.35, 0.68, 2.69, "undecided"),
        (0.9, 0.7, 1.2, "undecided"),
        (1.04, 1.02, 1.06, "undecided"),
        (1.03, 1.02, 1.04, "passed"),
        (0.5, 0.3, 0.9, "passed"),
        (1.2, 1.1, 1.3, "failed"),
    ],
)
def test_the_outcome_at_5_percent(ratio, low, high, outcome):
    quiet = bounded_comparison("train/images_per_s", 1.0, 0.99, 1.01, 1, 1)
    assert (
        Gate(0.05, [quiet, bounded_comparison("test/images_per_s", ratio, low, high, 1, 1)]).outcome
        == outcome
    )


@pytest.fixture
def compare(tmp_path, capsys):
    def run(a, b, *options):
        for side, metrics in {"a": a, "b": b}.items():
            store.save(make_result(metrics=metrics, environment={"device": "cpu"}), tmp_path / side)
        status = cli.main(["compare", f"{tmp_path}/a", f"{tmp_path}/b", "--fail-above=5%", *options])
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("options", "status"), [([], 125), (["--undecided=pass"], 0), (["--undecided=fail"], 1)]
)
def test_an_undecided_gate_has_a_status_of_its_own(compare, options, status):
    found, text = compare({"test/images_per_s": 100.0}, {"test/images_per_s": 90.0}, *options)
    assert found == status and "is undecided" in text and "passed" not in text


@pytest.mark.parametrize("metric", ["latency/p99_ms", "latency/max_ms"])
def test_a_tail_with_no_bounds_decides_nothing(compare, metric):
    status, text = compare({metric: 100.0}, {metric: 50.0}, f"--metric={metric}", "--json")
    assert status == 125 and json.loads(text)["comparisons"][0]["high"] is None


def test_a_process_s_peak_memory_is_not_exact(compare):
    name = "test/peak_memory_mb"
    _, text = compare({name: 500.0}, {name: 515.0}, f"--metric={name}", "--json")
    assert json.loads(text)["comparisons"][0]["verdict"] == "inconclusive"

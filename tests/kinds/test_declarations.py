"""What every kind's declaration must keep to."""

import importlib.util

import pytest

from runner import kinds
from runner.config.parsing import parse_run
from runner.errors import InputError
from runner.reporting import key_figures, run_finding, tables
from tests.support import ROOT, config, make_result


@pytest.mark.parametrize("name", kinds.every())
def test_a_kind_has_its_file_s_name_and_a_benchmark_has_its_worker_and_defaults(name):
    kind = kinds.named(name)
    has_worker = importlib.util.find_spec(f"runner.benchmarks.{name}") is not None
    assert kind.name == name
    assert bool(kind.settings) == has_worker == (ROOT / f"conf/benchmark/{name}.yaml").is_file()


@pytest.mark.parametrize("name", [*(name for name in kinds.every() if name != "tune"), "of a later release"])
def test_a_run_that_failed_before_it_measured_anything_shows_nothing(name):
    failed = make_result(kind=name, status="failed", error="No.")
    assert (key_figures.figures(failed), list(tables.text_tables(failed))) == ([], [])
    assert run_finding.text(failed) == ""


@pytest.mark.parametrize(
    ("benchmark", "message"),
    [
        ({"kind": "ab"}, "benchmark.kind=ab: it should be standard, train, test, latency"),
        ({"kind": "latency", "iterations": 0}, "benchmark.iterations=0: it should be greater than 0"),
        ({"kind": "latency", "iterations": 1, "top": 2}, "benchmark.top: there is no such key"),
        ({"kind": "latency"}, "benchmark: iterations is missing"),
    ],
)
def test_a_benchmark_s_keys_are_checked_against_its_own_declaration(benchmark, message):
    with pytest.raises(InputError, match=message):
        parse_run(config() | {"benchmark": benchmark})

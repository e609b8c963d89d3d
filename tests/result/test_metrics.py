"""The declarations of metrics, and what follows from them."""

import ast
import json
import math
from fnmatch import fnmatchcase

import pytest

from runner import kinds
from runner.analysis import aggregate
from runner.analysis.compare.timings import timings
from runner.analysis.compare.verdicts import Estimate, make_comparison
from runner.benchmarks.harness import multi_rank
from runner.kinds.common import catalogue
from runner.reporting import key_figures
from runner.result import Section, metrics
from runner.result.metric import Metric, Use
from tests.released.cases import RELEASES
from tests.support import ROOT, make_result


def released_names():
    cases = [
        case for release in RELEASES for case in json.loads((release / "names.json").read_text()).values()
    ]
    names = {name.removeprefix("metrics.") for case in cases for name in case if name.startswith("metrics.")}
    return sorted(name for name in names if not metrics.is_interval_end(name))


def test_every_released_metric_is_declared_by_its_name_or_by_exactly_one_pattern():
    counts = {
        name: sum(fnmatchcase(name, each.name) for each in catalogue.metrics()) for name in released_names()
    }
    unclear = [name for name, n in counts.items() if n != 1 and catalogue.declared(name).name != name]
    assert len(counts) > 150 and unclear == []


def test_what_the_harness_records_is_declared_for_any_phase():
    assert catalogue.declared("generate/peak_memory_mb").better == "lower"


def test_every_name_that_the_source_records_is_declared():
    """This also covers the code that only a real GPU reaches."""
    calls = [
        node
        for file in (ROOT / "runner/benchmarks").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "record"
    ]
    recorded = {keyword.arg for call in calls for keyword in call.keywords if keyword.arg}
    phases = (
        "train",
        "test",
        "latency",
        "serve",
        "generate",
        "layers",
        "memory",
        "operators",
        "loader/train",
    )
    undeclared = [name for name in recorded if not any(catalogue.find(f"{p}/{name}") for p in phases)]
    assert len(recorded) > 30 and undeclared == []


def test_a_metric_that_is_listed_by_name_has_no_wildcard():
    assert [each.name for each in catalogue.metrics() if each.use and "*" in each.name] == []


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("train/images_per_s", "faster"),
        ("latency/fps", "faster"),
        ("latency/p99_ms", "slower"),
        ("train/peak_memory_mb", "worse"),
        ("test/joules_per_image", "worse"),
        ("train/compile_seconds", "slower"),
    ],
)
def test_twice_as_much_is_a_gain_only_where_higher_is_better(name, verdict):
    as_cost = catalogue.declared(name).as_cost
    change = Estimate(math.log(as_cost(200) / as_cost(100)), 0.01)
    assert make_comparison(name, change, 0.05, 100, 200).verdict == verdict
    assert as_cost(as_cost(200)) == pytest.approx(200)


def test_a_figure_that_only_describes_the_run_has_no_direction():
    with pytest.raises(ValueError, match="neither more nor less"):
        catalogue.declared("train/batch_size").as_cost(8)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("test/images_per_s", 1.5),
        ("test/seconds", 2),
        ("latency/min_ms", 1),
        ("latency/max_ms", 3),
        ("layers/peak_reserved_mb", 3),
        ("operators/max_pool_per_s/b1_fp32_nchw/median_ms", 2),
    ],
)
def test_repeats_combine_as_declared(name, expected):
    assert aggregate.merge([Section({name: value}) for value in (1.0, 3.0)]).metrics[name] == expected


def test_an_undeclared_metric_is_kept_from_one_process_and_never_combined_by_guess():
    assert aggregate.merge([Section({"test/new_ms": 1.0})]).metrics == {"test/new_ms": 1.0}
    merged = aggregate.merge([Section({"test/new_ms": 1.0, "test/seconds": 2.0})] * 2)
    assert merged.metrics == {"test/seconds": 2.0} and "test/new_ms is not declared" in merged.notes[0]


def test_a_wrong_operator_in_one_repeat_voids_the_total_and_its_interval():
    total = {"operators/forward_ms": 2.0, "operators/forward_ms_low": 1.0, "operators/forward_ms_high": 3.0}
    merged = aggregate.merge([Section(total | {"operators/wrong": 0}), Section({"operators/wrong": 1})])
    assert list(merged.metrics) == ["operators/wrong"]


def test_ranks_combine_as_declared():
    class TwoRanks:
        def gather(self, own):
            return [own, ({name: 3 * value for name, value in own[0].items() if "joules" not in name}, [])]

    expected = {"peak_memory_mb": 3, "gpu_min_sm_clock_mhz": 1, "gpu_power_w": 4, "gpu_power_w_low": 4}
    expected |= {"loss": 2, "images_per_s": 1, "undeclared": 1}
    section = Section({f"train/{name}": 1.0 for name in [*expected, "joules_per_image"]})
    multi_rank.merge_sections(TwoRanks(), section)
    assert section.metrics == {f"train/{name}": value for name, value in expected.items()}


def test_one_declaration_brings_a_new_metric_into_comparisons(monkeypatch):
    new = Metric("test/stall_seconds", "stalls", "s", "lower", use=Use.COMPARE)
    declared = (*catalogue.metrics(), new)
    monkeypatch.setattr(catalogue, "metrics", lambda: declared)
    found = timings(make_result(metrics={new.name: 4.0}))
    assert found[new.name].estimate.value == pytest.approx(math.log(4.0))


def test_only_benchmarks_that_repeat_one_step_are_timed_in_blocks():
    assert kinds.block_metrics("standard") == ["train/samples_per_s", "test/samples_per_s"]
    assert kinds.block_metrics("latency") == ["latency/median_ms"]
    assert kinds.block_metrics("layers") == []


def test_a_block_s_seconds_are_put_on_the_metric_s_own_scale():
    expected = {"latency/median_ms": 250, "test/compile_seconds": 0.25, "test/images_per_s": 4}
    for name, value in expected.items():
        metric = catalogue.declared(name)
        assert metric.as_cost(metric.cost_of(0.25)) == pytest.approx(value)


def test_a_new_benchmark_s_headline_is_shown_in_the_terminal(monkeypatch):
    new = Metric("startup/total_seconds", "start-up", "s", "lower", use=Use.HEADLINE)
    declared = (*catalogue.metrics(), new)
    monkeypatch.setattr(catalogue, "metrics", lambda: declared)
    (row,) = key_figures.figures(make_result(metrics={new.name: 4.0}, scopes={"startup": "one import"}))
    assert (row.label, row.value, row.detail) == ("start-up", "4.00 s", "one import")

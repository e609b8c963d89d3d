import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from runner.analysis import aggregate
from runner.analysis.compare import explain
from runner.reporting import report_tables, sweep_table
from runner.result import Section, accuracy, summary
from tests.support import make_result


def metrics_of(scored):
    found = accuracy.top_k(scored, "test/top1")
    counts = {"test/scored_images": found.images, "test/set_images": len(scored), "test/images_per_s": 1.0}
    return summary.with_interval("test/top1", found.value, found.interval) | counts


def run(scored, /, path="photos", **fields):
    known = {"metrics": metrics_of(scored), "scored": {"test": scored}, "config": {"dataset": {"path": path}}}
    return make_result(**known | fields)


def accuracy_rows(a, b):
    return [tuple(row.values()) for row in explain.differences(a, b) if row["key"].startswith("test/")]


@given(st.integers(1, 5000), st.floats(0, 1))
def test_the_interval_is_wilson_s(trials, share):
    hits = round(share * trials)
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert accuracy.wilson_interval(hits, trials) == pytest.approx(tuple(expected), abs=1e-6)


def test_a_faster_run_that_reached_easier_images_is_not_more_accurate():
    slow, fast = run("1102------"), run("10021111--")
    assert fast.metrics["test/top1"] > slow.metrics["test/top1"]
    assert accuracy_rows(slow, fast) == [("test/top1, on the 4 images that both reached", 0.5, 0.25)]
    cells = [row[-1] for row in sweep_table.text_table([slow, fast]).rows]
    assert cells == ["0.5000 (0.15 to 0.85; only 4 images)", "0.2500 (0.05 to 0.70; only 4 images)"]


def test_runs_that_agree_where_they_overlap_do_not_differ():
    assert accuracy_rows(run("10--"), run("1011")) == []


def test_cut_runs_are_not_compared_without_common_images():
    released = run(
        "10--", scored={}, metrics={"test/top1": 1.0, "test/scored_images": 2, "test/set_images": 4}
    )
    for other in (run("--11"), run("11--", path="others"), released):
        assert accuracy_rows(run("10--"), other) == [
            ("test/top1, not comparable", "on 2 images", "on 2 images")
        ]


def test_a_cut_is_marked_in_the_report_and_the_csv():
    assert "only 2 images" in report_tables.headlines(run("10--"))[-1]
    assert report_tables.headlines(run("1001"))[-1] == "top-1 0.5000"
    (row,) = sweep_table.rows([run("10--")])
    assert (row["test/scored_images"], row["test/set_images"]) == (2, 4) and row["test/top1_low"] < 0.5


@pytest.mark.parametrize("first", ["10--", "1011"])
def test_repeats_keep_the_first_process_s_accuracy_and_interval(first):
    merged = aggregate.merge([Section(metrics_of(scored)) for scored in (first, "101-")]).metrics
    assert {name: value for name, value in merged.items() if "_per_s_" not in name} == metrics_of(first)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from runner.analysis import aggregate
from runner.result import RunWarning, Samples, Section, stats, summary

times = st.lists(st.floats(1e-6, 1e3), min_size=3, max_size=200)


def steps(seconds, items=None, wall=None):
    return Samples(list(seconds), items or [8] * len(seconds), [], wall or sum(seconds))


@given(times, st.floats(1e-3, 1e3))
def test_intervals_hold_their_estimate_and_scale_with_the_unit(values, unit):
    ones = [1] * len(values)
    low, high = stats.rate_interval(values, ones)
    assert 0 < low <= len(values) / sum(values) <= high
    assert stats.rate_interval([unit * v for v in values], ones) == pytest.approx((low / unit, high / unit))
    low, high = stats.median_interval(values)
    assert 0 < low <= np.median(values) <= high


@pytest.mark.parametrize(("correlation", "count"), [(0, 20), (0.5, 200), (0.9, 1000)])
def test_the_interval_covers_the_truth_under_correlated_noise(correlation, count):
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        noise = lfilter([1], [1, -correlation], random.normal(0, 0.02, count + 100))[100:]
        low, high = stats.rate_interval(1 + noise, [1] * count)
        covered += low <= 1 <= high
    assert 930 <= covered <= 975


def test_a_partial_batch_is_neither_noise_nor_a_whole_batch():
    found = summary.throughput("test", steps([1, 1, 1, 1, 0.25], [8, 8, 8, 8, 2]), 34)
    assert (found.metrics["test/images"], found.metrics["test/images_per_s"]) == (34, 8)
    assert found.metrics["test/step_ms"] == 1000
    assert not found.warnings
    assert not any("projected" in name for name in found.metrics)


def test_a_phase_cut_short_keeps_what_was_measured_and_labels_the_rest():
    found = summary.throughput("test", steps([1, 1, 1]), 240)
    assert (found.metrics["test/seconds"], found.metrics["test/images"]) == (3, 24)
    assert found.metrics["test/projected_seconds"] == 30
    assert not found.warnings


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (steps([1, 1.01] * 10), []),
        (steps([1, 1.5] * 10), []),  # A neighbour on the same core does that.
        (steps([1, 1, 1, 1, 9] * 4), ["noisy"]),
        (steps([1e-4, 1e-4, 1e-4, 9e-4] * 4), []),
        (steps(np.linspace(1, 1.2, 30)), []),
        (steps(np.linspace(1, 3, 30)), ["drift"]),
        (steps([0.42] * 5 + [0.33] * 5 + [0.27] * 5), []),  # A shared CPU, as its neighbour leaves.
        (steps(np.linspace(1e-4, 2e-4, 30)), []),
        (steps([1, 1]), ["few_samples"]),
    ],
)
def test_each_fault_in_the_samples_has_its_warning(samples, expected):
    assert [warning.code for warning in summary.timing_warnings("train", samples)] == expected


def test_repeats_take_their_interval_from_the_processes():
    processes = [summary.throughput("train", steps([time] * 10), 80) for time in (1.0, 1.5, 2.0)]
    for process, peak in zip(processes, (10, 30, 20), strict=True):
        process.metrics["train/peak_memory_mb"] = peak
    merged = aggregate.merge(processes)
    metrics = merged.metrics
    assert metrics["train/images_per_s"] == pytest.approx(metrics["train/images"] / metrics["train/seconds"])
    assert metrics["train/images_per_s_low"] < 4 and metrics["train/images_per_s_high"] > 8
    assert metrics["train/peak_memory_mb"] == 30
    assert [warning.code for warning in merged.warnings] == ["unsteady"]


def test_merging_averages_tables_and_gives_each_warning_once():
    processes = [
        Section(
            tables={"t": [{"name": "a", "ms": ms, "n": 3}]},
            warnings=[RunWarning("noisy", f"train: {ms}", "")],
        )
        for ms in (1.0, 3.0)
    ]
    merged = aggregate.merge(processes)
    assert merged.tables == {"t": [{"name": "a", "ms": 2.0, "n": 3}]}
    assert len(merged.warnings) == 1


def test_merged_rows_show_the_worst_process_and_an_interval_between_processes():
    def merged(*rows):
        return aggregate.merge([Section(tables={"operators": [{"name": "a"} | row]}) for row in rows]).tables[
            "operators"
        ][0]

    runs = [
        {"status": "ok", "error": ms / 10, "median_ms": ms, "median_ms_low": ms, "median_ms_high": ms}
        for ms in (1.0, 2.0, 3.0)
    ]
    row = merged(*runs)
    assert (
        (row["median_ms"], row["error"]) == (2, 0.3)
        and row["median_ms_low"] < 1
        and row["median_ms_high"] > 3
    )
    assert merged(runs[0], runs[1] | {"status": "wrong"})["status"] == "wrong"


def test_a_gpu_is_held_to_a_smaller_drift():
    (found,) = summary.timing_warnings("train", steps(np.linspace(1, 1.2, 30)), on_gpu=True)
    assert (found.code, found.phase) == ("drift", "train")


def test_other_work_on_the_cpu_stands_for_its_symptoms_in_that_phase_alone():
    given = [("noisy", "train"), ("contended", "train"), ("drift", "train"), ("noisy", "test")]
    section = Section(warnings=[RunWarning(code, f"{phase}: text", "", phase) for code, phase in given])
    assert [(each.code, each.phase) for each in aggregate.merge([section]).warnings] == [given[1], given[3]]

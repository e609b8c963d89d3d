"""A sweep's job with its paired figure: what follows from the time agrees with it, or is absent."""

import pytest

from runner.analysis import paired_figure
from runner.analysis.paired_figure import PairedFigure
from runner.kinds.common import catalogue
from runner.result import RunWarning
from runner.result.metric import Metric
from runner.result.metrics import time
from tests.support import make_result

RATE = "test/images_per_s"
STORED = {  # 64 images of 2 GFLOP each in 8 s, at batch 4.
    "images_per_s": 8.0,
    "images_per_s_low": 7.0,
    "images_per_s_high": 9.0,
    "samples_per_s": 8.0,
    "end_to_end_fps": 8.0,
    "images": 64,
    "batch_size": 4,
    "seconds": 8.0,
    "step_ms": 500.0,
    "projected_images": 640,
    "projected_seconds": 80.0,
    "gflop_per_image": 2.0,
    "gflop_per_s": 16.0,
    "input_wait_share": 0.5,
    "input_wait_seconds": 4.0,
    "compute_seconds": 4.0,
    "input_bound": 1.0,
    "compute_images_per_s": 17.0,
    "network_fps": 19.0,
    "warmup_seconds": 3.0,
}
LATENCY = {"median_ms": 10.0, "fps": 100.0, "p99_ms": 30.0, "p99_ms_low": 20.0, "p99_ms_high": 50.0}


def first_pass(phase, metrics, contended=False):
    notes = [f"{phase} is input-bound: the loader alone gives 9 images/s."]
    return make_result(
        metrics={f"{phase}/{name}": value for name, value in metrics.items()} | {"train/images_per_s": 3.0},
        environment={"device": "cpu"},
        warnings=[RunWarning("contended", "", "", phase)] if contended else [],
        notes=notes,
        timing_notes={phase: notes},
    )


def paired(result, values):
    found = paired_figure.applied(result, next(iter(values)), PairedFigure(values, 0.02, 0.25))
    return found, {name.partition("/")[2]: v for name, v in found.metrics.items() if "train" not in name}


@pytest.mark.parametrize("contended", [False, True])
def test_what_follows_from_a_rate_agrees_with_it(contended):
    result, found = paired(first_pass("test", STORED, contended), {RATE: 16.0})
    expected = {"images_per_s": 16, "samples_per_s": 16, "end_to_end_fps": 16, "seconds": 4, "step_ms": 250}
    expected |= {"projected_seconds": 40, "gflop_per_s": 32, "input_wait_seconds": 1, "compute_seconds": 3}
    expected |= {"first_pass_images_per_s": 8, "first_pass_images_per_s_low": 7, "warmup_seconds": 3}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert 13 < found["images_per_s_low"] < 15 and 17 < found["images_per_s_high"] < 20
    assert result.metrics["train/images_per_s"] == 3 and not result.warnings
    own_passes = [found.get(name) for name in ("compute_images_per_s", "network_fps", "input_bound")]
    assert own_passes == ([None] * 3 if contended else [17, 19, 1])
    assert ("loader alone" in " ".join(result.notes)) != contended


def test_a_tail_keeps_its_ratio_to_the_median_unless_other_work_made_it():
    _, found = paired(first_pass("latency", LATENCY), {"latency/median_ms": 5.0})
    assert (found["fps"], found["p99_ms"]) == (200, 15) and found["p99_ms_low"] < 10 < 25 < found[
        "p99_ms_high"
    ]
    _, found = paired(first_pass("latency", LATENCY, contended=True), {"latency/median_ms": 5.0})
    assert found["fps"] == 200 and not any("p99" in name for name in found)


def test_prefill_and_decoding_follow_their_own_times():
    first = {"tokens_per_s": 10.0, "ttft_ms": 100.0, "tpot_ms": 90.0}
    first |= {"prefill_gflop_per_s": 50.0, "decode_gb_per_s": 4.0, "decode_bandwidth_share": 0.2}
    values = {"generate/tokens_per_s": 25.0, "generate/ttft_ms": 50.0, "generate/tpot_ms": 30.0}
    _, found = paired(first_pass("generate", first, contended=True), values)
    expected = [25, 50, 30, 100, 12, 0.6]
    assert [found[name] for name in first] == pytest.approx(expected)


def test_the_first_pass_can_be_had_back_whole():
    original = first_pass("test", STORED, contended=True)
    back = paired_figure.restored(paired(original, {RATE: 16.0})[0], "test")
    assert {k: v for k, v in back.metrics.items() if "first_pass" not in k} == original.metrics
    assert (back.warnings, back.notes) == (original.warnings, original.notes)


def test_a_time_in_any_unit_follows_the_paired_one_unless_it_is_not_of_the_steps(monkeypatch):
    own = {
        "test/call_us": Metric("test/call_us", "call", "us", "lower", seconds_per_unit=1e-6, is_speed=True),
        "test/load_ms": time("test/load_ms", "loading", of_steps=False),
    }
    known = catalogue.find
    monkeypatch.setattr(catalogue, "find", lambda name: own.get(name) or known(name))
    _, found = paired(first_pass("test", STORED | {"call_us": 100.0, "load_ms": 1234.0}), {RATE: 16.0})
    assert (found["call_us"], found["load_ms"], found["seconds"]) == (50, 1234, 4)

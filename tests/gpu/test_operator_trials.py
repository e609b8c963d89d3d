"""Single operators: right, under the roof, timed without their launch, and surviving a full memory."""

import pytest
import torch
from pydantic import TypeAdapter

from runner.benchmarks.operators import calls
from runner.benchmarks.operators.trial import OperatorTimer, Variant
from runner.runtime import roofline
from runner.spec.shapes import Shape
from tests.gpu.support import GPU, activity, in_force
from tests.support import measured

pytestmark = pytest.mark.gpu

ROOF = roofline.Ceilings("fp32", 100.0, 10.0, "a test", "2026-01-01")
CONVOLUTION = {"operator": "convolution", "input": [32, 28, 28], "outputs": 64, "kernel": 3}
OPERATORS = [
    CONVOLUTION,
    CONVOLUTION | {"operator": "deconvolution"},
    {"operator": "linear", "input": [256], "outputs": 64},
    {"operator": "batch_norm", "input": [32, 28, 28]},
    {"operator": "lrn", "input": [32, 28, 28]},
    {"operator": "activation", "input": [32, 28, 28], "function": "linear"},
]


def shape(fields):
    return TypeAdapter(Shape).validate_python({"name": "case"} | fields)


def bench(*overrides):
    return OperatorTimer(in_force(*overrides)[1], cold=False, backward=True, iterations=9, budget_s=None)


@pytest.mark.real_gpu("timing")
def test_pooling_is_right_and_under_the_roof_in_every_precision(tmp_path, monkeypatch):
    monkeypatch.setattr(roofline, "TRIAL_S", 0.02)
    every = "benchmark.precisions=all", "benchmark.layouts=all", "benchmark.cache=cold"
    found = measured(tmp_path, GPU, "benchmark=operators", "benchmark.shapes=yolov2_pooling", *every)
    ran = [row for row in found.tables["operators"] if row["status"] != "unsupported"]
    assert len(ran) >= 20
    assert all(row["status"] == "ok" and 0 < row["forward_roof_share"] < 1.5 for row in ran), ran
    rates = {name: roof["gflop_per_s"] for name, roof in found.environment["roofline"].items()}
    if "tf32" in rates:
        assert rates["fp32"] < rates["tf32"] < rates["fp16"]


@pytest.mark.parametrize("fields", OPERATORS, ids=lambda fields: fields["operator"])
def test_each_kind_of_operator_agrees_with_float64(fields):
    trials = bench("cudnn.benchmark=false")
    for precision, layout in [("fp32", "nchw"), ("fp16", "channels_last")]:
        row, _ = trials.run(Variant(shape(fields), 2, precision, layout), ROOF)
        assert row["status"] == "ok" and row["forward_flops"] > 0 < row["backward_median_ms"], row


@pytest.mark.real_gpu("timing")
def test_a_short_kernel_is_timed_without_its_launch():
    relu = shape({"operator": "activation", "input": [8, 8, 8], "function": "relu"})
    _, device = in_force()
    row, _ = bench().run(Variant(relu, 1, "fp32", "nchw"), ROOF)
    call = calls.prepare(relu, 1, device.torch, torch.float32, channels_last=False)
    kernel_ms = activity(call).kernel_ms
    # Autograd takes the host several times the margin, which is for the events themselves.
    assert 0 < kernel_ms < 0.02
    assert max(row["median_ms"], row["backward_median_ms"]) < kernel_ms + 0.015


def test_the_next_case_runs_after_one_that_does_not_fit():
    trials = bench("cudnn.benchmark=false")
    rows = [trials.run(Variant(shape(CONVOLUTION), batch, "fp32", "nchw"), ROOF)[0] for batch in (10**8, 1)]
    assert [row["status"] for row in rows] == ["oom", "ok"]

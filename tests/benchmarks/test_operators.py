import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner import models
from runner.benchmarks.operators import calls
from runner.benchmarks.operators.derive import derive
from runner.config import compose
from runner.errors import InputError
from runner.kinds.operators import OperatorsSpec
from runner.runtime import roofline
from runner.runtime.cost import Cost
from runner.runtime.devices import CpuDevice
from runner.spec.run import Roofline
from runner.spec.shapes import with_shape_set
from runner.spec.validation import parse
from tests.support import TINY, codes, config, measured, run_spec

EVERY_OPERATOR = """\
common: {input: [4, 9, 9]}
cases:
  - {name: "conv (3x3)", operator: convolution, outputs: 6, kernel: 3, pad: 1, groups: 2}
  - {operator: deconvolution, outputs: 2, kernel: 2, stride: 2}
  - {operator: batch_norm, eps: 1e-5}
  - {operator: activation, function: leaky_relu}
  - {operator: activation, function: linear}
  - {operator: pooling, kernel: 2, stride: 2, round_up: true}
  - {operator: lrn}
  - {operator: linear, input: 12, outputs: 5}
"""


@pytest.fixture
def suite(tmp_path, fixed_ceilings):
    (tmp_path / "mine.yaml").write_text(EVERY_OPERATOR)
    settings = ("benchmark=operators", f"benchmark.shapes={tmp_path}/mine.yaml", "benchmark.iterations=3")
    return lambda *more: measured(tmp_path, *settings, *more)


def shapes(name):
    return run_spec("benchmark=operators", f"benchmark.shapes={name}").benchmark.cases


def test_every_operator_runs_and_agrees_with_float64_in_every_precision_and_layout(suite):
    found = suite("benchmark.precisions=all", "benchmark.layouts=all")
    rows = found.tables["operators"]
    assert len(rows) == 4 * (2 * 7 + 1)
    assert {(row["precision"], row["status"]) for row in rows} == {
        ("fp32", "ok"),
        ("tf32", "unsupported"),
        ("fp16", "ok"),
        ("bf16", "ok"),
    }
    errors = {row["precision"]: row["error"] for row in rows if row["name"] == "conv (3x3)"}
    assert 0 < errors["fp32"] < errors["fp16"] < errors["bf16"] and errors["tf32"] is None
    assert (rows[0]["input_shape"], rows[0]["forward_macs"]) == ([1, 4, 9, 9], 81 * 6 * 18)
    assert "operators/forward_ms" not in found.metrics


def test_nightly_adds_batches_and_a_cold_cache_is_labelled(suite, monkeypatch):
    monkeypatch.setattr(CpuDevice, "cache_bytes", lambda self: 4096)
    found = suite("benchmark.tier=nightly", "benchmark.cache=cold")
    rows = found.tables["operators"]
    assert [row["input_shape"][0] for row in rows] == [1, 4, 8] * 8
    assert {row["cache"] for row in rows} == {"cold"} and "cold cache" in found.scopes["operators"]
    assert found.metrics["operators/forward_ms"] == pytest.approx(sum(row["median_ms"] for row in rows))


@pytest.mark.parametrize(
    "wrong", [lambda y: y * 1.1, lambda y: y * float("nan"), lambda y: y.detach() + 0 * y]
)
@pytest.mark.slow
def test_a_wrong_half_precision_kernel_shows(suite, monkeypatch, wrong):
    linear = calls.functional.linear
    monkeypatch.setattr(
        calls.functional,
        "linear",
        lambda x, *a: (wrong if x.dtype == torch.half else torch.clone)(linear(x, *a)),
    )
    found = suite("precision=fp16")
    assert [row["operator"] for row in found.tables["operators"] if row["status"] == "wrong"] == ["linear"]
    assert "wrong_result" in codes(found)


@pytest.mark.parametrize(
    ("name", "count"),
    [("yolov2_batchnorm", 10), ("yolov2_activation", 11), ("alexnet_convolution", 5), ("caffenet_lrn", 4)],
)
def test_the_shipped_sets_are_whole(name, count):
    assert len(shapes(name)) == count


@pytest.mark.slow
def test_the_shipped_yolo_shapes_are_those_of_the_network():
    derived, _ = derive(models.build(run_spec("model=yolov2").model).module, torch.zeros(1, 3, 416, 416))

    def geometry(cases, operator, *fields):
        return [[getattr(case, field) for field in fields] for case in cases if case.operator == operator]

    for name, *fields in [
        ("yolov2_convolution", "convolution", "input", "outputs", "kernel", "pad", "layers"),
        ("yolov2_pooling", "pooling", "input", "kernel", "stride", "round_up", "layers"),
    ]:
        assert geometry(derived, *fields) == geometry(shapes(name), *fields)
    normalised = {case.input for case in derived if case.operator == "batch_norm"}
    assert normalised == {case.input for case in shapes("yolov2_batchnorm")}


def test_shapes_from_a_model_name_the_layers_left_out(tmp_path, fixed_ceilings):
    found = measured(
        tmp_path, *TINY, "benchmark=operators", "benchmark.shapes=model", "+model.args.norm=true"
    )
    described = [(row["operator"], row["layers"]) for row in found.tables["operators"]]
    assert described == [
        ("convolution", ["0"]),
        ("batch_norm", ["1"]),
        ("activation", ["2"]),
        ("linear", ["5"]),
    ]
    assert "AdaptiveAvgPool2d, Flatten" in found.notes[0]


def read(path):
    return parse(
        OperatorsSpec, with_shape_set({"benchmark": DEFAULTS | {"shapes": str(path)}}, [])["benchmark"]
    )


DEFAULTS = config("benchmark=operators")["benchmark"]


def test_a_set_saved_on_windows_is_the_same_set(tmp_path):
    (tmp_path / "a.yaml").write_text(EVERY_OPERATOR)
    (tmp_path / "b c.YAML").write_text("\n" + EVERY_OPERATOR, "utf-8-sig", newline="\r\n")
    assert read(tmp_path / "b c.YAML").cases == read(tmp_path / "a.yaml").cases


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs `cases:`"),
        ("cases: [{operator: linear, input: 3, outputs: 0}]", r"cases\.0\.outputs=0"),
        ("cases: [{operator: lrn, input: [3, 4, 4], sise: 3}]", "sise: there is no such key"),
        ("cases: [{operator: convolution, input: [3, 4, 4], outputs: 1, kernel: 9}]", "larger than"),
        ("common: {operator: lrn, input: [1, 1, 1], name: a}\ncases: [{}, {}]", "two cases"),
        ("cases: [", "line 2"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=range(7),
)
@pytest.mark.slow
def test_a_bad_set_is_refused_with_its_cause(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        compose.plan(["benchmark=operators", "benchmark.shapes=bad.yaml"])


@given(st.integers(0, 10**12), st.integers(1, 10**10), st.floats(1e-6, 10))
def test_a_row_is_bound_by_the_ceiling_that_would_take_longer(flops, moved, seconds):
    row = roofline.Ceilings("fp32", 100.0, 10.0, "", "").columns("f", Cost(flops, 0, moved), seconds)
    shares = {"compute": row["f_gflop_per_s"] / 100, "memory": row["f_gb_per_s"] / 10}
    assert row["f_roof_share"] == pytest.approx(shares[row["f_bound"]]) == pytest.approx(max(shares.values()))


def test_ceilings_are_measured_once_for_each_precision_and_thread_count(tmp_path, monkeypatch):
    trials = []
    monkeypatch.setattr(CpuDevice, "cache_bytes", lambda self: 0)
    monkeypatch.setattr(roofline, "_best_seconds", lambda work, device: trials.append(work) or 1.0)

    def ask(precision="fp32", refresh=False):
        trials.clear()
        found = roofline.ceilings(CpuDevice(), precision, Roofline(cache=tmp_path, refresh=refresh))
        return found, bool(trials)

    torch.set_num_threads(1)
    first, fresh = ask()
    assert fresh and first.gflop_per_s == pytest.approx(2 * 12 * 12 * 128 * 128 * 9 / 1e9)
    assert first.gb_per_s == pytest.approx(3 * 2**27 / 1e9)
    assert ask() == (first, False)
    assert ask("bf16")[1] and ask(refresh=True)[1]
    torch.set_num_threads(2)
    assert ask()[1]


def test_cases_whose_metric_names_would_be_alike_keep_their_own_figures(tmp_path, fixed_ceilings):
    shapes = tmp_path / "set.yaml"
    shapes.write_text(
        "common: {operator: activation, function: relu, input: [4]}\ncases: [{name: a b}, {name: a_b}]"
    )
    found = measured(tmp_path, "benchmark=operators", f"benchmark.shapes={shapes}")
    times = [found.metrics[f"operators/a_b/b1_fp32_nchw{end}/median_ms"] for end in ("", "_2")]
    assert times == [row["median_ms"] for row in found.tables["operators"]]

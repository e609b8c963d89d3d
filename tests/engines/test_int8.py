"""int8: real integer kernels, where the calibration data came from, and the accuracy that is lost."""

from pathlib import Path

import pytest
import torch
from PIL import Image

from runner.benchmarks.harness.block_timer import block_timers
from runner.benchmarks.harness.context import Context
from runner.errors import Unsupported
from runner.result import Section
from runner.runtime.devices import select
from tests.data.support import tree, voc_tree
from tests.engines import toys
from tests.engines.test_engines import PRODUCT
from tests.engines.toys import PATCHES, QUICK, SMALL
from tests.models.tiny_transformers import tiny
from tests.support import codes, run_spec

pytestmark = pytest.mark.slow
ORT_INT8 = ("engine=onnxruntime", "quantize=int8")
TEST = ("benchmark=test", "batch_size=10")


@pytest.mark.parametrize("engine", ["onnxruntime", "openvino", "torch"])
def test_a_convolutional_network_is_calibrated_on_the_training_split(run, engine):
    found = run(*SMALL, *PATCHES, *TEST, f"engine={engine}", "quantize=int8")
    metrics = found.metrics
    assert (found.environment["quantization"], found.environment["calibration"]) == (
        "static",
        "the training split",
    )
    assert 1e-4 < metrics["engine/output_error"] < 0.05 and metrics["engine/calibration_samples"] == 8
    assert (metrics["engine/fp32_accuracy"], metrics["test/top1"], metrics["engine/accuracy_drop"]) == (
        1,
        1,
        0,
    )
    assert metrics["engine/accuracy_drop_low"] < 0 < metrics["engine/accuracy_drop_high"]
    sizes = (Path(each).stat().st_size for each in found.environment["engine_files"])
    assert metrics["engine/model_mb"] == sum(sizes) / 1e6
    assert "synthetic_calibration" not in codes(found)
    if engine == "torch":  # The file holds each weight once, in int8.
        stored = torch.export.load(found.environment["engine_files"][0]).state_dict.values()
        assert {each.dtype for each in stored if each.ndim > 1} == {torch.int8}


@pytest.mark.parametrize(
    ("engine", "method"), [("onnxruntime", "dynamic"), ("openvino", "weight-only"), ("torch", "dynamic")]
)
def test_matrix_products_need_no_calibration(run, engine, method):
    found = run(*PRODUCT, f"engine={engine}", "quantize=int8")
    assert found.environment["quantization"] == method and "calibration" not in found.environment
    assert found.environment["precision"] == ("fp32" if method == "weight-only" else "int8")
    assert 1e-4 < found.metrics["engine/output_error"] < 0.05
    assert any("loss of accuracy is not known" in note for note in found.notes)


def test_accuracy_that_a_bad_calibration_loses_is_measured_on_the_same_images(run):
    found = run(*SMALL, *PATCHES, *TEST, *ORT_INT8, "+dataset.args.train_scale=0.1")
    metrics = found.metrics
    assert (
        metrics["engine/fp32_accuracy"] == 1 and metrics["engine/int8_accuracy"] == metrics["test/top1"] < 0.5
    )
    assert (
        0.3
        < metrics["engine/accuracy_drop_low"]
        < 1 - metrics["test/top1"]
        < metrics["engine/accuracy_drop_high"]
    )
    assert metrics["engine/accuracy_samples"] == 30 and "output_mismatch" in codes(found)


def test_calibrating_on_synthetic_data_is_said(run):
    assert "synthetic_calibration" in codes(run(*SMALL, *ORT_INT8))


@pytest.mark.parametrize(("asked", "held_out"), [(8, 8), (64, 15)])
def test_with_one_split_no_accuracy_counts_the_samples_that_calibrated(run, asked, held_out):
    one_split = "dataset.target=tests.engines.toys.one_split", f"calibration_samples={asked}"
    found = run(*SMALL, *PATCHES, *one_split, *ORT_INT8, *TEST)
    assert found.metrics["engine/calibration_samples"] == held_out == found.scored["test"].count("-")
    assert found.metrics["engine/accuracy_samples"] == found.metrics["test/scored_images"] == 30 - held_out


def test_a_file_of_a_large_fixed_batch_holds_out_no_more_than_half_either(run, tmp_path):
    torch.onnx.export(toys.Colours().eval(), (torch.rand(30, 3, 16, 16),), tmp_path / "a.onnx", dynamo=False)
    one_split = "dataset.target=tests.engines.toys.one_split", "calibration_samples=64"
    found = run(
        "model=onnx", f"model.path='{tmp_path}/a.onnx'", *PATCHES, *one_split, *ORT_INT8, "benchmark=test"
    )
    assert found.metrics["engine/calibration_samples"] == found.metrics["test/scored_images"] == 15


def test_a_classifiers_best_scores_are_not_clipped(run, tmp_path):
    file, axes = tmp_path / "a.onnx", {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}}
    torch.manual_seed(0)
    torch.onnx.export(toys.few_scores().eval(), (torch.rand(1, 3, 8, 8),), file, dynamo=False, **axes)
    model = "model=onnx", f"model.path='{file}'"
    noise = *PATCHES, "dataset.target=tests.engines.toys.noise"
    found = run(*model, *noise, *ORT_INT8, "calibration_samples=16", "batch_size=32")
    assert found.metrics["engine/output_error"] < 0.1


@pytest.mark.parametrize("engine", ["torch", "onnxruntime"])
def test_every_linear_layer_of_a_transformer_runs_in_int8(run, tmp_path, engine):
    found = run(
        *tiny(tmp_path, "bert", num_hidden_layers=1), f"engine={engine}", "quantize=int8", "batch_size=2"
    )
    linear, attention = 8 * (4 * 16 * 16 + 2 * 16 * 32) + 16 * 16 + 16 * 2, 2 * 8 * 8 * 16
    assert found.metrics["latency/arithmetic_share/int8"] == pytest.approx(linear / (linear + attention))
    assert found.environment["precision"] == "int8+fp32"


@pytest.mark.parametrize(("trained", "overlap"), [(slice(0, 4), 0), (slice(0, 6), 2)])
def test_a_training_list_that_shares_images_with_the_test_list_is_noticed(run, tmp_path, trained, overlap):
    tree(tmp_path / "photos")
    lines = [f"{path.relative_to(tmp_path)} 0\n" for path in sorted((tmp_path / "photos").glob("*/*"))]
    (tmp_path / "train.txt").write_text("".join(lines[trained]))
    (tmp_path / "val.txt").write_text("".join(lines[4:]))
    (tmp_path / "link").symlink_to(tmp_path)
    lists = f"dataset.list={tmp_path}/val.txt", f"dataset.train_list={tmp_path}/train.txt"
    lists += (f"dataset.train_path={tmp_path}/link",)
    found = run(*SMALL, *ORT_INT8, "dataset=list", f"dataset.path={tmp_path}", *lists)
    assert found.metrics["engine/accuracy_samples"] == len(lines[4:]) - overlap


def test_a_detector_keeps_its_own_nms_and_has_a_paired_map(run, tmp_path):
    voc_tree(tmp_path / "voc")
    (file := tmp_path / "ssd.prototxt").write_text(SSD)
    data = "dataset=voc", f"dataset.path={tmp_path}/voc"
    found = run("model=caffe", f"model.prototxt={file}", *data, *ORT_INT8, "benchmark=test", "batch_size=2")
    assert found.metrics["test/with_nms_fps"] < found.metrics["test/network_fps"]
    assert found.metrics["engine/int8_accuracy"] == pytest.approx(found.metrics["test/map"])
    assert found.scopes["engine/accuracy_drop"].startswith("mAP") and "no_accuracy_to_lose" in codes(found)


def test_int8_that_leaves_most_weights_as_they_were_is_said(run):
    model = "model=custom", "model.target=tests.engines.toys.Recurrent", "model.input_size=[2,4]"
    assert "little_quantized" in codes(run(*model, *ORT_INT8))


def test_a_factory_may_return_the_same_module_each_time(run):
    found = run(*SMALL, "model.target=tests.engines.toys.shared", *PATCHES, *ORT_INT8)
    assert found.metrics["engine/fp32_accuracy"] == 1


def test_an_accuracy_that_the_budget_cuts_short_says_so(run):
    found = run(*SMALL, *PATCHES, *TEST, *ORT_INT8, "budget_s=1e-9")
    assert found.scopes["engine/accuracy_drop"].endswith("same 10 images; budget_s left no time for all 30")


def test_a_network_with_nothing_to_quantize_is_refused(run):
    with pytest.raises(Unsupported, match="no convolution or matrix product"):
        run("model=custom", "model.target=torch.nn.ReLU", "model.input_size=[4]", *ORT_INT8)


def test_compiling_int8_without_frozen_weights_is_refused(run):
    with pytest.raises(Unsupported, match="freeze=true"):
        run(*SMALL, "quantize=int8", "compile=true")


SSD = """
input: "data" input_shape { dim: 1 dim: 3 dim: 16 dim: 16 }
layer { name: "loc" type: "Convolution" bottom: "data" top: "loc"
        convolution_param { num_output: 4 kernel_size: 8 stride: 8 } }
layer { name: "conf" type: "Convolution" bottom: "data" top: "conf"
        convolution_param { num_output: 21 kernel_size: 8 stride: 8 } }
layer { name: "loc_flat" type: "Flatten" bottom: "loc" top: "loc_flat" }
layer { name: "conf_flat" type: "Flatten" bottom: "conf" top: "conf_flat" }
layer { name: "priors" type: "PriorBox" bottom: "loc" bottom: "data" top: "priors"
        prior_box_param { min_size: 8 variance: 0.1 variance: 0.1 variance: 0.2 variance: 0.2 } }
layer { name: "out" type: "DetectionOutput" bottom: "loc_flat" bottom: "conf_flat" bottom: "priors" top: "out"
        detection_output_param { num_classes: 21 background_label_id: 0 code_type: CENTER_SIZE keep_top_k: 10
                                 nms_param { nms_threshold: 0.45 top_k: 10 } confidence_threshold: 0.01 } }
"""


def test_ab_measures_what_int8_loses_in_a_latency_test(tmp_path, shared_engine_cache):
    overrides = shared_engine_cache, *QUICK, *SMALL, *PATCHES, "engine=onnxruntime", "quantize=int8"
    spec, section = run_spec("gpu=cpu", "benchmark=latency", *overrides), Section()
    with block_timers(Context(spec, select(spec), tmp_path), section) as timers:
        timers["latency"].timed.score(timers["latency"].phase, 12)
    assert section.metrics["engine/accuracy_samples"] == 12


def test_trials_that_share_fp32_s_scores_are_scored_on_the_same_samples(tmp_path):
    def trial(fp32_scores, *more):
        spec = run_spec(
            *SMALL, *PATCHES, *QUICK, *TEST, *ORT_INT8, "gpu=cpu", f"engine_cache={tmp_path}", *more
        )
        context = Context(spec, select(spec), tmp_path, fp32_scores=fp32_scores)
        with block_timers(context, section := Section(), trial=True):
            return [section.metrics[f"engine/{name}"] for name in ("accuracy_samples", "fp32_accuracy")]

    shared = {}
    assert trial(shared, "budget_s=1e-9") == trial(shared) == [10, 1] and trial({})[0] > 10


def test_what_pytorch_leaves_in_fp32_is_counted(run):
    def in_int8(name, size):
        return run(
            "model=custom",
            f"model.target=tests.engines.toys.{name}",
            f"model.input_size={size}",
            "quantize=int8",
        )

    with pytest.raises(Unsupported, match="none of the model's arithmetic would run in int8"):
        in_int8("volumes", "[2,6,6,6]")
    plain, transposed = 4 * 3, 4 * 3 * 2 * 2  # For each pixel of the input.
    share = in_int8("upsampling", "[3,8,8]").metrics["latency/arithmetic_share/int8"]
    assert share == pytest.approx(plain / (plain + transposed))


def test_a_factory_that_gives_both_splits_the_same_samples_has_them_held_out(run):
    same = "dataset.target=tests.engines.toys.ignoring_train", "calibration_samples=8"
    assert run(*SMALL, *PATCHES, *same, *ORT_INT8, *TEST).metrics["test/scored_images"] == 30 - 8


def test_an_image_that_a_list_names_twice_is_held_out_twice(run, tmp_path):
    for number in range(10):
        Image.new("RGB", (16, 16), (20 * number, 0, 0)).save(tmp_path / f"{number}.png")
    (tmp_path / "list.txt").write_text("".join(f"{number % 10}.png 0\n" for number in range(20)))
    listed = "dataset=list", f"dataset.path='{tmp_path}'", f"dataset.list='{tmp_path}/list.txt'"
    scored = run(*SMALL, *listed, *ORT_INT8, *TEST, "calibration_samples=3").scored["test"]
    assert "-" in scored and [mark == "-" for mark in scored[:10]] == [mark == "-" for mark in scored[10:]]

"""What an ONNX file's inputs mean, and what its weights are, comes from its graph."""

import numpy as np
import pytest
import torch
from PIL import Image

from runner.errors import InputError
from tests.benchmarks.odd_models import TimeFirst
from tests.support import codes

onnx = pytest.importorskip("onnx")
TensorProto, helper, numpy_helper = onnx.TensorProto, onnx.helper, onnx.numpy_helper
FLOAT, node = TensorProto.FLOAT, helper.make_node
RANDOM = np.random.default_rng(0)


def weight(name, *shape):
    return numpy_helper.from_array(RANDOM.normal(0, 0.05, shape).astype("float32"), name)


def file(folder, nodes, inputs, weights=()):
    """`inputs` has each one's type and shape, by name. The output is `y`."""
    declared = [helper.make_tensor_value_info(name, *each) for name, each in inputs.items()]
    graph = helper.make_graph(
        nodes, "g", declared, [helper.make_tensor_value_info("y", FLOAT, None)], weights
    )
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=10), folder / "model.onnx")
    return "model=onnx", f"model.path='{folder}/model.onnx'"


@pytest.mark.parametrize("form", ["packed in bytes", "typed as int4"])
def test_weights_of_four_bits_are_counted_and_named(run, tmp_path, form):
    if form == "packed in bytes":
        stored = [
            numpy_helper.from_array(RANDOM.integers(0, 256, (128, 8, 16), "uint8"), "w"),
            weight("s", 1024),
        ]
        sizes = {"K": 256, "N": 128, "bits": 4, "block_size": 32}
        nodes = [node("MatMulNBits", ["x", "w", "s"], ["y"], domain="com.microsoft", **sizes)]
    else:
        stored = [
            helper.make_tensor("w", TensorProto.INT4, [256, 128], RANDOM.bytes(16384), raw=True),
            weight("s", 8, 128),
        ]
        nodes = [
            node("DequantizeLinear", ["w", "s"], ["f"], axis=0, block_size=32),
            node("MatMul", ["x", "f"], ["y"]),
        ]
    found = run(*file(tmp_path, nodes, {"x": (FLOAT, ["batch", 256])}, stored))
    assert (found.model["parameters"], found.model["weight_type"]) == (256 * 128, "int4")
    assert "output_mismatch" not in codes(found)


def test_a_product_that_is_the_same_for_any_batch_is_counted_once(run, tmp_path):
    nodes = [node("MatMul", ["a", "b"], ["w"]), node("MatMul", ["x", "w"], ["y"])]
    model = file(tmp_path, nodes, {"x": (FLOAT, ["batch", 8])}, [weight("a", 8, 64), weight("b", 64, 4)])
    found = run(*model, "benchmark=test", "batch_size=16", "benchmark.images=16")
    assert 1e9 * found.metrics["test/gflop_per_sample"] == pytest.approx(2 * (8 * 4 + 8 * 64 * 4 / 16))


def test_a_length_is_asked_for_and_never_random(run, tmp_path):
    nodes = [
        node("Transpose", ["x"], ["t"], perm=[1, 0, 2]),
        node("Cast", ["lengths"], ["n"], to=TensorProto.INT32),
    ]
    nodes.append(node("LSTM", ["t", "w", "r", "", "n"], ["", "y"], hidden_size=8))
    inputs = {"x": (FLOAT, ["batch", 40, 4]), "lengths": (TensorProto.INT64, ["batch"])}
    model = file(tmp_path, nodes, inputs, [weight("w", 1, 32, 4), weight("r", 1, 32, 8)])
    with pytest.raises(InputError, match="input lengths decide how much work the file's LSTM does"):
        run(*model)
    stated = "model.inputs={x:{shape:[40,4]},lengths:{shape:[],dtype:int64,low:40,high:41}}"
    assert run(*model, stated).metrics["latency/median_ms"] > 0


def test_a_scale_for_resizing_is_asked_for_too(run, tmp_path):
    inputs = {"x": (FLOAT, [1, 3, 8, 8]), "scales": (FLOAT, [4])}
    with pytest.raises(InputError, match="input scales decide how much work the file's Resize does"):
        run(*file(tmp_path, [node("Resize", ["x", "", "scales"], ["y"])], inputs))


@pytest.mark.parametrize("engine", ["onnxruntime", "openvino"])
@pytest.mark.parametrize(
    ("shape", "given", "batch"),
    [([50, 1, 16], [], 1), (["time", "batch_size", 16], ["model.sequence_length=50", "batch_size=3"], 3)],
)
def test_the_batch_is_where_the_file_has_it(run, tmp_path, monkeypatch, engine, shape, given, batch):
    from runner.models.onnx.module import OnnxModule

    shapes, named = set(), OnnxModule.named
    monkeypatch.setattr(OnnxModule, "named", lambda *a: (found := named(*a), shapes.add(found["x"].shape))[0])
    nodes = [node("LSTM", ["x", "w", "r"], ["", "y"], hidden_size=8)]
    model = file(tmp_path, nodes, {"x": (FLOAT, shape)}, [weight("w", 1, 32, 16), weight("r", 1, 32, 8)])
    found = run(*model, *given, f"engine={engine}", "benchmark=test", "benchmark.images=6")
    assert found.metrics["test/batch_size"] == batch and (50, batch, 16) in shapes
    assert 1e9 * found.metrics["test/gflop_per_sample"] == pytest.approx(2 * 50 * 32 * (16 + 8))


@pytest.mark.parametrize("layer", ["lstm", "attention"])
@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("transposes", [False, True])
def test_the_batch_is_found_behind_other_layers(run, tmp_path, layer, batch, transposes):
    example = torch.rand(batch, 20, 4) if transposes else torch.rand(20, batch, 4)
    torch.onnx.export(TimeFirst(layer, transposes).eval(), (example,), tmp_path / "a.onnx", dynamo=False)
    found = run("model=onnx", f"model.path='{tmp_path}/a.onnx'")
    assert found.metrics["latency/batch_size"] == batch and found.model["input_size"] == [20, 4]


@pytest.mark.parametrize("loader", ["fast", "torch"])
def test_a_file_with_its_channels_last_reads_stored_images(run, tmp_path, loader):
    axes = numpy_helper.from_array(np.array([1, 2]), "axes")
    nodes = [node("ReduceMean", ["x", "axes"], ["y"], keepdims=0)]
    model = file(tmp_path, nodes, {"x": (FLOAT, ["batch", 32, 24, 3])}, [axes])
    for name, colour in {"a": "red", "b": "lime", "c": "blue"}.items():
        (tmp_path / "photos" / name).mkdir(parents=True)
        Image.new("RGB", (40, 40), colour).save(tmp_path / "photos" / name / "0.png")
    photos = (
        "dataset=folder",
        f"dataset.path='{tmp_path}/photos'",
        f"dataset.loader={loader}",
        "dataset.workers=0",
    )
    found = run(*model, "benchmark=test", *photos, "batch_size=2")
    assert found.metrics["test/top1"] == 1 and "test/images_per_s" in found.metrics

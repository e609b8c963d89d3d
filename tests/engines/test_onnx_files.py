"""`model=onnx`, on files that are written by hand so that their counts are known."""

import numpy as np
import pytest
import torch
from torch import nn

from runner.config import compose
from runner.config.conflicts import conflict
from runner.errors import InputError, Unsupported
from runner.workflows.resuming import fingerprint
from tests.support import run_spec

pytestmark = pytest.mark.slow
TEST = ("benchmark=test", "benchmark.images=5", "batch_size=2")


def save(path, nodes, inputs, outputs, weights, external=False, opset=18, weight_type="f"):
    import onnx
    from onnx import helper, numpy_helper

    def described(tensors):
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape)
            for name, (dtype, shape) in tensors.items()
        ]

    random = np.random.default_rng(0)
    stored = [
        numpy_helper.from_array(random.random(shape).astype(weight_type), name)
        for name, shape in weights.items()
    ]
    made = [helper.make_node(operator, read, [name]) for name, (operator, *read) in nodes.items()]
    graph = helper.make_graph(made, "graph", described(inputs), described(outputs), stored)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)
    onnx.save(
        model, path, "protobuf", save_as_external_data=external, location="the weights.bin", size_threshold=0
    )
    return "model=onnx", f"model.path='{path}'"


def text_model(path, external=False):
    nodes = {"rows": ("Gather", "table", "input_ids"), "product": ("MatMul", "rows", "weight")}
    nodes |= {"out": ("Add", "product", "extra.1")}
    inputs = {"input_ids": ("int64", ["batch", "length"]), "extra.1": ("f", ["batch", 1, 6])}
    outputs = {"out": ("f", ["batch", "length", 6])}
    return save(path, nodes, inputs, outputs, {"table": (50, 8), "weight": (8, 6)}, external)


def image_model(path, shape, dtype="f", **options):
    outputs = {"out": (dtype, [shape[0], 4, None, None])}
    nodes, weights = {"out": ("Conv", "in", "weight")}, {"weight": (4, 3, 3, 3)}
    return save(path, nodes, {"in": (dtype, shape)}, outputs, weights, weight_type=dtype, **options)


@pytest.mark.parametrize("engine", ["onnxruntime", "openvino"])
def test_external_weights_several_inputs_and_open_axes(run, tmp_path, engine):
    file = text_model(tmp_path / "My Model.ONNX", external=True)
    found = run(*file, *TEST, f"engine={engine}", "model.sequence_length=10")
    assert (
        found.model["inputs"] == {"input_ids": [10], "extra.1": [1, 6]} and found.model["parameters"] == 448
    )
    assert found.metrics["test/gflop_per_sample"] * 1e9 == pytest.approx(2 * 10 * 8 * 6)
    assert found.metrics["test/tokens_per_s"] > 0 and found.metrics["engine/output_error"] < 1e-5
    assert len(found.environment["engine_files"]) == 2


def test_new_external_weights_are_not_served_from_the_cache(run, tmp_path):
    file = text_model(tmp_path / "model.onnx", external=True)
    run(*file)
    (weights := tmp_path / "the weights.bin").unlink()  # The first run may still have the old one mapped.
    weights.write_bytes(np.ones(448, "f").tobytes())
    found = run(*file)
    assert found.metrics["engine/cache_hits"] == 0 and found.metrics["engine/output_error"] < 1e-5
    weights.unlink()
    with pytest.raises(InputError, match=r"the weights\.bin, which is missing"):
        run(*file)


def test_an_open_image_size_must_be_given(run, tmp_path):
    file = image_model(tmp_path / "model.onnx", ["batch", 3, "height", "width"])
    with pytest.raises(
        InputError, match=r"in \[batch, 3, height, width\] has an open axis.*model.input_size"
    ):
        run(*file)
    found = run(*file, *TEST, "model.input_size=[3,6,8]")
    assert found.metrics["test/gflop_per_image"] * 1e9 == pytest.approx(2 * (4 * 4 * 6) * 27)


def test_a_fixed_batch_is_used_and_another_is_refused(run, tmp_path):
    file = image_model(tmp_path / "model.onnx", [3, 3, 8, 8])
    assert run(*file).metrics["latency/batch_size"] == 3
    with pytest.raises(Unsupported, match="takes only 3"):
        run(*file, "batch_size=2")
    with pytest.raises(InputError, match=r"does not take in \[3, 3, 9, 9\]"):
        run(*file, "model.input_size=[3,9,9]")


def test_a_quantized_file_is_labelled_and_not_quantized_again(run, tmp_path):
    first = run(*image_model(tmp_path / "model.onnx", ["batch", 3, 8, 8]), "quantize=int8")
    assert [each.name for each in tmp_path.glob("*.onnx")] == ["model.onnx"]
    file = "model=onnx", f"model.path={first.environment['engine_files'][0]}"
    found = run(*file)
    assert (found.model["weight_type"], found.model["parameters"]) == ("int8", first.model["parameters"])
    with pytest.raises(Unsupported, match="quantized already"):
        run(*file, "quantize=int8")


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbfsome text\r\n", b"PK\x03\x04", None])
def test_what_is_not_an_onnx_file_is_named(run, tmp_path, content):
    file = text_model(path := tmp_path / "model.onnx")
    path.write_bytes(path.read_bytes()[:300] if content is None else content)
    with pytest.raises(InputError, match="is not a whole ONNX file"):
        run(*file)


def test_wrong_input_names_are_answered_with_the_files(run, tmp_path):
    with pytest.raises(InputError, match=r"are input_ids, extra\.1"):
        run(*text_model(tmp_path / "model.onnx"), "model.inputs={ids:{shape:[4],dtype:int64}}")


def test_its_engine_is_onnxruntime_and_cannot_be_pytorch(tmp_path):
    file = *text_model(tmp_path / "model.onnx"), "benchmark=test"
    assert run_spec(*file).engine == "onnxruntime"
    assert "cannot run an ONNX file" in conflict(run_spec(*file, "engine=torch"))


def test_an_old_opset_with_weights_behind_a_link_is_quantized(run, tmp_path):
    file = image_model(tmp_path / "model.onnx", ["batch", 3, 8, 8], opset=11, external=True)
    (weights := tmp_path / "the weights.bin").symlink_to(weights.rename(tmp_path / "blob"))
    assert 1e-4 < run(*file, "quantize=int8").metrics["engine/output_error"] < 0.05


def test_fp16_weights_on_a_cpu_are_not_called_fp16_arithmetic(run, tmp_path):
    file = image_model(tmp_path / "model.onnx", ["batch", 3, 8, 8], "float16")
    found = run(*file)
    assert (found.model["weight_type"], found.environment["precision"]) == ("fp16", "fp32")
    with pytest.raises(Unsupported, match="needs fp32 weights"):
        run(*file, "quantize=int8")


@pytest.mark.parametrize("other", [[2, 1, 4], [4]])
def test_a_file_with_an_input_whose_first_axis_is_not_the_batch_runs_one_item_at_a_time(run, tmp_path, other):
    inputs = {"x": ("f", ["batch", 4]), "other": ("f", other)}
    file = save(tmp_path / "model.onnx", {"out": ("Add", "x", "other")}, inputs, {"out": ("f", None)}, {})
    assert run(*file, "benchmark=test", "benchmark.images=3").samples["test"].items == [1, 1, 1]


def test_new_external_weights_are_a_change_for_resume_and_for_compare(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = text_model(tmp_path / "model.onnx", external=True)
    plan = compose.plan(["-m", *file, *TEST, "engine=onnxruntime", "seed=1,2"])
    conditions, code = (
        fingerprint.conditions(plan),
        run(*file, "engine=onnxruntime").environment["model_code"],
    )
    (weights := tmp_path / "the weights.bin").write_bytes(bytes(weights.stat().st_size))
    assert fingerprint.changed(conditions, fingerprint.conditions(plan)) == [str(weights)]
    assert run(*file, "engine=onnxruntime").environment["model_code"]["hash"] != code["hash"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_onnx_file_in_fp16_may_be_off_by_the_rounding_of_fp16(run, tmp_path):
    torch.manual_seed(0)
    layers = [layer for _ in range(24) for layer in (nn.Linear(64, 64), nn.LayerNorm(64), nn.GELU())]
    path = tmp_path / "half.onnx"
    torch.onnx.export(nn.Sequential(*layers).half().eval(), (torch.rand(1, 64).half(),), path, dynamo=False)
    result = run("model=onnx", f"model.path={path}", "engine=openvino")
    errors = [value for name, value in result.metrics.items() if name.endswith("engine/output_error")]
    assert 1e-3 < max(errors) < 2e-2


def test_a_product_of_no_rows_counts_as_nothing_in_openvino():
    import openvino
    import openvino.opset13 as ops

    from runner.runtime.engines.openvino import product_types

    inputs = [ops.parameter([1, rows, 4], np.float32) for rows in (0, 3)]
    products = [ops.matmul(each, np.ones((4, 2), np.float32), False, False) for each in inputs]
    assert sorted(product_types.source_products(openvino.Model(products, inputs)).values()) == [0, 3 * 4 * 2]


def test_a_product_that_openvino_has_folded_into_a_constant_is_no_work():
    import openvino
    import openvino.opset13 as ops

    from runner.runtime.engines.openvino import product_types, settings

    x = ops.parameter([3, 4], np.float32)
    live = ops.matmul(x, np.ones((4, 2), np.float32), False, False)
    folded = ops.matmul(np.arange(15, dtype="f").reshape(3, 5), np.ones((5, 2), np.float32), False, False)
    model = openvino.Model([ops.concat([live, folded], 0)], [x])
    compiled = settings.core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    assert product_types.macs_by_type(compiled, product_types.source_products(model)) == {"fp32": 3 * 4 * 2}

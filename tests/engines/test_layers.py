"""`benchmark=layers` in an engine: a row for each fused node, named after the model's layers."""

import pytest

from runner.analysis.compare.timings import describe_work
from tests.engines.toys import SMALL
from tests.support import make_result

pytestmark = pytest.mark.slow
LAYERS = ("benchmark=layers", "benchmark.iterations=5")


@pytest.mark.parametrize("engine", ["onnxruntime", "openvino"])
@pytest.mark.parametrize("quantize", ["null", "int8"])
def test_fused_nodes_have_the_names_of_their_layers(run, engine, quantize):
    found = run(*SMALL, *LAYERS, f"engine={engine}", f"quantize={quantize}", "batch_size=16")
    rows = found.tables["layers"]
    stem, branch = (row for row in rows if "Conv" in row["type"])
    assert (stem["name"], branch["name"]) == ("stem", "branch") and "norm" in stem["fused"]
    assert "head" in [row["name"] for row in rows] and sum(row["share"] for row in rows) == pytest.approx(1)
    assert found.metrics["layers/forward_rows_ms"] > 0 and "layers/backward_ms" not in found.metrics
    assert sum(row["calls"] for row in found.tables["layers_by_type"]) == len(rows)
    if engine == "onnxruntime":
        assert ("QLinear" in stem["type"]) == (quantize == "int8")


def test_openvinos_running_means_become_the_time_of_each_run():
    from datetime import timedelta
    from unittest import mock

    from runner.runtime.engines.openvino.binding import RequestBinding

    compiled, operation = mock.MagicMock(), mock.MagicMock(get_friendly_name=lambda: "conv")
    compiled.get_runtime_model().get_ops.return_value = [operation]
    binding = RequestBinding(compiled, [], profiled=True, observe=dict)
    for mean in (100, 200, 200):  # Of runs of 100, 300 and 200 microseconds.
        node = mock.Mock(node_name="conv", real_time=timedelta(microseconds=mean))
        node.status.name = "EXECUTED"
        compiled.create_infer_request().profiling_info = [node]
        binding.run()
    assert [1e6 * each.seconds for (each,) in binding.node_times(mock.Mock())] == pytest.approx(
        [100, 300, 200]
    )


def test_the_older_exporters_node_names_give_layer_names(tmp_path):
    from onnx import helper, save

    from runner.runtime.engines.conversion.layer_names import LayerNames

    node = helper.make_node("Relu", ["x"], ["y"], "/layer1/layer1.0/relu/Relu")
    graph = helper.make_graph([node], "g", [], [helper.make_empty_tensor_value_info("y")])
    save(helper.make_model(graph), tmp_path / "old.onnx")
    names = LayerNames(tmp_path / "old.onnx", is_wrapped=False)
    assert (
        names.of_node("y_nchwc", "Relu") == ("layer1.0.relu",) and names.of_node("Reorder", "Reorder") == ()
    )


def test_an_engines_forward_pass_is_not_compared_with_one_that_records_for_autograd():
    config = {"benchmark": {"backward": True}}
    results = make_result(config=config), make_result(config=config, environment={"engine": "openvino"})
    assert [describe_work("layers/forward_ms", each).scope["autograd"] for each in results] == [True, False]

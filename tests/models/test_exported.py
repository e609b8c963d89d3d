"""`model=exported`."""

import pytest
import torch
from torch.export import Dim

from runner import models
from runner.errors import InputError, Unsupported
from runner.inputs.trees import call
from tests.models.own_models import INPUTS, Masks, TwoInputs
from tests.support import measured, run_spec

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:`torch.jit")]

FEW = ("warmup.seconds=0", "warmup.iterations=1", "benchmark.iterations=2")


class Nested(TwoInputs):
    def forward(self, pair, times, *, scale):
        return super().forward(*pair) * times * scale


def exported(folder, module, arguments, keywords=None, shapes=None):
    program = torch.export.export(module.eval(), arguments, keywords, dynamic_shapes=shapes)
    torch.export.save(program, folder / "a model.pt2")
    return "model=exported", f"model.path='{folder}/a model.pt2'"


def open_text_model(folder):
    batch, length = Dim("batch", max=16), Dim("length", max=32)
    example = (torch.rand(3, 4), torch.randint(9, (3, 6)))
    return exported(folder, TwoInputs(), example, shapes=({0: batch}, {0: batch, 1: length}))


def test_nested_and_constant_inputs_give_the_modules_own_output(tmp_path):
    pair, scale, module = (torch.rand(3, 4), torch.randint(9, (3, 6))), torch.rand(3, 1), Nested()
    network = models.build(run_spec(*exported(tmp_path, module, (pair, 2), {"scale": scale})).model)
    found = call(network.module, network.signature.inputs(3, torch.Generator()))
    torch.testing.assert_close(found, module(pair, 2, scale=scale))


def test_open_axes_come_from_the_batch_size_and_the_sequence_length(tmp_path):
    model = open_text_model(tmp_path)
    found = measured(tmp_path, *model, "batch_size=5", "model.sequence_length=20", "benchmark.images=6", *FEW)
    assert found.model["inputs"] == {"extra": [4], "ids": [20]} and found.model["total_parameters"] == 51
    assert found.metrics["test/samples"] == 6 and found.metrics["train/tokens_per_s"] > 0
    with pytest.raises(Unsupported, match="takes at most 16"):
        measured(tmp_path, *model, "batch_size=17", *FEW)
    with pytest.raises(InputError, match="does not take"):
        measured(tmp_path, *model, "model.sequence_length=33", *FEW)


def test_a_fixed_batch_is_used_and_never_cut(tmp_path, fixed_ceilings):
    model = exported(tmp_path, Masks(), (torch.rand(3, 3, 8, 8),))
    found = measured(tmp_path, *model, "benchmark.images=10", *FEW).metrics
    assert (found["train/batch_size"], found["test/images"]) == (3, 9) and found["test/gflop_per_image"] > 0
    rows = measured(tmp_path, *model, "benchmark=layers", *FEW).tables["layers"]
    assert sum("conv" in row["type"].lower() for row in rows) == 2
    with pytest.raises(Unsupported, match="takes only 3"):
        measured(tmp_path, *model, "batch_size=4", *FEW)
    with pytest.raises(InputError, match="no open axis"):
        measured(tmp_path, *model, "model.sequence_length=4", *FEW)


def test_torchscript_takes_an_image_or_described_inputs(tmp_path):
    torch.jit.script(TwoInputs()).save(tmp_path / "two.pt")
    torch.jit.trace(Masks().eval(), torch.rand(1, 3, 8, 8)).save(tmp_path / "masks.pt")
    two = measured(
        tmp_path, "model=exported", f"model.path={tmp_path}/two.pt", INPUTS, "benchmark=train", *FEW
    )
    masks = measured(tmp_path, "model=exported", f"model.path={tmp_path}/masks.pt", "benchmark=latency", *FEW)
    assert two.metrics["train/tokens_per_s"] > 0 and masks.model["input_size"] == [3, 224, 224]


@pytest.mark.parametrize(
    ("content", "message"), [({}, "checkpoint from torch.save"), (None, "not a whole file")]
)
def test_another_kind_of_file_is_named(tmp_path, content, message):
    (file := tmp_path / "model.pt2").touch()
    if content is not None:
        torch.save(content, file)
    with pytest.raises(InputError, match=message):
        models.check(run_spec("model=exported", f"model.path={file}").model)


def scripted(folder, module):
    torch.jit.save(module, folder / "model.pt")
    return "model=exported", f"model.path='{folder}/model.pt'", "benchmark=latency", *FEW


def int8():
    layers = torch.nn.Sequential(torch.nn.Linear(64, 32)).eval()
    return torch.ao.quantization.quantize_dynamic(layers, {torch.nn.Linear})


@pytest.mark.parametrize(
    ("make", "dtype", "weight_type"),
    [
        (lambda: torch.jit.script(int8()), "float32", "int8"),
        (lambda: torch.jit.freeze(torch.jit.script(int8())), "float32", "int8"),
        (
            lambda: torch.jit.freeze(torch.jit.script(torch.nn.Linear(64, 32).bfloat16().eval())),
            "bfloat16",
            "bf16",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:torch.ao.quantization", "ignore:torch.quantize_per_tensor")
def test_packed_and_frozen_weights_are_counted_and_give_the_precision(tmp_path, make, dtype, weight_type):
    inputs = f"model.inputs={{input:{{shape:[64],dtype:{dtype}}}}}"
    found = measured(tmp_path, *scripted(tmp_path, make()), inputs)
    assert found.model["weight_type"] == found.environment["precision"] == weight_type
    assert found.model["total_parameters"] == 65 * 32


@pytest.mark.filterwarnings("ignore:torch.ao.quantization", "ignore:torch.quantize_per_tensor")
def test_a_product_that_cannot_be_counted_leaves_no_flop_count(tmp_path):
    model = scripted(tmp_path, torch.jit.script(int8()))
    found = measured(
        tmp_path, *model[:2], *FEW[:2], "model.input_size=[64]", "benchmark=test", "benchmark.images=8"
    )
    assert "test/gflop_per_s" not in found.metrics and "linear_dynamic" in " ".join(found.notes)


def test_a_torchscript_file_of_vectors_counts_samples_and_is_not_compiled(tmp_path):
    model = (
        *scripted(tmp_path, torch.jit.trace(torch.nn.Linear(8, 3), torch.ones(1, 8))),
        "model.input_size=[8]",
    )
    found = measured(tmp_path, *model)
    assert "latency/samples_per_s" in found.metrics and "keeps the mode" in " ".join(found.notes)
    with pytest.raises(Unsupported, match="TorchScript"):
        measured(tmp_path, *model, "compile=true")


def test_a_weight_that_layers_share_counts_once(tmp_path):
    layers = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.Linear(4, 4))
    layers[1].weight = layers[0].weight
    torch.export.save(torch.export.export(layers, (torch.ones(2, 4),)), tmp_path / "tied.pt2")
    found = measured(tmp_path, "model=exported", f"model.path='{tmp_path}/tied.pt2'", "benchmark=memory")
    assert found.model["parameters"] == 16 + 4 + 4

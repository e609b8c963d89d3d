import pytest
import torch
from torch import nn

from runner import models
from runner.benchmarks.harness.output_checks import error
from runner.errors import Unsupported
from runner.inputs.trees import tensors
from runner.models.folding import fold_batch_norm
from runner.models.layers.normalization import Scale
from tests.support import TINY, codes, measured, run_spec

pytestmark = pytest.mark.slow


def disturbed(module):
    """With statistics that a wrong fold cannot hide behind."""
    torch.manual_seed(0)
    for layer in module.modules():
        if isinstance(layer, nn.modules.batchnorm._BatchNorm | Scale):
            for name, tensor in layer.state_dict().items():
                if name != "num_batches_tracked":
                    tensor.uniform_(*((0.7, 1.3) if name in ("weight", "running_var") else (-0.3, 0.3)))
    return module.eval()


@pytest.mark.parametrize(
    ("model", "folded"),
    [
        ("model=torchvision model.name=resnet18", 20),
        ("model=timm model.name=mobilenetv3_small_050", 34),
        ("model=yolov2 model.input_size=[3,64,64]", 42),
    ],
)
@torch.no_grad()
def test_folding_keeps_the_outputs(model, folded):
    module, images = disturbed(models.build(run_spec(*model.split()).model).module), torch.randn(2, 3, 64, 64)
    before = list(tensors(module(images)))
    assert fold_batch_norm(module, images[:1]) == folded
    assert error(list(tensors(module(images))), before) < 1e-4


class Wired(nn.Module):
    def __init__(self, wiring):
        super().__init__()
        self.conv, self.norm, self.wiring = nn.Conv2d(3, 3, 1, bias=False), nn.BatchNorm2d(3), wiring

    def forward(self, x):
        return self.wiring(self.conv, self.norm, x)


@pytest.mark.parametrize(
    "wiring",
    [
        lambda conv, norm, x: norm(y := conv(x)) + y,
        lambda conv, norm, x: (norm(y := conv(x)), y),
        lambda conv, norm, x: norm(conv(x).relu_()),
        lambda conv, norm, x: conv(norm(conv(x))),
        lambda conv, norm, x: norm(conv(x)) + norm(x),
        lambda conv, norm, x: norm(torch.conv2d(x, conv.weight / conv.weight.norm())),
        lambda conv, norm, x: conv(norm(x)),
    ],
)
def test_what_cannot_be_folded_is_left_alone(wiring):
    assert fold_batch_norm(disturbed(Wired(wiring)), torch.randn(1, 3, 4, 4)) == 0


def test_a_fold_that_changes_the_outputs_is_refused():
    ignores_its_bias = Wired(lambda conv, norm, x: norm(torch.conv2d(x, conv.weight)))
    with pytest.raises(Unsupported, match="changes this network's outputs"):
        fold_batch_norm(disturbed(ignores_its_bias), torch.randn(1, 3, 4, 4))


def test_only_inference_is_folded_and_the_model_keeps_its_identity(tmp_path, fixed_ceilings):
    settings = (*TINY, "+model.args.norm=true", "fold_batch_norm=true")
    both, train = (
        measured(tmp_path, *settings, "benchmark.images=8"),
        measured(tmp_path, *settings, "benchmark=train"),
    )
    assert (both.metrics["model/folded_layers"], both.model) == (1, train.model)
    assert "no_effect" in codes(train) and "no_effect" not in codes(both)
    layers = measured(tmp_path, *settings, "benchmark=layers", "benchmark.backward=false")
    assert "BatchNorm2d" not in {row["type"] for row in layers.tables["layers"]}

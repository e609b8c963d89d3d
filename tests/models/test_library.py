import socket

import pytest
import torch
from PIL import Image

from runner import models
from runner.errors import InputError, Unsupported
from tests.support import measured, run_spec

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("the network was contacted")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)


def build(kind, name, *more):
    return models.build(run_spec(f"model={kind}", f"model.name='{name}'", *more).model)


@pytest.mark.parametrize(
    ("kind", "name", "size", "resize", "interpolation", "mean"),
    [
        ("timm", "resnet18.a1_in1k", 288, 288, "bicubic", 0.485),
        ("timm", "vit_tiny_patch16_224", 224, 248, "bicubic", 0.5),
        ("torchvision", "ResNet18", 224, 256, "bilinear", 0.485),
        ("torchvision", "efficientnet_b2", 288, 288, "bicubic", 0.485),
    ],
)
def test_each_model_brings_its_own_preprocessing(kind, name, size, resize, interpolation, mean):
    network = build(kind, name)
    found = network.preprocess
    assert (found.size, found.resize_to, found.interpolation) == (
        (3, size, size),
        (resize, resize),
        interpolation,
    )
    assert (found.mean[0], network.task.classes, network.trained) == (pytest.approx(255 * mean), 1000, False)


@pytest.mark.parametrize(
    ("kind", "name", "size"),
    [
        ("torchvision", "googlenet", "[3,64,64]"),
        ("torchvision", "lraspp_mobilenet_v3_large", "[3,64,64]"),
        ("timm", "vit_tiny_patch16_224", "[1,64,32]"),
    ],
)
def test_the_loss_reaches_every_parameter(kind, name, size):
    network = build(kind, name, f"model.input_size={size}")
    images = torch.randn(2, *network.preprocess.size)
    network.loss(network.module.train(), images, torch.tensor([0, 1])).backward()
    assert all(parameter.grad is not None for parameter in network.module.parameters())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("torchvision", "resnet5O"), "Did you mean resnet50"),
        (("timm", "resnet81"), "Did you mean .*resnet18"),
        (("timm", "resnet18.nothing"), "It has: .*resnet18.a1_in1k"),
        (("timm", "hf-hub:timm/resnet18.a1_in1k"), "would be downloaded"),
        (("torchvision", "resnet18", "+model.args.weights=DEFAULT"), "would download"),
        (("torchvision", "resnet18", "+model.args.depth=3"), "does not take"),
        (("torchvision", "r3d_18"), "model=custom"),
    ],
)
def test_a_wrong_request_says_what_to_do(arguments, message):
    with pytest.raises(InputError, match=message):
        build(*arguments)


def test_timm_runs_at_the_size_that_its_weights_are_tested_at():
    network = build("timm", "resnet10t.c3_in1k")
    assert network.preprocess.size == (3, 224, 224) and "176x176" in network.notes[0]


@pytest.mark.parametrize(("file", "published"), [("googlenet-1378be20.pth", True), ("mine.pth", False)])
def test_googlenet_s_published_file_gets_torchvision_s_own_preprocessing(tmp_path, file, published):
    from torchvision.models import googlenet

    torch.save(googlenet(init_weights=False).state_dict(), tmp_path / file)
    network = build("torchvision", "googlenet", f"model.weights={tmp_path / file}")
    assert network.module.transform_input == published == (network.parameters == 6_624_904)
    assert any("transform_input" in note for note in network.notes) != published


def test_images_are_refused_if_timm_would_put_a_border_around_them(tmp_path):
    (tmp_path / "a").mkdir()
    Image.new("RGB", (96, 32), "white").save(tmp_path / "a/wide.png")
    model = "model=timm", "model.name=test_resnet", "+model.args.num_classes=1", "benchmark=test"
    bordered = "+model.args.pretrained_cfg_overlay={crop_mode:border}"
    with pytest.raises(Unsupported, match="cannot prepare images as the model's processor does"):
        measured(tmp_path, *model, bordered, "dataset=folder", f"dataset.path='{tmp_path}'")

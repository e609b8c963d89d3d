import pytest
import torch
from torchvision import models

from runner.errors import InputError
from runner.models.detection.names import VOC
from tests.models.builders import images, network, target

pytestmark = pytest.mark.slow

SIDE = 96
FEW_PROPOSALS = {"rpn_post_nms_top_n_test": 8, "box_batch_size_per_image": 8, "box_detections_per_img": 4}
ARGS = {
    "ssdlite320_mobilenet_v3_large": {},
    "retinanet_resnet50_fpn": {"score_thresh": 0.001, "topk_candidates": 5000, "num_classes": 3},
    "fcos_resnet50_fpn": {"score_thresh": 0.001, "topk_candidates": 5000, "num_classes": 3},
    "fasterrcnn_mobilenet_v3_large_320_fpn": {"box_score_thresh": 0.001, **FEW_PROPOSALS},
    "maskrcnn_resnet50_fpn": {"box_score_thresh": 0.001, **FEW_PROPOSALS},
    "keypointrcnn_resnet50_fpn": FEW_PROPOSALS,
}


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr(models.WeightsEnum, "get_state_dict", lambda *_, **__: pytest.fail("a download"))


def detector(name, *overrides):
    return network("model=torchvision_detector", f"model.name={name}", *overrides)


@pytest.mark.parametrize("name", ARGS)
def test_finds_torchvisions_own_boxes_and_trains(name):
    args = [f"+model.args.{key}={value}" for key, value in ARGS[name].items()]
    net = detector(name, f"model.input_size=[3,{SIDE},{SIDE}]", *args)
    batch, seen = images(net, 2), []
    first = next(layer for layer in net.module.modules() if isinstance(layer, torch.nn.Conv2d))
    first.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    with torch.no_grad():
        if name.startswith(("retinanet", "fcos")):
            # torchvision would report its unused class 0; and ties would make the order arbitrary.
            scorer = net.module.head.classification_head.cls_logits
            scorer.bias[::3] = -100
            scorer.weight.mul_(10)
        found = net.detect(net.module.eval()(batch))
        expected = net.module._wrapped[0](batch)
    assert torch.equal(seen[0], batch)
    for index, theirs in enumerate(expected):
        count = len(theirs["scores"])
        assert count > 0
        assert (found.labels[index] >= 0).sum() == count
        torch.testing.assert_close(found.scores[index, :count], theirs["scores"])
        torch.testing.assert_close(found.boxes[index, 0] * SIDE, theirs["boxes"][0], atol=1e-3, rtol=0)
        assert found.labels[index, 0] + 1 == theirs["labels"][0]

    loss = net.loss(net.module.train(), batch, target(net, 2))
    assert loss.isfinite()
    assert loss.requires_grad
    assert not net.capturable
    assert any("network-only" in note for note in net.notes) == ("rcnn" in name)
    if net.task.classes == 90:
        assert set(VOC) <= set(net.task.names)
        assert net.task.names[0] == "person"


def test_backbone_weights_are_not_fetched_unasked():
    with pytest.raises(InputError, match=r"model\.pretrained=true"):
        detector("ssd300_vgg16", "+model.args.weights_backbone=DEFAULT")

"""What `build` makes of a file: its task, loss, post-processing and preprocessing."""

import csv
import math

import pytest
import torch
import torch.nn.functional as F

from runner.errors import InputError
from runner.models.caffe import load
from tests.models.builders import NETS, images, inputs, layer, network, target, write
from tests.support import SHARED, needs_shared

DATA = layer("Data", "", "data label", "transform_param { crop_size: 8 mean_value: [1, 2, 3] scale: 0.5 }")
INPUT = inputs(data=(4, 3, 8, 8))
SQUARE = "convolution_param { num_output: 3 kernel_size: 1 }"


def fc(top, bottom="data"):
    return layer("InnerProduct", bottom, top, "inner_product_param { num_output: 5 }")


def imported(path, *overrides):
    return network("model=caffe", f"model.prototxt={path}", *overrides)


def ssd_heads():
    parts = [layer("PriorBox", "data data", "priors", "prior_box_param { min_size: 4 }")]
    for name, outputs in [("loc", 4), ("conf", 3)]:
        parts.append(layer("Convolution", "data", name, SQUARE.replace("3", str(outputs))))
        parts.append(layer("Permute", name, f"{name}_perm", "permute_param { order: [0, 2, 3, 1] }"))
        parts.append(layer("Flatten", f"{name}_perm", f"{name}_flat"))
    return "".join(parts)


def ssd_deploy(threshold=0.01):
    options = f"num_classes: 3 code_type: CENTER_SIZE keep_top_k: 7 confidence_threshold: {threshold}"
    return (
        INPUT
        + ssd_heads()
        + layer("Reshape", "conf_flat", "rows", "reshape_param { shape { dim: [0, -1, 3] } }")
        + layer("Softmax", "rows", "rows", "softmax_param { axis: 2 }", name="softmax")
        + layer("Flatten", "rows", "scores")
        + layer("DetectionOutput", "loc_flat scores priors", "out", f"detection_output_param {{ {options} }}")
    )


@pytest.mark.slow
def test_trains_on_the_files_weighted_losses(tmp_path):
    losses = layer("SoftmaxWithLoss", "aux label", "l1", "loss_weight: 0.3") + layer(
        "SoftmaxWithLoss", "fc label", "", name="l2"
    )
    net = imported(write(tmp_path, DATA, fc("fc"), fc("aux"), losses, layer("Accuracy", "fc label", "top1")))
    batch, labels = images(net, 3), target(net, 3)
    blobs = net.module.eval()(batch)
    assert set(blobs) == {"fc", "aux"}
    assert torch.equal(net.scores(blobs), blobs["fc"])
    expected = F.cross_entropy(blobs["fc"], labels) + 0.3 * F.cross_entropy(blobs["aux"], labels)
    forward = torch.compile(net.module.train(), backend="eager", fullgraph=True)
    torch.testing.assert_close(net.loss(forward, batch, labels), expected)
    assert net.loss_name == "the file's 0.3 x SoftmaxWithLoss + SoftmaxWithLoss"
    assert (net.preprocess.mean, net.preprocess.std, net.preprocess.bgr) == ((1, 2, 3), (2, 2, 2), True)
    assert net.loss(net.module.to("meta"), batch.to("meta"), labels.to("meta")).shape == ()


def test_a_deploy_classifier_trains_on_its_logits(tmp_path):
    path = write(
        tmp_path,
        INPUT,
        fc("fc"),
        layer("Dropout", "fc", "fc", name="drop"),
        layer("Softmax", "fc", "fc", name="prob"),
    )
    net = imported(path)
    batch, labels = images(net, 3), target(net, 3)
    probabilities = net.module.eval()(batch)["fc"]
    torch.testing.assert_close(net.loss(net.module, batch, labels), F.nll_loss(probabilities.log(), labels))
    assert not torch.equal(net.module.train()(batch)["fc"], probabilities)
    assert (net.task.kind, net.task.classes, net.loss_name) == ("classification", 5, "cross-entropy")
    assert any("is assumed" in note for note in net.notes)
    given = imported(path, "model.mean=[128]", "model.scale=0.25", "model.bgr=false")
    assert (given.preprocess.mean, given.preprocess.std, given.notes) == ((128,) * 3, (4,) * 3, ())


@pytest.mark.parametrize(
    ("parts", "classes", "loss_name"),
    [
        ([INPUT, layer("Convolution", "data", "y", SQUARE), layer("ArgMax", "y", "map")], 2, "surrogate"),
        (
            [
                INPUT,
                inputs(t=(4, 1, 8, 8)),
                layer("Convolution", "data", "y", SQUARE),
                layer("SoftmaxWithLoss", "y t", "l"),
            ],
            3,
            "SoftmaxWithLoss",
        ),
        ([DATA, fc("y"), layer("EuclideanLoss", "y label", "l")], 2, "EuclideanLoss"),
    ],
)
def test_other_networks_train_too(tmp_path, parts, classes, loss_name):
    net = imported(write(tmp_path, *parts))
    net.loss(net.module, images(net, 3), target(net, 3)).backward()
    assert (net.task.kind, net.task.classes, net.scores) == ("other", classes, None)
    assert loss_name in net.loss_name
    assert net.module.y.weight.grad.any()


def test_detection_output_is_post_processing(tmp_path):
    path = write(tmp_path, ssd_deploy())
    net = imported(path)
    batch = images(net, 2)
    blobs = net.module.eval()(batch)
    assert set(blobs) == {"loc_flat", "scores", "priors"}
    found, whole = net.detect(blobs), load(path)
    whole.load_state_dict(net.module.state_dict())
    rows = whole(batch)["out"][0, 0]
    assert rows[:, 0].tolist() == [0] * 7 + [1] * 7
    assert sorted(rows[7:, 1:3].tolist()) == sorted(
        torch.stack([found.labels[1] + 1, found.scores[1]], 1).tolist()
    )
    assert torch.equal(found.candidates, (blobs["scores"].view(2, -1, 3)[..., 1:] > 0.01).sum((1, 2)))
    assert load(write(tmp_path, ssd_deploy(threshold=2)))(batch)["out"].tolist() == [
        [[[0] + [-1] * 6, [1] + [-1] * 6]]
    ]


def test_a_training_file_and_its_deploy_file_have_one_loss(tmp_path):
    deploy = imported(write(tmp_path, ssd_deploy()))
    data = layer(
        "AnnotatedData",
        "",
        "data label",
        "include { phase: TRAIN } transform_param { resize_param { height: 8 width: 8 } }",
    )
    loss = layer(
        "MultiBoxLoss",
        "loc_flat conf_flat priors label",
        "l",
        "multibox_loss_param { num_classes: 3 code_type: CENTER_SIZE }",
    )
    path = write(tmp_path, data, ssd_heads(), loss)
    train, whole = imported(path), load(path)
    for module in (train.module, whole):
        module.load_state_dict(deploy.module.state_dict())
    batch, truth = images(deploy, 2), target(deploy, 2)
    expected = deploy.loss(deploy.module, batch, truth)
    rows = [[0, truth.labels[0, i] + 1, 0, *truth.boxes[0, i], 0] for i in (0, 1)]
    assert expected > 0
    torch.testing.assert_close(train.loss(train.module, batch, truth), expected)
    torch.testing.assert_close(whole(batch, label=torch.tensor([[rows]]))["l"], expected)
    found = [net.detect(net.module.eval()(batch)) for net in (train, deploy)]
    assert torch.equal(found[0].candidates, found[1].candidates)


def test_a_fixed_batch_size_is_explained(tmp_path):
    net = imported(
        write(
            tmp_path,
            INPUT,
            layer("Reshape", "data", "flat", "reshape_param { shape { dim: [4, 192] } }"),
            fc("y", "flat"),
        )
    )
    assert net.module(images(net, 4))["y"].shape == (4, 5)
    with pytest.raises(InputError, match=r"Layer flat cannot reshape .* set batch_size"):
        net.module(images(net, 2))


@needs_shared
def test_a_mean_file_gives_the_means_and_the_stored_size(tmp_path):
    mean_file = SHARED / "caffe" / "lmdb" / "mean.binaryproto"
    data = layer("Data", "", "data", f"transform_param {{ crop_size: 8 mean_file: '{mean_file}' }}")
    preprocess = imported(write(tmp_path, data, fc("y"))).preprocess
    assert preprocess.mean == pytest.approx((101.197, 101.238, 90.349), abs=1e-3)
    assert preprocess.resize_to == (64, 64)


# The tests of the native models run the other five files.
PUBLIC = {
    "alexnet_v1": [],
    "caffenet_train_val": [],
    "caffenet_train_val_v1": [],
    "cifar10_deploy": [],
    "faster_rcnn_test": ["model.stop_at=rpn_bbox_pred"],
    "googlenet_train_val": [],
    "mobilenet_deploy": [],
    "mobilenet_ssd_deploy": [],
    "resnet50_deploy": [],
    "siamese_train_test": ["model.input_size=[2,28,28]"],
    "squeezenet_deploy": [],
    "ssd300_train": [],
}


@needs_shared
@pytest.mark.parametrize("name", PUBLIC)
@pytest.mark.slow
def test_public_networks(name):
    with (NETS / "SOURCES.tsv").open() as file:
        listed = {row["file"]: row["parameters"] for row in csv.DictReader(file, delimiter="\t")}[
            f"{name}.prototxt"
        ]
    net = imported(NETS / f"{name}.prototxt", *PUBLIC[name])
    assert listed in (str(net.parameters), "not computed")
    with torch.no_grad():
        assert 0 < net.loss(net.module, images(net, 1), target(net, 1)) < math.inf


@needs_shared
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("faster_rcnn_test", 'line 461: layer "proposal" of type Python'),
        ("yolov2_416", "line 1087: layer \"region1\" of type RegionLoss.*stop_at='conv22'"),
        ("siamese_train_test", r"model\.input_size"),
    ],
)
def test_public_networks_that_need_more(name, message):
    with pytest.raises(InputError, match=message):
        imported(NETS / f"{name}.prototxt")

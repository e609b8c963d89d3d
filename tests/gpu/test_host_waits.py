"""A step keeps its tensors on the GPU, and does not make the host wait for it."""

import pytest
import torch

from runner import models
from runner.benchmarks.harness.batches import resident_batch
from runner.benchmarks.harness.context import Context
from runner.models.detection.nms import Nms
from runner.runtime.engines.pytorch.steps import Training, inference
from tests.data.support import voc_tree
from tests.gpu.support import in_force, toy
from tests.gpu.synchronisations import in_runner, synchronisations
from tests.models.builders import BUILT_IN, small

pytestmark = pytest.mark.gpu

MOST_IN_POST_PROCESSING = 3


def waits(*overrides, images=1):
    """Where the host waits in a training step, a forward pass and post-processing, once each has run."""
    spec, device = in_force("cudnn.benchmark=false", *overrides)
    network = models.build(spec.model)
    device.place(network.module)
    batch = resident_batch(Context(spec, device, None).feed(network, images, training=True), images)
    infer = inference(network, spec, device)
    output = infer(batch)  # The first pass may put constants, such as prior boxes, on the GPU.
    with synchronisations() as forward:
        infer(batch)
    if network.detect:
        network.detect(output)
    with synchronisations() as post:
        network.detect and network.detect(output)
    training = Training(network, spec, device)
    with synchronisations() as train:
        training.step(batch)
    return train, forward, post


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_network_waits_only_in_post_processing(name):
    train, forward, post = waits(*small(name))
    assert train == forward == []
    assert (name != "caffenet") <= len(post) <= MOST_IN_POST_PROCESSING


@pytest.mark.parametrize("fault", ["read", "mask", "copy"])
def test_a_planted_wait_is_found_at_its_line(fault):
    train, forward, _ = waits(*toy("Planted", fault=fault))
    assert len(forward) == 1 and "toys.py" in forward[0] and forward[0] in train


def test_a_planted_cpu_tensor_is_refused():
    with pytest.raises(RuntimeError, match="Expected all tensors to be on the same device"):
        waits(*toy("Planted", fault="mismatch"))


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("ssdlite320_mobilenet_v3_large", False),
        ("fasterrcnn_mobilenet_v3_large_320_fpn", True),
        ("maskrcnn_resnet50_fpn", False),
    ],
)
def test_we_add_no_wait_to_a_training_step_of_torchvisions_detectors(tmp_path, name, stored):
    few = ("rpn_post_nms_top_n_test=4", "box_batch_size_per_image=8", "box_detections_per_img=2")
    overrides = ["model=torchvision_detector", f"model.name={name}", "model.input_size=[3,64,64]"]
    overrides += [f"+model.args.{each}" for each in few if "rcnn" in name]
    overrides += ["dataset=voc", f"dataset.path={voc_tree(tmp_path)}"] * stored
    train, forward, post = waits(*overrides, images=2)
    assert train and in_runner(train) == in_runner(forward) == []
    assert len(post) <= MOST_IN_POST_PROCESSING


def test_nms_that_the_gpu_cannot_finish_still_waits_only_three_times():
    left = torch.arange(300.0).view(1, -1, 1) * 0.3  # Each box overlaps the next.
    chain = torch.cat([left, 0 * left, left + 1, 0 * left + 1], 2)
    boxes = torch.cat([chain, chain * torch.tensor([9.0, 1, 9, 1]) - torch.tensor([0, 0, 8.0, 0])])
    scores, nms = torch.linspace(0.9, 0.5, 300).view(1, -1, 1).repeat(2, 1, 1), Nms(0.0, 0.5, None, 200)
    arguments = boxes.cuda(), scores.cuda()
    with synchronisations() as places:
        found = nms(*arguments)
    assert len(places) == MOST_IN_POST_PROCESSING
    assert (found.labels >= 0).sum(1).tolist() == [150, 200]
    torch.testing.assert_close([part.cpu() for part in found], list(nms(boxes, scores)), atol=0, rtol=0)

"""Networks, prototxts and weight files for the model tests."""

import torch
from pydantic import TypeAdapter

from runner.inputs import Truth
from runner.models import build
from runner.models.caffe import schema
from runner.models.layers.normalization import BatchNorm
from runner.spec.model import ModelSpec
from tests.support import SHARED, config

NETS = SHARED / "caffe" / "nets"
SMALL_SIDES = {"caffenet": 67, "vgg16_ssd": 268, "vgg16_fssd": 268, "vgg16_refinedet": 64, "yolov2": 64}
"""The built-in networks, each with an input side near the least that it takes."""
BUILT_IN = list(SMALL_SIDES)
DETECTORS = BUILT_IN[1:]


def spec(*overrides):
    return TypeAdapter(ModelSpec).validate_python(config(*overrides)["model"])


def network(*overrides):
    torch.manual_seed(0)
    return build(spec(*overrides))


def small(name):
    return f"model={name}", f"model.input_size=[3,{SMALL_SIDES[name]},{SMALL_SIDES[name]}]"


def small_network(name):
    return network(*small(name))


def images(net, count):
    preprocess = net.preprocess
    pixels = torch.rand(count, *preprocess.size, generator=torch.Generator().manual_seed(0)) * 255
    return (pixels - torch.tensor(preprocess.mean).view(-1, 1, 1)) / torch.tensor(preprocess.std).view(
        -1, 1, 1
    )


def target(net, count, device="cpu"):
    """For a detector: two objects in the first image and none in the others."""
    if net.task.kind != "detection":
        return torch.arange(count, device=device) % net.task.classes
    boxes, labels = torch.zeros(count, 3, 4), torch.full((count, 3), -1)
    boxes[0, :2] = torch.tensor([[0.1, 0.2, 0.6, 0.7], [0.5, 0.4, 0.9, 1.0]])
    labels[0, :2] = torch.tensor([0, net.task.classes - 1])
    return Truth(boxes.to(device), labels.to(device))


def layer(kind, bottoms, tops, fields="", name=None):
    blobs = [f'bottom: "{blob}"' for blob in bottoms.split()] + [f'top: "{blob}"' for blob in tops.split()]
    return f'layer {{ name: "{name or tops.split()[0]}" type: "{kind}" {" ".join(blobs)} {fields} }}\n'


def inputs(**shapes):
    dims = {name: " ".join(f"dim: {dim}" for dim in shape) for name, shape in shapes.items()}
    return "".join(layer("Input", "", name, f"input_param {{ shape {{ {dims[name]} }} }}") for name in shapes)


def write(folder, *parts):
    path = folder / "net.prototxt"
    path.write_text("".join(parts), encoding="utf-8")
    return path


def caffemodel(path, layers, v1=False):
    """Write layers given as name to tensors. `v1` uses the old layout, with four axes to every blob."""
    net = schema.new("Weights")
    for name, tensors in layers.items():
        stored = (net.layers if v1 else net.layer).add(name=name)
        for tensor in tensors:
            blob = stored.blobs.add(data=[tensor.detach().numpy().tobytes()])
            if v1:
                blob.num, blob.channels, blob.height, blob.width = ([1] * 4 + list(tensor.shape))[-4:]
            else:
                blob.shape.dim.extend(tensor.shape)
    path.write_bytes(net.SerializeToString())
    return path


def blobs_of(module):
    layers = {}
    for child in module.children():
        stats = [child.running_mean, child.running_var, torch.ones(1)] if isinstance(child, BatchNorm) else []
        layers[child.layer_name] = [*stats, *child.parameters()]
    return layers

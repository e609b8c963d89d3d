"""CaffeNet, the BVLC reference network."""

from operator import itemgetter

import torch.nn.functional as F
from torch import Tensor, nn

from runner.inputs import Target, Task
from runner.models.layers.normalization import LRN
from runner.models.layers.shaping import Softmax
from runner.models.layers.weighted import InnerProduct, fill_uniform
from runner.models.native import LayerStack, bgr_mean_preprocess
from runner.models.network import BuildOptions, Forward, Network
from runner.spec.model import NativeSpec

# The input's standard deviation is about 74. With this gain each layer scales it down, so the logits start
# small and SGD on one repeated batch stays finite. With Caffe's own fillers it diverges.
_GAIN = 0.22


def caffenet(spec: NativeSpec, options: BuildOptions) -> Network:
    net = LayerStack(spec)
    for index, (outputs, kernel, stride, pad, groups) in enumerate(
        [(96, 11, 4, 0, 1), (256, 5, 1, 2, 2), (384, 3, 1, 1, 1), (384, 3, 1, 1, 2), (256, 3, 1, 1, 2)], 1
    ):
        net.conv(f"conv{index}", outputs, kernel, stride, pad, groups=groups, gain=_GAIN)
        net.relu(f"relu{index}")
        if index in (1, 2, 5):
            net.max_pool(f"pool{index}", 3, 2)
        if index in (1, 2):
            net.add(f"norm{index}", LRN(size=5, alpha=1e-4, beta=0.75))
    for index in (6, 7):
        _inner_product(net, f"fc{index}", 4096)
        net.relu(f"relu{index}")
        net.in_place(f"drop{index}", nn.Dropout(0.5))
    _inner_product(net, "fc8", spec.classes)
    net.add("prob", Softmax())

    _, height, width = spec.input_size
    return Network(
        name=spec.name,
        module=net.finish(["fc8", "prob"]),
        preprocess=bgr_mean_preprocess(
            spec.input_size, (round(height * 256 / 227), round(width * 256 / 227))
        ),
        task=Task("classification", spec.classes),
        loss=_loss,
        loss_name="cross-entropy",
        trained=spec.weights is not None,
        scores=itemgetter("fc8"),
    )


def _inner_product(net: LayerStack, name: str, outputs: int) -> None:
    layer = InnerProduct(net.shape(), outputs)
    fill_uniform(layer, _GAIN)
    net.add(name, layer)


def _loss(forward: Forward, images: Tensor, labels: Target) -> Tensor:
    assert isinstance(labels, Tensor)
    return F.cross_entropy(forward(images)["fc8"].float(), labels)

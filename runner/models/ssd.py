"""SSD300 on VGG-16. FSSD and RefineDet reuse its backbone and heads."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from torch import Tensor, nn

from runner.inputs import Detections, Target, Task, Truth
from runner.models.detection.multibox import MultiBoxDecoder, MultiBoxLoss
from runner.models.detection.names import VOC
from runner.models.detection.nms import SSD_NMS, clipped
from runner.models.detection.priors import PriorBox, cell_sizes
from runner.models.layers.normalization import Normalize
from runner.models.layers.shaping import Concat, Permute, Reshape, Softmax
from runner.models.native import LayerStack, bgr_mean_preprocess
from runner.models.network import BuildOptions, Forward, Loss, Network
from runner.spec.model import NativeSpec

_LOSS = MultiBoxLoss()
_DECODER = MultiBoxDecoder(SSD_NMS)

SSD300_SIZES = tuple(
    cell_sizes([small], [large], ratios)
    for small, large, ratios in [
        (30, 60, [2]),
        (60, 111, [2, 3]),
        (111, 162, [2, 3]),
        (162, 213, [2, 3]),
        (213, 264, [2]),
        (264, 315, [2]),
    ]
)


class FeatureMap(NamedTuple):
    """A feature map from which boxes are predicted, with its priors' sizes and spacing in pixels."""

    blob: str
    sizes: Sequence[tuple[float, float]]
    step: int | None = None


def vgg16_ssd(spec: NativeSpec, options: BuildOptions) -> Network:
    net = LayerStack(spec)
    add_vgg16_backbone(net, pool5=(3, 1, 1), dilation=6)
    for block, outputs, stride, pad in [(6, 512, 2, 1), (7, 256, 2, 1), (8, 256, 1, 0), (9, 256, 1, 0)]:
        add_bottleneck(net, block, outputs, stride, pad)
    net.add("conv4_3_norm", Normalize(512, start=20), ["conv4_3"])
    blobs = ["conv4_3_norm", "fc7", "conv6_2", "conv7_2", "conv8_2", "conv9_2"]
    return finish_ssd(net, list(map(FeatureMap, blobs, SSD300_SIZES, [8, 16, 32, 64, 100, 300])))


def add_vgg16_backbone(net: LayerStack, pool5: tuple[int, int, int], dilation: int) -> None:
    """Add the layers from conv1_1 to fc7. `pool5` is that layer's kernel, stride and pad."""
    for block, (outputs, depth) in enumerate([(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)], 1):
        for index in range(1, depth + 1):
            net.conv(f"conv{block}_{index}", outputs, 3, pad=1)
            net.relu(f"relu{block}_{index}")
        net.max_pool(f"pool{block}", *(pool5 if block == 5 else (2, 2, 0)))
    net.conv("fc6", 1024, 3, pad=dilation, dilation=dilation)
    net.relu("relu6")
    net.conv("fc7", 1024, 1)
    net.relu("relu7")


def add_bottleneck(
    net: LayerStack, block: int, outputs: int, stride: int, pad: int, bottom: str | None = None
) -> None:
    net.conv(f"conv{block}_1", outputs // 2, 1, bottom=bottom)
    net.relu()
    net.conv(f"conv{block}_2", outputs, 3, stride, pad)
    net.relu()


def add_heads(
    net: LayerStack, prefix: str, feature_maps: Sequence[FeatureMap], classes: int, priors: bool = True
) -> None:
    """Add the layers that produce `<prefix>_loc`, `<prefix>_conf` and, with `priors`, `<prefix>_priorbox`.

    `classes` includes the background.
    """
    for blob, sizes, step in feature_maps:
        for kind, values in [("loc", 4), ("conf", classes)]:
            name = net.conv(f"{blob}_mbox_{kind}", len(sizes) * values, 3, pad=1, bottom=blob)
            net.add(f"{name}_perm", Permute((0, 2, 3, 1)))
            net.add(f"{name}_flat", nn.Flatten())
        if priors:
            net.add(f"{blob}_mbox_priorbox", PriorBox(sizes, (step, step) if step else None), [blob, "data"])
    for kind in ("loc", "conf"):
        net.add(
            f"{prefix}_{kind}",
            Concat(),
            [f"{feature_map.blob}_mbox_{kind}_flat" for feature_map in feature_maps],
        )
    if priors:
        net.add(
            f"{prefix}_priorbox",
            Concat(2),
            [f"{feature_map.blob}_mbox_priorbox" for feature_map in feature_maps],
        )


def add_probabilities(net: LayerStack, prefix: str, classes: int) -> None:
    """Add the softmax layers that produce `<prefix>_conf_flatten`."""
    net.add(f"{prefix}_conf_reshape", Reshape((0, -1, classes)), [f"{prefix}_conf"])
    net.add(f"{prefix}_conf_softmax", Softmax(2))
    net.add(f"{prefix}_conf_flatten", nn.Flatten())


def finish_ssd(net: LayerStack, feature_maps: Sequence[FeatureMap]) -> Network:
    add_heads(net, "mbox", feature_maps, net.spec.classes + 1)
    add_probabilities(net, "mbox", net.spec.classes + 1)
    outputs = ["mbox_loc", "mbox_conf", "mbox_conf_flatten", "mbox_priorbox"]
    return finish_detector(net, outputs, _loss, "MultiBox", _detect)


def finish_detector(
    net: LayerStack,
    outputs: Sequence[str],
    loss: Loss,
    loss_name: str,
    detect: Callable[[Mapping[str, Tensor]], Detections],
) -> Network:
    spec = net.spec
    return Network(
        name=spec.name,
        module=net.finish(outputs),
        preprocess=bgr_mean_preprocess(spec.input_size, spec.input_size[1:]),
        task=Task("detection", spec.classes, VOC if spec.classes == len(VOC) else None),
        loss=loss,
        loss_name=loss_name,
        trained=spec.weights is not None,
        detect=detect,
    )


def _loss(forward: Forward, images: Tensor, truth: Target) -> Tensor:
    assert isinstance(truth, Truth)
    blobs = forward(images)
    return _LOSS(blobs["mbox_loc"], blobs["mbox_conf"], blobs["mbox_priorbox"], truth)


def _detect(blobs: Mapping[str, Tensor]) -> Detections:
    return clipped(_DECODER(blobs["mbox_loc"], blobs["mbox_conf_flatten"], blobs["mbox_priorbox"]))

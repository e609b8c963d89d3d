"""RefineDet320 on VGG-16: one stage refines the anchors (ARM), a second detects from them (ODM)."""

from collections.abc import Mapping

from torch import Tensor

from runner.inputs import Detections, Target, Truth
from runner.models.detection.multibox import MultiBoxDecoder, MultiBoxLoss
from runner.models.detection.nms import Nms, clipped
from runner.models.detection.priors import cell_sizes
from runner.models.layers.normalization import Normalize
from runner.models.layers.shaping import Eltwise
from runner.models.layers.weighted import Deconvolution, fill_uniform
from runner.models.native import LayerStack, require_multiple
from runner.models.network import BuildOptions, Forward, Network
from runner.models.ssd import (
    FeatureMap,
    add_bottleneck,
    add_heads,
    add_probabilities,
    add_vgg16_backbone,
    finish_detector,
)
from runner.spec.model import NativeSpec

_LOSS = MultiBoxLoss()
_DECODER = MultiBoxDecoder(Nms(score=0.01, overlap=0.45, per_class=1000, per_image=500))


def vgg16_refinedet(spec: NativeSpec, options: BuildOptions) -> Network:
    require_multiple(spec, 64)
    net = LayerStack(spec)
    add_vgg16_backbone(net, pool5=(2, 2, 0), dilation=3)
    add_bottleneck(net, 6, 512, stride=2, pad=1)
    for name in ("TL6_1", "TL6_2", "P6"):
        net.conv(name, 256, 3, pad=1)
        net.relu()
    _add_transfer_block(net, 5, "fc7")
    _add_transfer_block(net, 4, net.add("conv5_3_norm", Normalize(512, start=8), ["conv5_3"]))
    _add_transfer_block(net, 3, net.add("conv4_3_norm", Normalize(512, start=10), ["conv4_3"]))

    steps = [8, 16, 32, 64]
    sizes = [cell_sizes([4 * step], [], [2]) for step in steps]
    add_heads(
        net, "arm", list(map(FeatureMap, ["conv4_3_norm", "conv5_3_norm", "fc7", "conv6_2"], sizes, steps)), 2
    )
    add_heads(
        net, "odm", list(map(FeatureMap, ["P3", "P4", "P5", "P6"], sizes)), spec.classes + 1, priors=False
    )
    add_probabilities(net, "arm", 2)
    add_probabilities(net, "odm", spec.classes + 1)
    outputs = [f"{stage}_{blob}" for stage in ("arm", "odm") for blob in ("loc", "conf", "conf_flatten")]
    return finish_detector(net, [*outputs, "arm_priorbox"], _loss, "MultiBox (ARM + ODM)", _detect)


def _add_transfer_block(net: LayerStack, level: int, bottom: str) -> None:
    net.conv(f"TL{level}_1", 256, 3, pad=1, bottom=bottom)
    net.relu()
    lateral = net.conv(f"TL{level}_2", 256, 3, pad=1)
    upsampling = Deconvolution(256, 256, 2, 2)
    fill_uniform(upsampling, 1.0)
    above = net.add(f"P{level + 1}-up", upsampling, [f"P{level + 1}"])
    net.add(f"Elt{level}", Eltwise(), [lateral, above])
    net.relu()
    net.conv(f"P{level}", 256, 3, pad=1)
    net.relu()


def _loss(forward: Forward, images: Tensor, truth: Target) -> Tensor:
    assert isinstance(truth, Truth)
    blobs = forward(images)
    priors, arm_loc = blobs["arm_priorbox"], blobs["arm_loc"]
    refinement = _LOSS(arm_loc, blobs["arm_conf"], priors, truth)
    detection = _LOSS(blobs["odm_loc"], blobs["odm_conf"], priors, truth, blobs["arm_conf_flatten"], arm_loc)
    return refinement + detection


def _detect(blobs: Mapping[str, Tensor]) -> Detections:
    names = ("odm_loc", "odm_conf_flatten", "arm_priorbox", "arm_conf_flatten", "arm_loc")
    return clipped(_DECODER(*(blobs[name] for name in names)))

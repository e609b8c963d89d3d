"""The original YOLOv2 for COCO, with the layer names of its Caffe port."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from runner.inputs import Detections, Preprocess, Target, Task, Truth
from runner.models.detection import region
from runner.models.detection.names import COCO
from runner.models.detection.nms import Nms, clipped
from runner.models.layers.normalization import BatchNorm, Scale
from runner.models.layers.shaping import Concat, Reorg
from runner.models.native import LayerStack, require_multiple
from runner.models.network import BuildOptions, Forward, Network
from runner.spec.model import NativeSpec

ANCHORS = (
    (0.738768, 0.874946),
    (2.42204, 2.65704),
    (4.30971, 7.04493),
    (10.246, 4.59428),
    (12.6868, 11.8741),
)
"""Width and height in grid cells."""

_NMS = Nms(score=0.005, overlap=0.45, per_class=None, per_image=100)
_SLOPE = 0.1
# fmt: off
_WIDTHS = (
    32, 64, 128, 64, 128, 256, 128, 256, 512, 256, 512, 256, 512, 1024, 512, 1024, 512, 1024, 1024, 1024,
)
# fmt: on
_POINTWISE = (4, 7, 10, 12, 15, 17)
_POOLED = (1, 2, 5, 8, 13)


def yolov2(spec: NativeSpec, options: BuildOptions) -> Network:
    require_multiple(spec, 32)
    net = LayerStack(spec)
    for index, outputs in enumerate(_WIDTHS, 1):
        _block(net, index, outputs)
        if index in _POOLED:
            net.max_pool(f"pool{index}", 2, 2)
    net.add("concat1", Concat(), ["scale13"])
    net.add("reorg1", Reorg(2))
    net.add("concat2", Concat(), ["reorg1", "scale20"])
    _block(net, 21, 1024)
    net.conv("conv22", len(ANCHORS) * (5 + spec.classes), 1, gain=0.25)

    module = net.finish(["conv22"])
    # A buffer follows the module to its device, so no step has to copy the anchors there.
    module.register_buffer("anchors", torch.tensor(ANCHORS), persistent=False)

    def loss(forward: Forward, images: Tensor, truth: Target) -> Tensor:
        assert isinstance(truth, Truth)
        return region.loss(forward(images)["conv22"], module.get_buffer("anchors"), truth)

    def detect(blobs: Mapping[str, Tensor]) -> Detections:
        return clipped(_NMS(*region.decode(blobs["conv22"], module.get_buffer("anchors"))))

    return Network(
        name=spec.name,
        module=module,
        preprocess=Preprocess(spec.input_size, "warp", spec.input_size[1:], (0.0,) * 3, (255.0,) * 3),
        task=Task("detection", spec.classes, COCO if spec.classes == len(COCO) else None),
        loss=loss,
        loss_name="YOLOv2 region",
        trained=spec.weights is not None,
        detect=detect,
    )


def _block(net: LayerStack, index: int, outputs: int) -> None:
    kernel = 1 if index in _POINTWISE else 3
    # This gain keeps the activations' magnitude steady in eval mode, where untrained batch norm does nothing.
    gain = nn.init.calculate_gain("leaky_relu", _SLOPE)
    net.conv(f"conv{index}", outputs, kernel, pad=kernel // 2, bias=False, gain=gain)
    net.add(f"bn{index}", BatchNorm(outputs, momentum=0.01))
    net.add(f"scale{index}", Scale([outputs], bias=True))
    net.in_place(f"relu{index}", nn.LeakyReLU(_SLOPE))

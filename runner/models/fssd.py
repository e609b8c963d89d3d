"""FSSD300: SSD's heads on a pyramid made from three fused feature maps."""

from runner.models.layers.normalization import BatchNorm
from runner.models.layers.shaping import Concat, Interp
from runner.models.native import LayerStack
from runner.models.network import BuildOptions, Network
from runner.models.ssd import SSD300_SIZES, FeatureMap, add_bottleneck, add_vgg16_backbone, finish_ssd
from runner.spec.model import NativeSpec


def vgg16_fssd(spec: NativeSpec, options: BuildOptions) -> Network:
    net = LayerStack(spec)
    add_vgg16_backbone(net, pool5=(3, 1, 1), dilation=6)
    net.conv("conv4_3_reduce", 256, 1, bottom="conv4_3")
    net.relu()
    add_bottleneck(net, 6, 512, stride=1, pad=1, bottom="fc7")
    add_bottleneck(net, 7, 256, stride=2, pad=1)
    net.conv("fc7_reduce", 256, 1, bottom="fc7")
    net.relu()

    _, _, height, width = net.shape("conv4_3")
    net.add("fc7_us", Interp((height, width)))
    net.add("conv7_2_us", Interp((height, width)), ["conv7_2"])
    net.add("fea_concat", Concat(), ["conv4_3_reduce", "fc7_us", "conv7_2_us"])
    net.in_place("fea_concat_bn", BatchNorm(768))

    pyramid = []
    for level, (outputs, stride, pad) in enumerate(
        [(512, 1, 1), (512, 2, 1), (256, 2, 1), (256, 2, 1), (256, 1, 0), (256, 1, 0)]
    ):
        net.conv(f"fea_concat_bn_ds_{2**level}", outputs, 3, stride, pad)
        pyramid.append(net.relu())
    return finish_ssd(net, list(map(FeatureMap, pyramid, SSD300_SIZES)))

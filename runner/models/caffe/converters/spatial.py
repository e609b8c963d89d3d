"""Converters for layers that have no weights and need (N, C, H, W) blobs."""

from typing import Any

from torch import nn

from runner.models.caffe.converters.options import Shapes, pair, require, require_images
from runner.models.caffe.schema import enum_name
from runner.models.layers.normalization import LRN
from runner.models.layers.pooling import GlobalPooling, MaskedPooling, Pooling, StochasticPooling
from runner.models.layers.routing import ShuffleChannel, Unpool, Upsample
from runner.models.layers.shaping import Interp, Reorg


def pooling(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options, masked = layer.pooling_param, len(layer.top) > 1
    method = enum_name(options, "pool")
    kernel = pair(options, "kernel", options.kernel_size)
    stride, pad = pair(options, "stride", options.stride), pair(options, "pad", options.pad)
    if options.global_pooling:
        require(not any(kernel + pad) and stride == (1, 1), "global pooling takes no kernel, pad or stride")
        if method != "STOCHASTIC" and not masked:
            return GlobalPooling(method == "AVE")
        kernel = (shapes[0][2], shapes[0][3])
    require(min(kernel + stride) > 0, "kernel_size and stride must be positive")
    require(pad[0] < kernel[0] and pad[1] < kernel[1], "pad must be smaller than the kernel")
    round_up = options.ceil_mode and enum_name(options, "round_mode") == "CEIL" and not options.torch_pooling
    if masked:
        require(method == "MAX", "only MAX pooling gives a mask")
        return MaskedPooling(kernel, stride, pad, round_up)
    if method == "STOCHASTIC":
        require(not any(pad), "STOCHASTIC pooling takes no pad")
        return StochasticPooling(True, kernel, stride, pad, round_up)
    return Pooling(method == "AVE", kernel, stride, pad, round_up)


def lrn(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options = layer.lrn_param
    require(options.local_size % 2, "local_size must be odd")
    across = enum_name(options, "norm_region") == "ACROSS_CHANNELS"
    return LRN(options.local_size, options.alpha, options.beta, options.k, across)


def interp(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options = layer.interp_param
    require(max(options.pad_beg, options.pad_end) <= 0, "pad_beg and pad_end can only crop")
    require(min(options.shrink_factor, options.zoom_factor) > 0, "its factors must be positive")
    factors = options.HasField("shrink_factor") + options.HasField("zoom_factor")
    sized = options.HasField("height") and options.HasField("width")
    require(factors or sized or len(shapes) == 2, "it needs height and width, a factor or a second bottom")
    size = (options.height, options.width) if sized and factors != 1 else None
    return Interp(size, options.shrink_factor, options.zoom_factor, (-options.pad_beg, -options.pad_end))


def reorg(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options, (_, channels, height, width) = layer.reorg_param, shapes[0]
    require(options.stride and channels % options.stride**2 == 0, "stride squared must divide the channels")
    require(
        options.reverse or not (height % options.stride or width % options.stride),
        "stride must divide the height and width",
    )
    return Reorg(options.stride, options.reverse)


def upsample(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options, unpooling = layer.upsample_param, len(shapes) == 2
    require(enum_name(options, "mode") == "NEAREST", "mode BILINEAR is not supported; use an Interp layer")
    require(
        not options.stride or options.scale in (0, 1), "stride and scale together are ambiguous; keep one"
    )
    factor = options.stride or options.scale or (2 if unpooling else 0)
    scale = pair(options, "scale", factor)
    require(all(side >= 1 and side % 1 == 0 for side in scale), "it needs a whole scale of 1 or more")
    scale = (int(scale[0]), int(scale[1]))
    size = pair(options, "upsample", 0)
    if not unpooling:
        require(not any(size), "upsample_h and upsample_w need a pooling mask as a second bottom")
        return Upsample(scale)
    require(shapes[0] == shapes[1], "the mask must have the shape of the first bottom")
    return Unpool(scale, (options.pad_out_h, options.pad_out_w), size if all(size) else None)


def shuffle_channel(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    groups = layer.shuffle_channel_param.group
    require(groups and shapes[0][1] % groups == 0, "group must divide the channels")
    return ShuffleChannel(groups)

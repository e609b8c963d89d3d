"""Converters for layers that have no weights and accept blobs of any shape."""

import math
from typing import Any

from torch import nn

from runner.models.caffe.converters.options import Shapes, canonical_axis, fixed_phase, optional, require
from runner.models.caffe.schema import enum_name
from runner.models.layers.elementwise import Dropout, Power, ReflectingReLU
from runner.models.layers.routing import ArgMax, Crop, Slice, Split
from runner.models.layers.shaping import Concat, Eltwise, Permute, Reshape, Softmax


def relu(layer: Any, shapes: Shapes) -> nn.Module:
    slope = layer.relu_param.negative_slope
    if slope < 0:
        return ReflectingReLU(slope)
    return nn.LeakyReLU(slope) if slope else nn.ReLU()


def elu(layer: Any, shapes: Shapes) -> nn.Module:
    require(layer.elu_param.alpha >= 0, "alpha must not be negative")
    return nn.ELU(layer.elu_param.alpha)


def power(layer: Any, shapes: Shapes) -> nn.Module:
    return Power(layer.power_param.power, layer.power_param.scale, layer.power_param.shift)


def dropout(layer: Any, shapes: Shapes) -> nn.Module:
    options, phase = layer.dropout_param, fixed_phase(layer)
    require(0 <= options.dropout_ratio < 1, "dropout_ratio must be from 0 to under 1")
    return Dropout(options.dropout_ratio, phase == "TRAIN" if phase else None, options.scale_train)


def softmax(layer: Any, shapes: Shapes) -> nn.Module:
    return Softmax(canonical_axis(layer.softmax_param.axis, shapes[0]))


def eltwise(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.eltwise_param
    operation = enum_name(options, "operation")
    require(len(options.coeff) in (0, len(shapes)), "it takes one coeff for each bottom")
    require(operation != "PROD" or not options.coeff, "PROD takes no coeff")
    return Eltwise(operation, options.coeff if operation == "SUM" else ())


def concat(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.concat_param
    return Concat(
        canonical_axis(options.concat_dim if options.HasField("concat_dim") else options.axis, shapes[0])
    )


def slice_(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.slice_param
    axis = canonical_axis(options.slice_dim if options.HasField("slice_dim") else options.axis, shapes[0])
    require(len(options.slice_point) in (0, len(layer.top) - 1), "it takes one slice_point fewer than tops")
    return Slice(axis, options.slice_point, len(layer.top))


def split(layer: Any, shapes: Shapes) -> nn.Module:
    return Split(len(layer.top))


def crop(layer: Any, shapes: Shapes) -> nn.Module:
    require(len(shapes[0]) == len(shapes[1]), "its bottoms must have the same number of axes")
    axis, offsets = canonical_axis(layer.crop_param.axis, shapes[0]), list(layer.crop_param.offset)
    axes = len(shapes[0]) - axis
    require(len(offsets) in (0, 1, axes), f"offset must be given once, or once for each of {axes} axes")
    return Crop(axis, offsets if len(offsets) == axes else (offsets or [0]) * axes)


def flatten(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.flatten_param
    return nn.Flatten(canonical_axis(options.axis, shapes[0]), canonical_axis(options.end_axis, shapes[0]))


def reshape(layer: Any, shapes: Shapes) -> nn.Module:
    options, axes = layer.reshape_param, len(shapes[0])
    start = options.axis if options.axis >= 0 else axes + options.axis + 1
    end = axes if options.num_axes == -1 else start + options.num_axes
    require(0 <= start <= end <= axes, "axis and num_axes reach outside the bottom")
    return Reshape(options.shape.dim, start, end)


def permute(layer: Any, shapes: Shapes) -> nn.Module:
    order = list(layer.permute_param.order)
    return Permute(order + [axis for axis in range(len(shapes[0])) if axis not in order])


def argmax(layer: Any, shapes: Shapes) -> nn.Module:
    options, axis = layer.argmax_param, optional(layer.argmax_param, "axis")
    axis = None if axis is None else canonical_axis(axis, shapes[0])
    length = math.prod(shapes[0][1:]) if axis is None else shapes[0][axis]
    require(1 <= options.top_k <= length, f"top_k must be from 1 to {length}")
    return ArgMax(options.top_k, options.out_max_val, axis)

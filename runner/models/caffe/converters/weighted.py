"""Converters for layers that have weights."""

from typing import Any

import torch
from torch import nn

from runner.models.caffe.converters.options import (
    Shapes,
    canonical_axis,
    channels,
    constant,
    fixed_phase,
    optional,
    pair,
    require,
    within_parameter_limit,
)
from runner.models.layers.normalization import BatchNorm, Bias, Normalize, Scale
from runner.models.layers.weighted import AxisConvolution, Convolution, Deconvolution, InnerProduct


def _geometry(options: Any, field: str, stem: str, default: int, axes: int) -> tuple[int, ...]:
    values = list(getattr(options, field))
    if stem and pair(options, stem, None) != (None, None):
        require(axes == 2 and not values, f"{stem}_h and {stem}_w need two spatial axes and no {field}")
        return pair(options, stem, None)
    require(len(values) in (0, 1, axes), f"{field} must be given once, or once for each of {axes} axes")
    return tuple(values if len(values) == axes else (values or [default]) * axes)


def convolution(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.convolution_param
    axis = canonical_axis(options.axis, shapes[0])
    inputs, axes = shapes[0][axis], len(shapes[0]) - axis - 1
    require(1 <= axes <= 3, "it needs one to three spatial axes")
    kernel = _geometry(options, "kernel_size", "kernel", 0, axes)
    stride = _geometry(options, "stride", "stride", 1, axes)
    pad = _geometry(options, "pad", "pad", 0, axes)
    dilation = _geometry(options, "dilation", "", 1, axes)
    groups, outputs = options.group, options.num_output
    if "Depthwise" in layer.type and not options.HasField("group"):
        groups, outputs = inputs, outputs or inputs
    require(
        min(outputs, groups, *kernel, *stride, *dilation) > 0,
        "num_output, group, kernel_size, stride and dilation must be positive",
    )
    within_parameter_limit([inputs // groups, outputs, *kernel])
    transposed = layer.type == "Deconvolution"
    more = {"groups": groups, "bias": options.bias_term}
    if axis == 1 and axes == 2:
        kind: Any = Deconvolution if transposed else Convolution
        module: nn.Module = kind(inputs, outputs, kernel, stride, pad, dilation=dilation, **more)
        if options.weight_filler.type == "bilinear":
            _fill_bilinear(module, constant(options, "bias_filler", 0.0))
        return module
    return AxisConvolution(
        inputs, outputs, kernel, stride, pad, dilation, axis=axis, transposed=transposed, **more
    )


@torch.no_grad()
def _fill_bilinear(module: Any, bias: float) -> None:
    """Apply Caffe's bilinear filler. It is not random, so a weights file may leave the layer out."""
    height, width = module.weight.shape[2:]
    require(height == width, "the bilinear filler needs a square kernel")
    taps = 1 - (torch.arange(width) - (width - 1) / 2).abs() / ((width + 1) // 2)
    module.weight.copy_(taps[:, None] * taps)
    if module.bias is not None:
        module.bias.fill_(bias)
    module.filled = True


def inner_product(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.inner_product_param
    axis = canonical_axis(options.axis, shapes[0])
    require(options.num_output, "num_output must be positive")
    within_parameter_limit([*shapes[0][axis:], options.num_output])
    return InnerProduct(shapes[0], options.num_output, options.bias_term, axis, options.transpose)


def batch_norm(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.batch_norm_param
    require(options.eps > 0, "eps must be positive")
    affine = options.scale_bias or options.HasField("scale_filler") or options.HasField("bias_filler")
    module = BatchNorm(channels(shapes[0]), options.eps, 1 - options.moving_average_fraction, affine)
    stored = optional(options, "use_global_stats")
    if stored is None and fixed_phase(layer):
        stored = fixed_phase(layer) == "TEST"
    if stored is not None:
        module.stored_in_train = module.stored_in_test = stored
    return module


def _operand_axis_and_shape(options: Any, shapes: Shapes) -> tuple[int, tuple[int, ...]]:
    """Return the first axis and the shape of a Scale or Bias layer's operand."""
    if len(shapes) == 2:
        return (canonical_axis(options.axis, shapes[0]) if shapes[1] else 0), tuple(
            within_parameter_limit(shapes[1])
        )
    axis = canonical_axis(options.axis, shapes[0])
    require(-1 <= options.num_axes <= len(shapes[0]) - axis, "num_axes reaches past the bottom's last axis")
    return axis, tuple(
        within_parameter_limit(shapes[0][axis : None if options.num_axes == -1 else axis + options.num_axes])
    )


def scale(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.scale_param
    axis, shape = _operand_axis_and_shape(options, shapes)
    module = Scale(shape, options.bias_term, axis, learnt=len(shapes) == 1)
    if module.weight is not None:
        # Never start the scale at zero, or the following layers would be timed on all-zero inputs.
        nn.init.constant_(module.weight, constant(options, "filler", 1.0) or 1.0)
    if module.bias is not None:
        nn.init.constant_(module.bias, constant(options, "bias_filler", 0.0))
    return module


def bias(layer: Any, shapes: Shapes) -> nn.Module:
    axis, shape = _operand_axis_and_shape(layer.bias_param, shapes)
    module = Bias(shape if len(shapes) == 1 else None, axis)
    if module.bias is not None:
        nn.init.constant_(module.bias, constant(layer.bias_param, "filler", 0.0))
    return module


def prelu(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.prelu_param
    return nn.PReLU(1 if options.channel_shared else channels(shapes[0]), constant(options, "filler", 0.25))


def normalize(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.norm_param
    scales = 1 if options.channel_shared else channels(shapes[0])
    return Normalize(scales, constant(options, "scale_filler", 1.0), options.across_spatial, options.eps)

"""Converters for the loss layers and Accuracy."""

from typing import Any

from torch import nn

from runner.models.caffe.converters.options import Shapes, canonical_axis, optional, require
from runner.models.caffe.schema import enum_name
from runner.models.layers import losses


def normalization(layer: Any, default: str = "VALID") -> str:
    options = layer.loss_param
    if options.HasField("normalization"):
        return enum_name(options, "normalization")
    if options.HasField("normalize"):
        return "VALID" if options.normalize else "BATCH_SIZE"
    return default


def softmax(layer: Any, shapes: Shapes) -> nn.Module:
    axis, ignore = (
        canonical_axis(layer.softmax_param.axis, shapes[0]),
        optional(layer.loss_param, "ignore_label"),
    )
    return losses.SoftmaxWithLoss(axis, ignore, normalization(layer), len(layer.top) > 1)


def sigmoid_cross_entropy(layer: Any, shapes: Shapes) -> nn.Module:
    ignore = optional(layer.loss_param, "ignore_label")
    return losses.SigmoidCrossEntropyLoss(ignore, normalization(layer, "BATCH_SIZE"))


def hinge(layer: Any, shapes: Shapes) -> nn.Module:
    return losses.HingeLoss(enum_name(layer.hinge_loss_param, "norm") == "L2")


def contrastive(layer: Any, shapes: Shapes) -> nn.Module:
    require(shapes[0] == shapes[1], "its first two bottoms differ in shape")
    options = layer.contrastive_loss_param
    return losses.ContrastiveLoss(options.margin, options.legacy_version)


def accuracy(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.accuracy_param
    axis = canonical_axis(options.axis, shapes[0])
    require(1 <= options.top_k <= shapes[0][axis], "top_k must be from 1 to the number of classes")
    return losses.Accuracy(options.top_k, axis, optional(options, "ignore_label"), len(layer.top) > 1)

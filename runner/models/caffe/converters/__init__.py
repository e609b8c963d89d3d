"""Converters that build a module for each supported layer type, from its fields and its bottoms' shapes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from torch import nn

from runner.models.caffe.converters import generic, losses, spatial, ssd, weighted
from runner.models.caffe.converters.options import Shapes
from runner.models.layers.elementwise import AbsVal
from runner.models.layers.losses import EuclideanLoss, MultinomialLogisticLoss

_MANY = 2**16

CONVOLUTIONS = ("Convolution", "Deconvolution", "ConvolutionDepthwise", "DepthwiseConvolution")


class LayerConverter(NamedTuple):
    """The function that builds a layer type's module, and how many bottoms that type accepts."""

    make: Callable[[Any, Shapes], nn.Module]
    min_bottoms: int = 1
    max_bottoms: int = 1


CONVERTERS = {
    **dict.fromkeys(CONVOLUTIONS, LayerConverter(weighted.convolution, 1, _MANY)),
    "InnerProduct": LayerConverter(weighted.inner_product),
    "BatchNorm": LayerConverter(weighted.batch_norm),
    "Scale": LayerConverter(weighted.scale, 1, 2),
    "Bias": LayerConverter(weighted.bias, 1, 2),
    "PReLU": LayerConverter(weighted.prelu),
    "Normalize": LayerConverter(weighted.normalize),
    "Pooling": LayerConverter(spatial.pooling),
    "LRN": LayerConverter(spatial.lrn),
    "Interp": LayerConverter(spatial.interp, 1, 2),
    "Reorg": LayerConverter(spatial.reorg),
    "Upsample": LayerConverter(spatial.upsample, 1, 2),
    "ShuffleChannel": LayerConverter(spatial.shuffle_channel),
    "ReLU": LayerConverter(generic.relu),
    "ELU": LayerConverter(generic.elu),
    "Sigmoid": LayerConverter(lambda *_: nn.Sigmoid()),
    "TanH": LayerConverter(lambda *_: nn.Tanh()),
    "AbsVal": LayerConverter(lambda *_: AbsVal()),
    "Power": LayerConverter(generic.power),
    "Dropout": LayerConverter(generic.dropout),
    "Softmax": LayerConverter(generic.softmax),
    "Eltwise": LayerConverter(generic.eltwise, 2, _MANY),
    "Concat": LayerConverter(generic.concat, 1, _MANY),
    "Slice": LayerConverter(generic.slice_),
    "Split": LayerConverter(generic.split),
    "Silence": LayerConverter(generic.split, 1, _MANY),
    "Crop": LayerConverter(generic.crop, 2, 2),
    "Flatten": LayerConverter(generic.flatten),
    "Reshape": LayerConverter(generic.reshape),
    "Permute": LayerConverter(generic.permute),
    "ArgMax": LayerConverter(generic.argmax),
    "Accuracy": LayerConverter(losses.accuracy, 2, 2),
    "SoftmaxWithLoss": LayerConverter(losses.softmax, 2, 2),
    "SigmoidCrossEntropyLoss": LayerConverter(losses.sigmoid_cross_entropy, 2, 2),
    "EuclideanLoss": LayerConverter(lambda *_: EuclideanLoss(), 2, 2),
    "MultinomialLogisticLoss": LayerConverter(lambda *_: MultinomialLogisticLoss(), 2, 2),
    "HingeLoss": LayerConverter(losses.hinge, 2, 2),
    "ContrastiveLoss": LayerConverter(losses.contrastive, 3, 3),
    "PriorBox": LayerConverter(ssd.prior_box, 2, 2),
    "DetectionOutput": LayerConverter(ssd.detection_output, 3, 5),
    "MultiBoxLoss": LayerConverter(ssd.multibox_loss, 4, 6),
}

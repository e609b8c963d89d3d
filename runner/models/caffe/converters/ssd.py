"""Converters for the detection layers of Caffe's SSD and RefineDet forks."""

import math
from typing import Any

from torch import nn

from runner.models.caffe.converters.losses import normalization
from runner.models.caffe.converters.options import Shapes, pair, require, require_images
from runner.models.caffe.schema import enum_name
from runner.models.detection.layers import DetectionOutput, MultiBoxLossLayer
from runner.models.detection.multibox import BoxCoding, MultiBoxDecoder, MultiBoxLoss
from runner.models.detection.nms import Nms
from runner.models.detection.priors import PriorBox, cell_sizes

MAX_PRIORS = 2**22

_FIXED_LOSS_OPTIONS = {
    "share_location": True,
    "use_prior_for_matching": True,
    "background_label_id": 0,
    "ignore_cross_boundary_bbox": False,
    "bp_inside": False,
}


def prior_box(layer: Any, shapes: Shapes) -> nn.Module:
    require_images(shapes)
    options = layer.prior_box_param
    small, large, ratios = options.min_size, options.max_size, options.aspect_ratio
    require(
        small and all(0 < x < math.inf for x in [*small, *large, *ratios]),
        "it needs a min_size, and positive sizes and ratios",
    )
    require(len(large) in (0, len(small)), "it takes one max_size for each min_size, or none")
    require(len(options.variance) in (0, 1, 4), "it takes one variance or four")
    require(max(len(small), len(ratios)) <= 256, "it is over the limit of 256 sizes or ratios")
    sizes = cell_sizes(small, large, ratios, options.flip)
    require(
        len(sizes) * shapes[0][2] * shapes[0][3] <= MAX_PRIORS,
        f"it is over the limit of {MAX_PRIORS:,} priors",
    )
    step, image = pair(options, "step", options.step), pair(options, "img", options.img_size)
    variances = (list(options.variance or [0.1]) * 4)[:4]
    return PriorBox(
        sizes,
        step if all(step) else None,
        options.offset,
        variances,
        options.clip,
        image if all(image) else None,
    )


def _require_fit(shapes: Shapes, classes: int, boxes_per_prior: int, arm: Shapes) -> None:
    require(len(shapes[2]) >= 3 and shapes[2][1] == 2, "its third bottom must come from PriorBox")
    priors = math.prod(shapes[2][2:]) // 4
    for shape, values in zip([*shapes[:2], *arm], [4 * boxes_per_prior, classes, 2, 4], strict=False):
        require(
            math.prod(shape[1:]) == priors * values,
            f"{list(shape)} is not {values} values for each of {priors} priors",
        )


def detection_output(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.detection_output_param
    classes, limits = options.num_classes, options.nms_param
    _require_fit(shapes, classes, 1 if options.share_location else classes, shapes[3:])
    require(limits.eta == 1, "adaptive NMS (eta other than 1) is not supported")
    require(limits.nms_threshold >= 0, "nms_threshold must not be negative")
    require(limits.top_k and options.keep_top_k, "top_k and keep_top_k must be positive, or -1 for no limit")
    background = options.background_label_id if 0 <= options.background_label_id < classes else None
    objects = classes - (background is not None)
    require(objects, "it has no class but the background")
    per_class = limits.top_k if limits.top_k > 0 else None
    per_image = min(options.keep_top_k, math.prod(shapes[1][1:])) if options.keep_top_k > 0 else None
    nms = Nms(options.confidence_threshold, limits.nms_threshold, per_class, per_image)
    coding = BoxCoding(enum_name(options, "code_type"), not options.variance_encoded_in_target)
    return DetectionOutput(
        MultiBoxDecoder(nms, coding, background, options.objectness_score, options.clip), objects
    )


def multibox_loss(layer: Any, shapes: Shapes) -> nn.Module:
    options = layer.multibox_loss_param
    _require_fit(shapes, options.num_classes, 1, shapes[4:])
    require(options.num_classes > 1, "it has no class but the background")
    for name, value in _FIXED_LOSS_OPTIONS.items():
        require(getattr(options, name) == value, f"only {name}: {str(value).lower()} is supported")
    require(enum_name(options, "conf_loss_type") == "SOFTMAX", "only conf_loss_type: SOFTMAX is supported")
    mining = enum_name(options, "mining_type")
    require(mining != "HARD_EXAMPLE", "mining_type: HARD_EXAMPLE is not supported")
    mined = options.do_neg_mining if options.HasField("do_neg_mining") else mining == "MAX_NEGATIVE"
    loss = MultiBoxLoss(
        coding=BoxCoding(enum_name(options, "code_type"), not options.encode_variance_in_target),
        overlap=options.overlap_threshold,
        per_prediction=enum_name(options, "match_type") == "PER_PREDICTION",
        negatives_per_match=options.neg_pos_ratio if mined else None,
        negative_overlap=options.neg_overlap,
        loc_weight=options.loc_weight,
        smooth=enum_name(options, "loc_loss_type") == "SMOOTH_L1",
        objectness=options.objectness_score,
        normalization=normalization(layer),
    )
    return MultiBoxLossLayer(loss, options.num_classes - 1, options.use_difficult_gt)

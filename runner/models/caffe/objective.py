"""What an imported network predicts, and the loss that it trains on."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from runner.inputs import Detections, Target, Task, Truth
from runner.models.caffe.assembly import PhaseGraph
from runner.models.caffe.subgraph import Subgraph
from runner.models.detection.multibox import MultiBoxDecoder, MultiBoxLoss
from runner.models.detection.names import VOC
from runner.models.detection.nms import SSD_NMS, clipped
from runner.models.graph import Node

Blobs = Mapping[str, Tensor]

_CLASS_LOSSES = ("SoftmaxWithLoss", "HingeLoss", "MultinomialLogisticLoss")


@dataclass(frozen=True)
class OutputInterpretation:
    """An imported network's task, and how to get class scores or detections from its output blobs."""

    task: Task
    scores: Callable[[Blobs], Tensor] | None = None
    detect: Callable[[Blobs], Detections] | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Objective:
    """The loss that an imported network trains on, with its name and the layers that it needs."""

    name: str
    subgraph: Subgraph
    """The layers that a training step runs."""
    loss: Callable[[Blobs, Target], Tensor]


def interpret_outputs(subgraph: Subgraph, train: PhaseGraph, complete: bool) -> OutputInterpretation:
    """Decide whether the network is a detector, a classifier or neither.

    `complete` is false if `model.stop_at` cut the network short. Its last blob is then not assumed to hold
    class scores.
    """
    if found := subgraph.phase_nodes("DetectionOutput") or subgraph.phase_nodes("MultiBoxLoss")[-1:]:
        return _detector(subgraph, found[-1])
    # The labels must be valid for every loss.
    limits = [
        _classes(train, node) for node in train.graph_builder.nodes if node.layer.layer_type in _CLASS_LOSSES
    ]
    scores = _class_scores(subgraph, complete)
    if scores is None or min(limits, default=math.inf) < subgraph.shape(scores)[1]:
        return OutputInterpretation(Task("other", min(limits, default=2)))
    key = subgraph.expose(scores)
    return OutputInterpretation(
        Task("classification", subgraph.shape(scores)[1]), scores=lambda blobs: blobs[key].flatten(1)
    )


def _classes(phase: PhaseGraph, loss: Node) -> int:
    shape = phase.graph_builder.blobs[loss.bottoms[0]].shape
    return shape[loss.layer.axis] if hasattr(loss.layer, "axis") else math.prod(shape[1:])


def _class_scores(subgraph: Subgraph, complete: bool) -> int | None:
    """Return the blob of (N, classes) scores before any softmax, or None if there is no such blob."""
    weights = subgraph.phase.loss_weights
    if scoring_layers := subgraph.phase_nodes(*_CLASS_LOSSES) or subgraph.phase_nodes("Accuracy"):
        blob = max(reversed(scoring_layers), key=lambda node: weights.get(node.tops[0], 0)).bottoms[0]
    elif len(subgraph.results) == 1 and not weights:
        logits = subgraph.before_softmax(subgraph.results[0])
        if logits is None and not complete:
            return None
        blob = subgraph.results[0] if logits is None else logits
    else:
        return None
    shape = subgraph.shape(blob)
    return blob if len(shape) > 1 and 1 < shape[1] == math.prod(shape[1:]) else None


def _detector(subgraph: Subgraph, node: Node) -> OutputInterpretation:
    classes = node.layer.classes
    task = Task("detection", classes, VOC if classes == len(VOC) else None)
    if node.layer.layer_type == "DetectionOutput":
        keys = [subgraph.expose(blob) for blob in node.bottoms]
        return OutputInterpretation(
            task, detect=lambda blobs: clipped(node.layer.decoder(*(blobs[key] for key in keys)))
        )
    loc, conf, *rest = (subgraph.expose(blob) for blob in (*node.bottoms[:3], *node.bottoms[4:]))
    decoder = MultiBoxDecoder(SSD_NMS, node.layer.loss.coding, objectness=node.layer.loss.objectness)

    def detect(blobs: Blobs) -> Detections:
        scores = blobs[conf].float().reshape(len(blobs[conf]), -1, classes + 1).softmax(2)
        return clipped(decoder(blobs[loc], scores, *(blobs[key] for key in rest)))

    return OutputInterpretation(
        task, detect=detect, notes=("The file has no DetectionOutput layer; SSD300's NMS settings are used.",)
    )


def choose_objective(train: PhaseGraph, test: PhaseGraph, task: Task, complete: bool) -> Objective:
    """Use the file's own losses if it has any; else the usual loss for the task; else a surrogate loss."""
    if train.loss_weights:
        return _declared_losses(Subgraph(train, keep_losses=True))
    if task.kind == "detection" and (multibox := _multibox(Subgraph(test))):
        return multibox
    subgraph = Subgraph(train)
    if task.kind == "classification" and (scores := _class_scores(subgraph, complete)) is not None:
        key = subgraph.expose(scores)

        def cross_entropy(blobs: Blobs, labels: Any) -> Tensor:
            return F.cross_entropy(blobs[key].flatten(1).float(), labels)

        return Objective("cross-entropy", subgraph, cross_entropy)
    # An ArgMax passes no gradient, so use its bottom instead.
    keys = [subgraph.expose(subgraph.before(blob, "ArgMax")) for blob in subgraph.results]
    return Objective(
        "surrogate: mean square of the outputs",
        subgraph,
        lambda blobs, _: torch.stack([blobs[key].float().square().mean() for key in keys]).sum(),
    )


def _declared_losses(subgraph: Subgraph) -> Objective:
    terms = [(subgraph.expose(blob), weight) for blob, weight in subgraph.phase.loss_weights.items()]
    names = [
        ("" if weight == 1 else f"{weight:g} x ") + subgraph.producers[blob].layer.layer_type
        for blob, weight in subgraph.phase.loss_weights.items()
    ]
    return Objective(
        f"the file's {' + '.join(names)}",
        subgraph,
        lambda blobs, _: torch.stack([blobs[key].float().sum() * weight for key, weight in terms]).sum(),
    )


def _multibox(subgraph: Subgraph) -> Objective | None:
    """Build SSD's or RefineDet's loss for a deploy file, or return None if its DetectionOutput is unusual."""
    outputs = subgraph.phase_nodes("DetectionOutput")
    if not outputs or len(outputs[-1].bottoms) == 4:
        return None
    layer, bottoms, _ = outputs[-1]
    logits = [subgraph.before_softmax(blob) for blob in bottoms[1::2]]
    shared_boxes = subgraph.shape(bottoms[0])[1:] == (math.prod(subgraph.shape(bottoms[2])[2:]),)
    if None in logits or layer.decoder.background != 0 or not shared_boxes:
        return None
    loc, _, priors, *arm = (subgraph.expose(blob) for blob in bottoms)
    conf, *arm_logits = (subgraph.expose(blob) for blob in logits if blob is not None)
    criterion = MultiBoxLoss(layer.decoder.coding, objectness=layer.decoder.objectness)

    def loss(blobs: Blobs, truth: Target) -> Tensor:
        assert isinstance(truth, Truth)
        total = criterion(blobs[loc], blobs[conf], blobs[priors], truth, *(blobs[key] for key in arm))
        return total + criterion(blobs[arm[1]], blobs[arm_logits[0]], blobs[priors], truth) if arm else total

    return Objective("MultiBox (ARM + ODM)" if arm else "MultiBox", subgraph, loss)

"""SSD's loss and decoding, with RefineDet's second stage. Blobs are in Caffe's shapes."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from runner.inputs import Detections, Truth
from runner.models.detection import boxes
from runner.models.detection.nms import Nms
from runner.models.detection.priors import split


@dataclass(frozen=True)
class BoxCoding:
    """How a network's predicted offsets describe boxes relative to their priors."""

    kind: str = "CENTER_SIZE"
    variances: bool = True
    """Whether to multiply the offsets by the priors' variances. False if they already include them."""

    def anchors(self, priors: Tensor, arm_loc: Tensor | None) -> tuple[Tensor, Tensor | float]:
        """Return the boxes that the offsets are relative to, (1 or B, P, 4), and the offsets' scale."""
        corners, variances = split(priors)
        scale = variances if self.variances else 1.0
        if arm_loc is None:
            return corners.unsqueeze(0), scale
        return boxes.decode(_by_prior(arm_loc.detach(), len(corners)) * scale, corners, self.kind), scale


def _by_prior(blob: Tensor, priors: int) -> Tensor:
    return blob.float().reshape(len(blob), priors, -1)


def pad_if_empty(truth: Truth) -> Truth:
    """Add one padding object if the batch has none, because reductions over an empty axis fail."""
    if truth.labels.shape[1]:
        return truth
    return Truth(F.pad(truth.boxes, (0, 0, 0, 1)), F.pad(truth.labels, (0, 1), value=-1))


@dataclass(frozen=True)
class MultiBoxLoss:
    """SSD's training loss. Class 0 is the background.

    It has static shapes and never synchronises with the host, so a CUDA graph can capture it.
    """

    coding: BoxCoding = BoxCoding()
    overlap: float = 0.5
    per_prediction: bool = True
    """Whether every prior that reaches `overlap` is matched. If False, only each object's best prior is."""
    negatives_per_match: float | None = 3.0
    """The ratio for hard negative mining. None trains on every negative."""
    negative_overlap: float = 0.5
    loc_weight: float = 1.0
    smooth: bool = True
    """Whether the offsets' loss is smooth L1, rather than L2."""
    objectness: float = 0.01
    normalization: str = "VALID"

    def __call__(
        self,
        loc: Tensor,
        conf: Tensor,
        priors: Tensor,
        truth: Truth,
        arm_conf: Tensor | None = None,
        arm_loc: Tensor | None = None,
    ) -> Tensor:
        """Return the loss. `conf` holds logits, and `arm_conf` holds probabilities.

        If there are only two classes, every object counts as class 1.
        """
        truth = pad_if_empty(truth)
        anchors, scale = self.coding.anchors(priors, arm_loc)
        count = anchors.shape[1]
        logits = _by_prior(conf, count)
        matched, objects, overlaps = self._match(truth, anchors)

        labels = (truth.labels.gather(1, objects) + 1) * matched if logits.shape[2] > 2 else matched.long()
        entropy = F.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none").view_as(labels)
        negative = ~matched
        if arm_conf is not None:
            negative = negative & (_by_prior(arm_conf, count)[..., 1] >= self.objectness)
        if self.negatives_per_match is not None:
            quota = (matched.sum(1, keepdim=True) * self.negatives_per_match).long()
            negative = _hardest_negatives(
                entropy.detach(), negative & (overlaps < self.negative_overlap), quota
            )

        wanted = boxes.encode(boxes.pick(truth.boxes, objects), anchors, self.coding.kind) / scale
        error = torch.where(matched.unsqueeze(2), _by_prior(loc, count) - wanted, 0)
        if self.smooth:
            distance = F.smooth_l1_loss(error, torch.zeros_like(error), reduction="sum")
        else:
            distance = error.square().sum() / 2
        total = self.loc_weight * distance + torch.where(matched | negative, entropy, 0).sum()
        if self.normalization == "VALID":
            return total / matched.sum().clamp(min=1)
        return total / {"FULL": matched.numel(), "BATCH_SIZE": len(matched), "NONE": 1}[self.normalization]

    def _match(self, truth: Truth, anchors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return, for each anchor, whether it is matched, its object's index, and its highest IoU."""
        overlaps = torch.where(truth.labels.unsqueeze(2) >= 0, boxes.iou(truth.boxes, anchors), 0)
        positions = torch.arange(overlaps.shape[2], device=overlaps.device)
        best_anchor = (positions == overlaps.argmax(2, keepdim=True)) & (overlaps > 1e-6)
        # Adding 2 gives each object priority for its best anchor, since an IoU is at most 1.
        priority, objects = (overlaps + 2 * best_anchor).max(1)
        return priority >= (max(self.overlap, 1e-6) if self.per_prediction else 2), objects, overlaps.amax(1)


def _hardest_negatives(losses: Tensor, eligible: Tensor, quota: Tensor) -> Tensor:
    order = torch.where(eligible, losses, -1).argsort(dim=1, descending=True)
    within = torch.arange(losses.shape[1], device=losses.device) < quota
    return eligible & torch.zeros_like(eligible).scatter(1, order, within)


@dataclass(frozen=True)
class MultiBoxDecoder:
    """Turns SSD's or RefineDet's outputs into detections, by box decoding and NMS."""

    nms: Nms
    coding: BoxCoding = BoxCoding()
    background: int | None = 0
    objectness: float = 0.01
    clip: bool = False
    """Whether boxes are clipped to the image before NMS."""

    def __call__(
        self,
        loc: Tensor,
        conf: Tensor,
        priors: Tensor,
        arm_conf: Tensor | None = None,
        arm_loc: Tensor | None = None,
    ) -> Detections:
        """Return the detections, with labels that skip the background class.

        Both `conf` and `arm_conf` hold probabilities.
        """
        anchors, scale = self.coding.anchors(priors, arm_loc)
        count = anchors.shape[1]
        scores = self._foreground(_by_prior(conf, count))
        if arm_conf is not None:
            scores = scores * (_by_prior(arm_conf, count)[..., 1:] >= self.objectness)
        offsets = _by_prior(loc, count).unflatten(2, (-1, 4)).movedim(2, 0)
        decoded = boxes.decode(offsets * scale, anchors, self.coding.kind).movedim(0, 2)
        decoded = decoded[:, :, 0] if decoded.shape[2] == 1 else self._foreground(decoded)
        return self.nms(decoded.clamp(0, 1) if self.clip else decoded, scores)

    def _foreground(self, by_class: Tensor) -> Tensor:
        if self.background is None:
            return by_class
        if self.background == 0:
            return by_class[:, :, 1:]
        return torch.cat([by_class[:, :, : self.background], by_class[:, :, self.background + 1 :]], dim=2)

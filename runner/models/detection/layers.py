"""DetectionOutput and MultiBoxLoss as layers whose inputs and outputs use Caffe's blob formats."""

import torch
from torch import Tensor, nn

from runner.inputs import Truth
from runner.models.detection.multibox import MultiBoxDecoder, MultiBoxLoss


class DetectionOutput(nn.Module):
    """Caffe's DetectionOutput layer: box decoding followed by NMS.

    The output is (1, 1, N, 7), with rows of image, class, score, x1, y1, x2, y2. If nothing is detected, each
    image gets one row that holds its index and then -1s.
    """

    def __init__(self, decoder: MultiBoxDecoder, classes: int) -> None:
        super().__init__()
        self.decoder, self.classes = decoder, classes

    @torch.compiler.disable
    def forward(self, *blobs: Tensor) -> Tensor:
        if blobs[0].is_meta:
            return blobs[0].new_empty(1, 1, 1, 7)
        boxes, scores, labels, _ = self.decoder(*(blob.detach() for blob in blobs))
        present = labels >= 0
        images = torch.arange(len(labels), device=labels.device).unsqueeze(1).expand_as(labels)
        if self.decoder.background is not None:
            labels = labels + (labels >= self.decoder.background)
        rows = torch.cat([torch.stack([images, labels, scores], 2), boxes], 2)[present]
        if not len(rows):
            return torch.cat([images[:, :1], boxes.new_full((len(images), 6), -1)], 1)[None, None]
        order = (images * (self.classes + 1) + labels)[present].argsort(stable=True)
        return rows[order][None, None]


class MultiBoxLossLayer(nn.Module):
    """Caffe's MultiBoxLoss layer.

    Its label is a `Truth`, or an AnnotatedData blob with rows of image, class, instance, box and difficult
    flag.
    """

    def __init__(self, loss: MultiBoxLoss, classes: int, use_difficult: bool) -> None:
        super().__init__()
        self.loss, self.classes, self.use_difficult = loss, classes, use_difficult

    def forward(
        self, loc: Tensor, conf: Tensor, priors: Tensor, label: Tensor | Truth, *arm: Tensor
    ) -> Tensor:
        if loc.is_meta:
            return loc.new_empty(())
        truth = label if isinstance(label, Truth) else self._truth(label.reshape(-1, 8), len(loc))
        return self.loss(loc, conf, priors, truth, *arm)

    def _truth(self, rows: Tensor, images: int) -> Truth:
        own = rows[:, 0] == torch.arange(images, device=rows.device).unsqueeze(1)
        if not self.use_difficult:
            own = own & (rows[:, 7] == 0)
        return Truth(rows[:, 3:7].float().expand(images, -1, -1), torch.where(own, rows[:, 1].long() - 1, -1))

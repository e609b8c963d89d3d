"""torchvision's detectors, with the network separated from its post-processing."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torchvision import models
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.ssd import SSD

from runner.errors import InputError
from runner.inputs import Preprocess, Target, Task, Truth
from runner.models.detection import torchvision_decoding as decoding
from runner.models.detection.names import as_in_voc
from runner.models.library import create
from runner.models.network import Forward, Network
from runner.spec.model import LibrarySpec

_KEYPOINT_VISIBLE = 2.0
_CALIBRATION_SIDE = 320


def build(spec: LibrarySpec) -> Network:
    name = spec.name.lower()
    args: dict[str, Any] = {"weights": "DEFAULT" if spec.pretrained else None, "weights_backbone": None}
    args |= spec.args
    if (args["weights"] or args["weights_backbone"]) and not spec.pretrained:
        raise InputError("These model.args would download weights. Ask for that with model.pretrained=true.")
    model: Any = create(spec, lambda: models.get_model(name, **args))
    preprocess = _preprocess(model, spec)
    module = _Detector(model)
    trained = spec.pretrained or spec.weights is not None
    if not trained:
        _calibrate_batch_norm(module, preprocess)

    categories = models.get_model_weights(name).verify(args["weights"] or "DEFAULT").meta["categories"]
    classes = (args.get("num_classes") or len(categories)) - 1
    names = as_in_voc(tuple(categories[1:])) if classes == len(categories) - 1 else None
    return Network(
        name=name,
        module=module,
        preprocess=preprocess,
        task=Task("detection", classes, names),
        loss=partial(_loss, model),
        loss_name="torchvision's detection losses, summed",
        trained=trained,
        detect=decoding.decoder(model, preprocess.size[1], preprocess.size[2]),
        capturable=False,
        notes=_notes(model, preprocess),
    )


class _AsGiven(nn.Module):
    """Replaces torchvision's transform, which would normalise again and resize to a size of its own."""

    def forward(self, images: Tensor, targets: Any = None) -> tuple[ImageList, Any]:
        return ImageList(images, [(images.shape[2], images.shape[3])] * len(images)), targets

    def postprocess(self, detections: Any, *_: Any) -> Any:
        return detections


class _Detector(nn.Module):
    """Wraps a detector to return its losses when given targets, and its raw predictions otherwise.

    The detector's child modules keep their names.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        model.transform = _AsGiven()
        for name, child in model.named_children():
            self.add_module(name, child)
        self._wrapped = [model]  # In a list, or its layers would be registered twice.

    def train(self, mode: bool = True) -> "_Detector":
        self._wrapped[0].train(mode)
        return super().train(mode)

    def forward(self, images: Tensor, targets: Any = None) -> Any:
        model = self._wrapped[0]
        if targets is not None or decoding.has_instance_heads(model):
            return model(images, targets)
        features = model.backbone(images)
        if hasattr(model, "head"):
            levels = list(features.values())
            return model.head(levels), tuple((level.shape[2], level.shape[3]) for level in levels)
        batch, _ = model.transform(images)
        proposals, _ = model.rpn(batch, features)
        heads = model.roi_heads
        pooled = heads.box_roi_pool(features, proposals, batch.image_sizes)
        return *heads.box_predictor(heads.box_head(pooled)), proposals


def _preprocess(model: Any, spec: LibrarySpec) -> Preprocess:
    transform = model.transform
    width, height = transform.fixed_size or (transform.min_size[-1],) * 2
    size = spec.input_size or (3, height, width)
    if size[0] != 3:
        raise InputError(f"{spec.name} takes colour images; set model.input_size=[3,H,W]")
    if spec.input_size and isinstance(model, SSD):
        try:
            with torch.no_grad():
                model.backbone.eval()(torch.zeros(1, *size))
        except RuntimeError as error:
            raise InputError(
                f"model.input_size={list(size)} is too small for {spec.name}, whose own is {height}x{width}."
            ) from error
    mean, std = (
        tuple(255 * value for value in values) for values in (transform.image_mean, transform.image_std)
    )
    return Preprocess(size, "warp", size[1:], mean, std)


@torch.no_grad()
def _calibrate_batch_norm(module: _Detector, preprocess: Preprocess) -> None:
    """Set the running statistics of an untrained model's batch norm layers from a random batch.

    With their default statistics they do nothing in eval mode, so activations would explode or become
    denormal.
    """
    momenta = {layer: layer.momentum for layer in module.modules() if isinstance(layer, nn.BatchNorm2d)}
    if momenta:
        module.eval()
        for layer in momenta:
            layer.train().momentum = 1.0
        pixels = torch.rand(2, 3, *(min(side, _CALIBRATION_SIDE) for side in preprocess.size[1:])) * 255
        mean, std = (torch.tensor(values).view(3, 1, 1) for values in (preprocess.mean, preprocess.std))
        images = (pixels - mean) / std
        # For an R-CNN, run only the backbone: its heads are costly, and too shallow to need calibrating.
        (module if hasattr(module, "head") else module.get_submodule("backbone"))(images)
        for layer, momentum in momenta.items():
            layer.momentum = momentum
    module.train()


def _loss(model: Any, forward: Forward, images: Tensor, truth: Target) -> Tensor:
    assert isinstance(truth, Truth)
    height, width = images.shape[2:]
    x1, y1, x2, y2 = truth.boxes.unbind(2)
    pixels = torch.stack([x1 * width, y1 * height, x2 * width, y2 * height], dim=2)
    targets = [
        _target(model, boxes[kept], labels[kept], height, width)
        for boxes, labels, kept in zip(
            pixels, truth.labels + 1, _object_selectors(truth, pixels), strict=True
        )
    ]
    return torch.stack([loss.float() for loss in forward(images, targets).values()]).sum()


def _object_selectors(truth: Truth, pixels: Tensor) -> Sequence[slice] | Tensor:
    """Return, for each image, a slice or mask that selects its objects and skips the padding.

    Runner's feeds supply object counts, which allow slices. Indexing with a mask makes the host wait for the
    GPU.
    """
    if truth.counts is not None:
        return [slice(count) for count in truth.counts]
    return (truth.labels >= 0) & (pixels[..., 2:] > pixels[..., :2]).all(2)


def _target(model: Any, boxes: Tensor, labels: Tensor, height: int, width: int) -> dict[str, Tensor]:
    target = {"boxes": boxes, "labels": labels}
    if decoding.has_instance_heads(model):
        x1, y1, x2, y2 = boxes.t()[:, :, None, None]
        if model.roi_heads.has_mask():
            xs, ys = (
                torch.arange(width, device=boxes.device),
                torch.arange(height, device=boxes.device)[:, None],
            )
            target["masks"] = (((xs >= x1) & (xs < x2)) & ((ys >= y1) & (ys < y2))).to(torch.uint8)
        else:
            centre = torch.cat([(x1 + x2) / 2, (y1 + y2) / 2, torch.full_like(x1, _KEYPOINT_VISIBLE)], 2)
            target["keypoints"] = centre.repeat(1, model.roi_heads.keypoint_predictor.out_channels, 1)
    return target


def _notes(model: Any, preprocess: Preprocess) -> tuple[str, ...]:
    notes = []
    if not isinstance(model, SSD):
        notes.append(
            f"Images are stretched to {preprocess.size[1]}x{preprocess.size[2]}; torchvision's own "
            "evaluation keeps their aspect, so its speed and accuracy differ."
        )
    if decoding.has_instance_heads(model):
        notes.append(
            "The mask or keypoint head runs on the final boxes, so the network-only figure includes all "
            "decoding and NMS, and depends on the weights. No figure includes pasting masks into the image. "
            "Training uses the boxes as masks, and their centres as keypoints."
        )
    elif hasattr(model, "rpn"):
        notes.append(
            "The network-only figure includes the decoding and NMS of region proposals, which the second "
            "stage needs, and so depends on the weights. It excludes decoding and NMS of the final boxes."
        )
    if frozen := sum(p.numel() for p in model.parameters() if not p.requires_grad):
        notes.append(f"torchvision freezes {frozen:,} parameters; they are neither trained nor counted.")
    return tuple(notes)

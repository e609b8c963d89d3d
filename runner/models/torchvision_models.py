"""`model=torchvision`."""

import hashlib
import re
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from torch.nn import functional
from torchvision import models

from runner.errors import InputError, suggest
from runner.inputs import Target, Task
from runner.models import torchvision_detection
from runner.models.classifier import cross_entropy, logits
from runner.models.library import create, preprocessing
from runner.models.network import BuildOptions, Forward, Network
from runner.models.weights import read_state
from runner.spec.model import LibrarySpec

AUXILIARY_WEIGHT = {"googlenet": 0.3, "inception_v3": 0.4}
"""The weight of the auxiliary classifiers' losses in the original training recipes."""


def check(spec: LibrarySpec) -> None:
    name = spec.name.lower()
    families = (models, models.detection, models.segmentation)
    known = [each for family in families for each in models.list_models(family)]
    if name in known:
        return
    if name in models.list_models():
        raise InputError(f"{name} is a video, optical-flow or quantized model. Wrap it and use model=custom.")
    raise InputError(f"torchvision has no model {spec.name}.{suggest(name, known)}")


def build(spec: LibrarySpec, options: BuildOptions) -> Network:
    check(spec)
    name = spec.name.lower()
    if name in models.list_models(models.detection):
        return torchvision_detection.build(spec)
    segmenter = name in models.list_models(models.segmentation)

    args: dict[str, Any] = {"weights": "DEFAULT" if spec.pretrained else None}
    if segmenter:
        args["weights_backbone"] = None
    if name in AUXILIARY_WEIGHT and not spec.pretrained:
        args["init_weights"] = True
    published = _published_weights(name, spec.weights) if spec.weights else None
    if spec.weights:
        args |= _arguments_for_file(name, spec.weights, published, segmenter)
    if name.startswith("vit_") and spec.input_size:
        args["image_size"] = spec.input_size[1]
    args |= spec.args
    if args["weights"] and not spec.pretrained:
        raise InputError("model.args.weights would download. Ask for that with model.pretrained=true.")
    module = create(spec, lambda: models.get_model(name, **args))
    weights = published or models.get_model_weights(name).verify(args["weights"] or "DEFAULT")
    if published and name == "googlenet" and "aux_logits" not in spec.args:  # As torchvision does.
        googlenet: Any = module
        googlenet.aux_logits, googlenet.aux1, googlenet.aux2 = False, None, None

    transform = weights.transforms()
    resize = transform.resize_size[0]
    crop = resize if segmenter else transform.crop_size[0]
    preprocess = preprocessing(
        spec.input_size or (3, crop, crop),
        crop / resize,
        transform.mean,
        transform.std,
        transform.interpolation.value,
    )
    classes = args.get("num_classes", len(weights.meta["categories"]))
    trained = spec.pretrained or spec.weights is not None
    if segmenter:
        task, loss_name = Task("other", classes), "cross-entropy at every pixel, one label an image"
        return Network(name, module, preprocess, task, _pixel_loss, loss_name, trained)
    loss = _AuxiliaryLoss(AUXILIARY_WEIGHT[name]) if name in AUXILIARY_WEIGHT else cross_entropy
    task, notes = Task("classification", classes), tuple[str, ...]()
    if spec.weights and not published and name in AUXILIARY_WEIGHT and "transform_input" not in spec.args:
        notes = (
            "The input is normalised for weights trained from scratch. If these come from torchvision's, "
            "pass +model.args.transform_input=true, or the accuracy will be too low.",
        )
    return Network(name, module, preprocess, task, loss, "cross-entropy", trained, scores=logits, notes=notes)


def _published_weights(name: str, file: Path) -> Any:
    """Return torchvision's record of these weights, if the file has the name or the hash of its download."""
    by_file = {each.url.rpartition("/")[2]: each for each in models.get_model_weights(name)}
    if file.name in by_file or (len(by_file) == 1 and name not in AUXILIARY_WEIGHT):
        return by_file.get(file.name)
    with file.open("rb") as opened:
        start = hashlib.file_digest(opened, "sha256").hexdigest()[:8]
    return next((each for download, each in by_file.items() if f"-{start}" in download), None)


def _arguments_for_file(name: str, file: Path, published: Any, segmenter: bool) -> dict[str, Any]:
    """Return the arguments that torchvision itself would choose for such weights."""
    if name in AUXILIARY_WEIGHT or segmenter:
        has_auxiliary = any(re.search(r"(^|\.)aux", key, re.IGNORECASE) for key in read_state(file))
        if segmenter:
            return {"aux_loss": True} if has_auxiliary else {}
        return {"aux_logits": has_auxiliary, "transform_input": bool(published)}
    return {"image_size": published.meta["min_size"][0]} if published and name.startswith("vit_") else {}


class _AuxiliaryLoss:
    def __init__(self, weight: float) -> None:
        self._weight = weight

    def __call__(self, forward: Forward, images: Tensor, target: Target) -> Tensor:
        output, criterion = forward(images), nn.CrossEntropyLoss()
        main, *others = output if isinstance(output, tuple) else (output,)
        auxiliary = sum(criterion(scores, target) for scores in others if scores is not None)
        return criterion(main, target) + self._weight * auxiliary


def _pixel_loss(forward: Forward, images: Tensor, target: Target) -> Tensor:
    assert isinstance(target, Tensor)
    maps = forward(images)
    labels = target.view(-1, 1, 1).expand(-1, *maps["out"].shape[2:])
    loss = functional.cross_entropy(maps["out"], labels)
    return loss + 0.5 * functional.cross_entropy(maps["aux"], labels) if "aux" in maps else loss

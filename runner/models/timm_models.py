"""`model=timm`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import timm
import timm.data
import timm.models
from PIL import Image
from torch import Tensor

from runner.errors import InputError, suggest
from runner.inputs import Task
from runner.inputs.signature import Signature
from runner.models.classifier import cross_entropy, logits
from runner.models.library import create, preprocessing
from runner.models.network import BuildOptions, Network
from runner.spec.model import LibrarySpec


def build(spec: LibrarySpec, options: BuildOptions) -> Network:
    args = _sized_args(spec) | spec.args
    module = create(spec, lambda: timm.create_model(spec.name, pretrained=spec.pretrained, **args))
    # As in timm's own validate and benchmark scripts, the size is the one that its weights are tested at.
    trained_at = timm.data.resolve_model_data_config(module)
    data = timm.data.resolve_model_data_config(module, use_test_size=True)
    sides, train_sides, notes = data["input_size"][1:], trained_at["input_size"][1:], []
    if spec.input_size and tuple(spec.input_size[1:]) != tuple(sides):
        data = trained_at
    elif not spec.input_size and sides != train_sides:
        notes.append(
            f"The input is {sides[0]}x{sides[1]}, timm's test size for these weights. They were trained at "
            f"{train_sides[0]}x{train_sides[1]}; set model.input_size to use that."
        )
    preprocess = preprocessing(
        spec.input_size or (args.get("in_chans", data["input_size"][0]), *data["input_size"][1:]),
        data["crop_pct"],
        data["mean"],
        data["std"],
        data["interpolation"],
        warp=data["crop_mode"] == "squash",
    )
    classes = getattr(module, "num_classes", 0)
    if not classes:
        raise InputError(f"{spec.name} has no classifier to train. Add one: +model.args.num_classes=1000.")
    return Network(
        name=spec.name,
        module=module,
        preprocess=preprocess,
        task=Task("classification", classes),
        loss=cross_entropy,
        loss_name="cross-entropy",
        trained=spec.pretrained or spec.weights is not None,
        scores=logits,
        notes=tuple(notes),
        signature=Signature(
            processor=_as_timm_does(data | {"input_size": preprocess.size})
            if data["crop_mode"] == "border"
            else None
        ),
    )


def _as_timm_does(data: dict[str, Any]) -> Callable[[np.ndarray], Tensor]:
    """Runner's loaders add no border, so they serve only images that need none."""
    transform = timm.data.create_transform(**data)
    return lambda pixels: transform(Image.fromarray(pixels))


def check(spec: LibrarySpec) -> None:
    _sized_args(spec)


def _sized_args(spec: LibrarySpec) -> dict[str, Any]:
    """Check the name, and return the arguments that adapt the model to `model.input_size`."""
    if spec.name.startswith(("hf-hub:", "hf_hub:")) and not spec.pretrained:
        raise InputError(f"{spec.name} would be downloaded. Ask for that with model.pretrained=true.")
    fixed = False
    if ":" not in spec.name:
        architecture = spec.name.partition(".")[0]
        if not timm.is_model(architecture):
            raise InputError(f"timm has no model {spec.name}.{suggest(architecture, timm.list_models())}")
        try:
            config = timm.models.get_pretrained_cfg(spec.name)
        except RuntimeError as error:
            tags = ", ".join(timm.list_pretrained(f"{architecture}.*"))
            raise InputError(f"timm has no weights named {spec.name}. It has: {tags}.") from error
        fixed = config is not None and config.fixed_input_size
    if spec.input_size is None:
        return {}
    return {"in_chans": spec.input_size[0]} | ({"img_size": spec.input_size[1:]} if fixed else {})

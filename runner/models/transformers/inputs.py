"""Synthetic inputs for a transformers model, by what it reads: text, images or sound."""

import inspect
from typing import Any

import torch
from torch import Tensor
from transformers.utils import TransformersKwargs

from runner.errors import InputError, suggest
from runner.inputs.signature import MakeBatch, Signature, no_target
from runner.models import synthetic_inputs
from runner.models.transformers import sound, tasks, text
from runner.spec.model import TransformersSpec

TEXT_ONLY_NOTE = "The input is text alone, so the model's encoders for images and sound do not run."


def main_input(module: Any) -> str:
    """Return the name of the first input. A model that does not declare one has the default, `input_ids`."""
    declared, taken = module.main_input_name, list(inspect.signature(module.forward).parameters)
    declared = declared if isinstance(declared, str) else declared[0]
    return declared if declared in taken or taken[0] in ("args", "kwargs") else taken[0]


def takes_text_alone(task: str, module: Any) -> bool:
    """Whether it is a language model that also has encoders, whose outputs take the place of some tokens."""
    config = module.config
    has_encoder = any(hasattr(config, f"{name}_config") for name in ("vision", "audio"))
    has_placeholder = any(text.special_id(config, name) is not None for name in ("image", "video", "audio"))
    return (
        main_input(module) == "input_ids"
        and has_encoder
        and (task != "feature-extraction" or has_placeholder)
    )


def signature(
    spec: TransformersSpec, task: str, module: Any, image: tuple[int, ...], second: sound.Second | None
) -> Signature:
    """Return what the model takes. Its target is not filled in.

    `image` is the size of any image, and `second` the input that a second of any sound gives.
    """
    config, main = module.config, main_input(module)
    frames = getattr(config, "num_frames", None) or getattr(config, "frames_per_clip", None)
    has_image = hasattr(config, "vision_config") and not takes_text_alone(task, module)
    if spec.inputs:
        _check_names(spec, module)
        _check_ids(spec, config)
        make = synthetic_inputs.described(spec.inputs)
    elif main.startswith("pixel_values") and frames:
        make = _maker(spec, task, module, {main: (frames, *image)}, [])
    elif main == "pixel_values" and (task == "image-classification" or not hasattr(config, "text_config")):
        _check_required(spec, module, [main])
        return Signature()
    elif main in ("input_ids", "pixel_values"):
        floats = {"pixel_values": image} if has_image or main == "pixel_values" else {}
        make = _maker(spec, task, module, floats, ["input_ids"])
    else:
        make = _maker(spec, task, module, {main: sound.shape(spec, config, main, second)}, [])
    if main == "input_ids" and not has_image:
        return Signature(make, unit="tokens", takes_image=False, max_length=text.max_length(config, module))
    is_image = main == "pixel_values" and spec.inputs and not frames
    return Signature(make, unit="images" if is_image else "samples", takes_image=False)


def _check_required(spec: TransformersSpec, module: Any, made: list[str]) -> None:
    named = (
        each for each in inspect.signature(module.forward).parameters.values() if each.default is each.empty
    )
    for each in named:
        if each.kind is each.POSITIONAL_OR_KEYWORD and each.name not in made:
            raise InputError(
                f"Runner cannot make {each.name} for {spec.name}. Describe its inputs in model.inputs."
            )


def _check_names(spec: TransformersSpec, module: Any) -> None:
    """A model's `forward` takes any keyword, and ignores those that it does not know."""
    known = [*inspect.signature(module.forward).parameters, *TransformersKwargs.__annotations__]
    for name in (name for name in spec.inputs or () if name not in known):
        raise InputError(f"model.inputs: {type(module).__name__} takes no {name}.{suggest(name, known)}")


def _check_ids(spec: TransformersSpec, config: Any) -> None:
    for name, each in (spec.inputs or {}).items():
        if name.endswith("input_ids") and (each.low < 0 or each.limit > text.vocabulary_size(config)):
            raise InputError(
                f"model.inputs.{name}: the model's ids are from 0 to {text.vocabulary_size(config) - 1}."
            )


def _maker(
    spec: TransformersSpec, task: str, module: Any, floats: dict[str, tuple[int, ...]], ids: list[str]
) -> MakeBatch:
    """`floats` has the shape of each input that is noise, and `ids` the names of those that are tokens."""
    config = module.config
    if tasks.needs_decoder_inputs(task, config):
        ids = [*ids, "decoder_input_ids"]
    _check_required(spec, module, [*floats, *ids])
    # A classifier with a decoder reads its answer at the end token.
    end = (
        text.special_id(config, "eos")
        if config.is_encoder_decoder and task == "text-classification"
        else None
    )

    def make(size: int, generator: torch.Generator) -> dict[str, Tensor]:
        device = generator.device
        made = {
            name: torch.randn(size, *shape, generator=generator, device=device)
            for name, shape in floats.items()
        }
        made |= {name: text.random_ids(config, (size, spec.sequence_length), generator) for name in ids}
        if end is not None:
            made["input_ids"][:, -1] = end
        return made

    return make


def prompts(module: Any, length: int) -> Signature:
    """Return the signature of requests to generate: `length` tokens each, with no padding."""
    config, start = module.config, text.decoder_start(module)

    def make(size: int, generator: torch.Generator) -> dict[str, Tensor]:
        ids = text.random_ids(config, (size, length), generator)
        made = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return made | (
            {"decoder_input_ids": torch.full_like(ids[:, :1], start)} if config.is_encoder_decoder else {}
        )

    return Signature(make, no_target, unit="tokens", takes_image=False)

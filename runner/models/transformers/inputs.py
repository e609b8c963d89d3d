"""Synthetic inputs for a transformers model, by what it reads: text, images or sound."""

import inspect
from typing import Any

import torch
from torch import Tensor
from transformers.utils import TransformersKwargs

from runner.errors import InputError, suggest
from runner.inputs import Preprocess
from runner.inputs.signature import MakeBatch, Signature, no_target
from runner.inputs.trees import tensors
from runner.models import synthetic_inputs
from runner.models.library import preprocessing
from runner.models.transformers import tasks, text
from runner.spec.model import TransformersSpec

SAMPLES_PER_SECOND = 16_000
FRAMES_PER_SECOND = 100
BICUBIC = 3
"""PIL's number for it, which an image processor's `resample` holds."""


def signature(spec: TransformersSpec, task: str, module: Any) -> Signature:
    """Return what the model takes. Its target is not filled in."""
    config, main = module.config, module.main_input_name
    main = main if isinstance(main, str) else main[0]
    if spec.inputs:
        _check_names(spec, module)
        _check_ids(spec, config)
        make = synthetic_inputs.described(spec.inputs)
    elif main == "pixel_values" and not hasattr(config, "text_config"):
        return Signature()
    else:
        make = _maker(spec, task, config, main)
    if main == "input_ids" and (task != "feature-extraction" or not hasattr(config, "vision_config")):
        return Signature(make, unit="tokens", takes_image=False, max_length=text.max_length(config, module))
    return Signature(
        make, unit="images" if main == "pixel_values" and spec.inputs else "samples", takes_image=False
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


def _maker(spec: TransformersSpec, task: str, config: Any, main: str) -> MakeBatch:
    floats: dict[str, tuple[int, ...]] = {}
    ids = ["input_ids"] if main in ("input_ids", "pixel_values") else []
    if task == "feature-extraction" and hasattr(config, "vision_config"):
        floats["pixel_values"] = image_size(spec, config.vision_config, {})
    elif main != "input_ids":
        floats[main] = _audio_shape(spec, config, main)
    if tasks.needs_decoder_inputs(task, config):
        ids.append("decoder_input_ids")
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


def _audio_shape(spec: TransformersSpec, config: Any, main: str) -> tuple[int, ...]:
    bins = getattr(config, "num_mel_bins", None)
    features = getattr(config, "input_feat_per_channel", None) or getattr(
        config, "feature_projection_input_dim", None
    )
    if main == "input_values":  # A waveform, except for the Audio Spectrogram Transformer.
        return (config.max_length, bins) if bins else (round(SAMPLES_PER_SECOND * spec.audio_seconds),)
    if main == "input_features" and bins and hasattr(config, "max_source_positions"):
        return bins, 2 * config.max_source_positions  # Whisper always takes its whole window.
    if main == "input_features" and features:
        return round(FRAMES_PER_SECOND * spec.audio_seconds), features
    raise InputError(
        f"Runner does not know the shape of {main} for {spec.name}. Describe it in model.inputs."
    )


def audio_seconds(module: Any, batch: Any) -> float | None:
    """Return the length of each sample's sound, or None if the model takes none, or only one length."""
    main = module.main_input_name
    rate = {"input_values": SAMPLES_PER_SECOND, "input_features": FRAMES_PER_SECOND}.get(str(main))
    sound = batch.get(main) if isinstance(batch, dict) and rate else next(tensors(batch))
    if not rate or sound is None or sound.ndim < 2 or getattr(module.config, "num_mel_bins", None):
        return None
    return sound.shape[1] / rate


def image_size(spec: TransformersSpec, config: Any, processor: dict[str, Any]) -> tuple[int, ...]:
    if spec.input_size:
        return spec.input_size
    side = (
        getattr(config, "image_size", None)
        or _sides(processor.get("crop_size") or processor.get("size"))
        or 224
    )
    return getattr(config, "num_channels", 3), *((side, side) if isinstance(side, int) else side)


def image_preprocessing(size: tuple[int, ...], processor: dict[str, Any]) -> Preprocess:
    """Convert an image processor's settings. Without any, they are the usual ones for ImageNet."""
    mean, std = (
        processor.get("image_mean", (0.485, 0.456, 0.406)),
        processor.get("image_std", (0.229, 0.224, 0.225)),
    )
    if not processor.get("do_normalize", True):
        mean, std = (0.0,), (1.0,)
    asked, crop = processor.get("size"), _sides(processor.get("crop_size"))
    warp, share = not (isinstance(asked, dict) and "shortest_edge" in asked), 1.0
    if not processor:
        warp, share = False, 0.875
    elif "crop_pct" in processor:  # ConvNeXt's rule, which ResNet uses too.
        warp = size[1] >= 384
        share = 1.0 if warp else processor["crop_pct"] or 0.875
    elif crop and processor.get("do_center_crop") and (resized := _sides(asked)):
        share = min(crop[0] / resized[0], 1.0)
    interpolation = "bicubic" if processor.get("resample") == BICUBIC else "bilinear"
    return preprocessing(size, share, mean, std, interpolation, warp)


def _sides(size: Any) -> tuple[int, int] | None:
    if isinstance(size, dict):
        size = (size["height"], size["width"]) if "height" in size else size.get("shortest_edge")
    return (size, size) if isinstance(size, int) else size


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

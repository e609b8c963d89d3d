"""The shape that sound has as a model's input, by the model's own feature extractor."""

from typing import Any

import numpy as np

from runner.errors import InputError
from runner.inputs.trees import tensors
from runner.spec.model import TransformersSpec

INPUTS = ("input_values", "input_features")
USUAL_SAMPLING_RATE = 16_000
PROBE_SECONDS = (1, 2)


def rate(extractor: Any, config: Any, main: str) -> float | None:
    """Return how much a second of sound lengthens the input, or None if that is not known or it does not."""
    if extractor is None and main == "input_values":
        return getattr(config, "sampling_rate", USUAL_SAMPLING_RATE)
    if extractor is None or main not in extractor.model_input_names:
        return None
    per_second = extractor.sampling_rate
    noises = (np.random.default_rng(0).normal(0, 0.1, n * per_second).astype("f4") for n in PROBE_SECONDS)
    short, long = (np.shape(extractor(noise, sampling_rate=per_second)[main][0]) for noise in noises)
    if main == "input_values":  # A waveform, unless every sound is brought to one size.
        return None if long == short else per_second
    return long[0] - short[0] or None


def shape(spec: TransformersSpec, config: Any, main: str, per_second: float | None) -> tuple[int, ...]:
    bins = getattr(config, "num_mel_bins", None)
    if main == "input_values" and bins:  # The Audio Spectrogram Transformer always takes its whole window.
        return config.max_length, bins
    if main == "input_features" and bins and hasattr(config, "max_source_positions"):  # So does Whisper.
        return bins, 2 * config.max_source_positions
    keys = ("input_feat_per_channel", "feature_projection_input_dim", "num_mel_bins")
    parts = (config, getattr(config, "encoder_config", None))
    features = next(filter(None, (getattr(part, key, None) for part in parts for key in keys)), None)
    if per_second and main == "input_values":
        channels = [config.audio_channels] if hasattr(config, "audio_channels") else []
        return *channels, round(per_second * spec.audio_seconds)
    if per_second and features:
        return round(per_second * spec.audio_seconds), features
    raise InputError(
        f"Runner does not know the shape of {main} for {spec.name}. Describe it in model.inputs."
    )


def seconds(batch: Any, main: str, per_second: float | None) -> float | None:
    """Return the length of each sample's sound, or None if the model takes none, or only one length."""
    if not per_second:
        return None
    sound = batch.get(main) if isinstance(batch, dict) else next(tensors(batch))
    if sound is None or sound.ndim < 2:
        return None
    return sound.shape[-1 if main == "input_values" else 1] / per_second

"""The shape that sound has as a model's input, by the model's own feature extractor."""

from typing import Any, NamedTuple

import numpy as np

from runner.errors import InputError
from runner.inputs.trees import tensors
from runner.spec.model import TransformersSpec

INPUTS = ("input_values", "input_features")
USUAL_SAMPLING_RATE = 16_000
PROBE_SECONDS = (1, 2)
WIDTH_KEYS = ("input_feat_per_channel", "feature_projection_input_dim", "num_mel_bins")


class Second(NamedTuple):
    """A second of sound, as one sample's input."""

    shape: tuple[int, ...]
    time_axis: int

    @property
    def steps(self) -> int:
        return self.shape[self.time_axis]


def second(extractor: Any, config: Any, main: str) -> Second | None:
    """Return None if the input's form is not known, or if it is the same for any length of sound."""
    channels = [config.audio_channels] if hasattr(config, "audio_channels") else []
    if extractor is None and main == "input_values":
        return Second((*channels, getattr(config, "sampling_rate", USUAL_SAMPLING_RATE)), len(channels))
    if extractor is None or main not in extractor.model_input_names:
        return None
    rate = extractor.sampling_rate
    noises = (np.random.default_rng(0).normal(0, 0.1, n * rate).astype("f4") for n in PROBE_SECONDS)
    short, long = (
        np.shape(extractor(each, sampling_rate=rate, return_tensors="pt")[main][0]) for each in noises
    )
    if short == long:
        return None
    axis = int(np.argmax(np.subtract(long, short)))
    if main == "input_values":
        return Second((*(channels or short[:-1]), rate), len(channels or short[:-1]))
    # An architecture's default extractor does not know the width that this config asks for.
    parts = (config, getattr(config, "encoder_config", None))
    width = next(filter(None, (getattr(part, key, None) for part in parts for key in WIDTH_KEYS)), None)
    return Second(tuple(long[n] - size if n == axis else width or size for n, size in enumerate(short)), axis)


def shape(spec: TransformersSpec, config: Any, main: str, one: Second | None) -> tuple[int, ...]:
    bins = getattr(config, "num_mel_bins", None)
    if main == "input_values" and bins and hasattr(config, "time_stride"):
        return config.max_length, bins  # The Audio Spectrogram Transformer always takes its whole window.
    if main == "input_features" and bins and hasattr(config, "max_source_positions"):  # So does Whisper.
        return bins, 2 * config.max_source_positions
    if one is None:
        raise InputError(
            f"Runner does not know the shape of {main} for {spec.name}. Describe it in model.inputs."
        )
    return tuple(
        round(size * spec.audio_seconds) if n == one.time_axis else size for n, size in enumerate(one.shape)
    )


def seconds(batch: Any, main: str, one: Second | None) -> float | None:
    """Return the length of each sample's sound, or None if the model takes none, or only one length."""
    if one is None:
        return None
    sound = batch.get(main) if isinstance(batch, dict) else next(tensors(batch))
    if sound is None or sound.ndim < 2:
        return None
    return sound.shape[-1 if main == "input_values" else 1 + one.time_axis] / one.steps

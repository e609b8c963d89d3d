"""The tasks that `model.task` names, and the model class that does each."""

from typing import Any

import transformers

from runner.errors import InputError

MAPPINGS = {
    "text2text-generation": ("MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING",),
    "automatic-speech-recognition": ("MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING", "MODEL_FOR_CTC_MAPPING"),
    "text-generation": ("MODEL_FOR_CAUSAL_LM_MAPPING",),
    "fill-mask": ("MODEL_FOR_MASKED_LM_MAPPING",),
    "text-classification": ("MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING",),
    "token-classification": ("MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING",),
    "question-answering": ("MODEL_FOR_QUESTION_ANSWERING_MAPPING",),
    "image-classification": ("MODEL_FOR_IMAGE_CLASSIFICATION_MAPPING",),
    "semantic-segmentation": ("MODEL_FOR_SEMANTIC_SEGMENTATION_MAPPING",),
    "object-detection": ("MODEL_FOR_OBJECT_DETECTION_MAPPING",),
    "audio-classification": ("MODEL_FOR_AUDIO_CLASSIFICATION_MAPPING",),
    "feature-extraction": ("MODEL_MAPPING",),
}
"""For each task: transformers' tables from a config's class to a model's. An earlier task is preferred."""


def choose(name: str, config: Any, asked: str) -> tuple[str, Any]:
    """Return the task and its model class. `auto` is the task of the config's architecture."""
    offered = {task: classes for task in MAPPINGS if (classes := _classes(task, config))}
    named = config.architectures or []
    for task, classes in offered.items():
        for each in classes:
            if each.__name__ in named and asked in ("auto", task):
                return task, each
    if asked == "auto" and not named and "feature-extraction" in offered:
        asked = "feature-extraction"
    if asked in offered:
        return asked, offered[asked][0]
    problem = (
        f"its architecture, {', '.join(named)}, fits no task" if asked == "auto" else f"it cannot do {asked}"
    )
    if not offered:
        raise InputError(f"{name}: {problem}. Pass model=custom, with its inputs in model.inputs.")
    raise InputError(f"{name}: {problem}. Set model.task to one of {', '.join(offered)}.")


def needs_decoder_inputs(task: str, config: Any) -> bool:
    """An encoder-decoder model that does another task, such as classification, makes them itself."""
    with_decoder = ("text2text-generation", "automatic-speech-recognition", "feature-extraction")
    return config.is_encoder_decoder and task in with_decoder


def _classes(task: str, config: Any) -> list[Any]:
    found = (getattr(transformers, mapping).get(type(config), ()) for mapping in MAPPINGS[task])
    return [each for entry in found for each in (entry if isinstance(entry, tuple | list) else (entry,))]

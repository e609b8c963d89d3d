"""Put a transformers model together with its inputs, labels and loss."""

from dataclasses import replace
from typing import Any

import torch
import transformers

from runner.errors import Unsupported, first_line
from runner.formats import counted
from runner.inputs import Preprocess
from runner.inputs.signature import Signature
from runner.models.classifier import logits
from runner.models.network import BuildOptions, Network
from runner.models.objective import STAND_IN_LOSS, STAND_IN_NOTE, stand_in_loss
from runner.models.transformers import images, inputs, items, loading, objective, pooling, sound, tasks, text
from runner.spec.model import TransformersSpec

# Import the shared model code now, so that the fork server does it once for all of a sweep's jobs.
PRELOADED = (transformers.AutoConfig, transformers.PreTrainedModel, transformers.MODEL_MAPPING)
READS_ON_THE_HOST = ("object-detection",)


def build(spec: TransformersSpec, options: BuildOptions) -> Network:
    config = loading.config(spec)
    transformers.logging.disable_progress_bar()
    task, model_class = tasks.choose(spec.name, config, spec.task)
    if model_class.config_class is config.sub_configs.get("text_config"):  # It is the language model alone.
        config = config.get_text_config()
    if task == "text-classification" and text.special_id(config, "pad") is None:
        # A decoder finds each sample's last token by the padding id, and refuses a batch without one.
        ids = (loading.padding_id(spec) if options.example else None, text.special_id(config, "eos"), 0)
        config.get_text_config().pad_token_id = next(each for each in ids if each is not None)
    reads_text = model_class.main_input_name == "input_ids" or config.is_encoder_decoder
    if reads_text and not (options.generates or options.example or spec.inputs) and "-detection" not in task:
        text.check_length(spec.name, spec.sequence_length, text.max_length(config), "model.sequence_length")
    module, missing = loading.model(spec, config, model_class, options)

    main = inputs.main_input(module)
    has_images = hasattr(config, "vision_config") or main.startswith("pixel_values")
    if has_images and not (options.generates or inputs.takes_text_alone(task, module)):
        preprocess, processor = _images(spec, config, bool(spec.inputs or spec.input_size or options.example))
    else:
        preprocess, processor = images.usual((3, 1, 1)), None
    second = (
        sound.second(loading.feature_extractor(spec, config), config, main) if main in sound.INPUTS else None
    )
    size = preprocess.size
    signature = Signature() if options.generates else inputs.signature(spec, task, module, size, second)
    example = signature.inputs(1, torch.Generator()) if signature.inputs else torch.empty(1, *size)
    classes, has_loss = objective.classes(task, config), task != "feature-extraction"
    notes = [] if has_loss or options.generates else [STAND_IN_NOTE]
    if inputs.takes_text_alone(task, module) and not (spec.inputs or options.example):
        notes.append(inputs.TEXT_ONLY_NOTE)
    if missing:
        notes.append(
            f"The checkpoint lacks {counted(len(missing), 'tensor')}, such as {missing[0]}. Those are random."
        )
    details = {"architecture": model_class.__name__, "attention": module.config._attn_implementation}
    if seconds := sound.seconds(options.example.inputs if options.example else example, main, second):
        details["audio_seconds"] = seconds
    return Network(
        name=spec.name.rstrip("/").rpartition("/")[2],
        module=module,
        preprocess=preprocess,
        task=classes,
        loss=objective.loss(task) if has_loss else stand_in_loss,
        loss_name=f"its own {task} loss" if has_loss else STAND_IN_LOSS,
        trained=bool(spec.weights) or (spec.pretrained and not missing),
        scores=logits if classes.kind == "classification" else None,
        capturable=task not in READS_ON_THE_HOST,
        notes=tuple(notes),
        signature=replace(
            signature,
            target=objective.target(task, config, example, seconds),
            processor=processor if classes.kind == "classification" else None,
            shifts_labels=task == "text-generation",
            from_items=items.completer(task, module, options.is_text and not options.generates),
            text_target=objective.text_target(task, config),
            pad_id=max(text.special_id(config, "pad") or 0, 0),
        ),
        details=details,
        embed=pooling.of(spec) if options.example and task == "feature-extraction" else None,
    )


def _images(
    spec: TransformersSpec, config: Any, is_size_given: bool
) -> tuple[Preprocess, images.Processor | None]:
    """Return how images are prepared, and the model's own processor if it gives that very size."""
    size = images.size_in_config(spec, getattr(config, "vision_config", None) or config)
    if hasattr(config, "num_frames") or size[0] != 3 or not (processor := loading.image_processor(spec)):
        return images.usual(size), None
    try:
        own = images.learned(processor)
    except (ValueError, KeyError, IndexError, TypeError, OverflowError) as error:
        if is_size_given:
            return images.usual(size), None
        raise Unsupported(
            f"The processor of {spec.name} does not make one input image of an image: {first_line(error)}. "
            "Describe its inputs in model.inputs, or pass dataset=custom."
        ) from error
    if (spec.input_size or "image_size" in spec.args) and size != own.size:
        return images.resized_for(own, size), None
    return own, images.as_function(processor)

"""Put a transformers model together with its inputs, labels and loss."""

from dataclasses import replace

import torch
import transformers

from runner.formats import counted
from runner.inputs.signature import Signature
from runner.models.classifier import logits
from runner.models.network import BuildOptions, Network
from runner.models.objective import STAND_IN_LOSS, STAND_IN_NOTE, stand_in_loss
from runner.models.transformers import inputs, items, loading, objective, tasks, text
from runner.spec.model import TransformersSpec

# Import the shared model code now, so that the fork server does it once for all of a sweep's jobs.
PRELOADED = (transformers.AutoConfig, transformers.PreTrainedModel, transformers.MODEL_MAPPING)
READS_ON_THE_HOST = ("object-detection",)


def build(spec: TransformersSpec, options: BuildOptions) -> Network:
    config = loading.config(spec)
    transformers.logging.disable_progress_bar()
    task, model_class = tasks.choose(spec.name, config, spec.task)
    if task == "text-classification" and text.special_id(config, "pad") is None:
        # A decoder finds each sample's last token by the padding id, and refuses a batch without one.
        config.get_text_config().pad_token_id = text.special_id(config, "eos") or 0
    reads_text = model_class.main_input_name == "input_ids" or config.is_encoder_decoder
    if reads_text and not (options.generates or options.example or spec.inputs) and "-detection" not in task:
        text.check_length(spec.name, spec.sequence_length, text.max_length(config), "model.sequence_length")
    module, missing = loading.model(spec, config, model_class, options)

    signature = Signature() if options.generates else inputs.signature(spec, task, module)
    processor = loading.image_settings(spec) if signature.takes_image and not options.generates else {}
    size = inputs.image_size(spec, config, processor) if signature.takes_image else (3, 1, 1)
    example = signature.inputs(1, torch.Generator()) if signature.inputs else torch.empty(1, *size)
    classes, has_loss = objective.classes(task, config), task != "feature-extraction"
    notes = [] if has_loss or options.generates else [STAND_IN_NOTE]
    if missing:
        notes.append(
            f"The checkpoint lacks {counted(len(missing), 'tensor')}, such as {missing[0]}. Those are random."
        )
    details = {"architecture": model_class.__name__, "attention": module.config._attn_implementation}
    if seconds := inputs.audio_seconds(module, options.example.inputs if options.example else example):
        details["audio_seconds"] = seconds
    return Network(
        name=spec.name.rstrip("/").rpartition("/")[2],
        module=module,
        preprocess=inputs.image_preprocessing(size, processor),
        task=classes,
        loss=objective.loss(task) if has_loss else stand_in_loss,
        loss_name=f"its own {task} loss" if has_loss else STAND_IN_LOSS,
        trained=bool(spec.weights) or (spec.pretrained and not missing),
        scores=logits if classes.kind == "classification" else None,
        capturable=task not in READS_ON_THE_HOST,
        notes=tuple(notes),
        signature=replace(
            signature,
            target=objective.target(task, config, example),
            from_items=items.completer(task, module),
        ),
        details=details,
    )

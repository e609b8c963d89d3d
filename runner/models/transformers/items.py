"""Check a dataset's items against a transformers model, and add what it needs beside them."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from runner.errors import InputError, Unsupported
from runner.inputs.signature import IGNORED_LABEL, Example
from runner.inputs.trees import map_tensors
from runner.models import text_inputs
from runner.models.transformers import tasks, text
from runner.models.transformers.inputs import main_input


def completer(task: str, module: Any, is_text: bool) -> Callable[[Example], Example]:
    """Return the model's `Signature.from_items`."""
    config, main = module.config, main_input(module)
    has_decoder = tasks.needs_decoder_inputs(task, config)
    finds_end_by_padding = task == "text-classification" and hasattr(module, "score")  # A decoder's head.

    taken = ("input_ids", *text_inputs.optional(module))
    if is_text and (main != "input_ids" or has_decoder):
        cause = "its decoder needs target texts" if main == "input_ids" else "it reads no text"
        raise Unsupported(f"dataset=text cannot feed this model, since {cause}. Pass dataset=custom.")

    def complete(batch: Example) -> Example:
        inputs = batch.inputs
        if isinstance(inputs, Tensor) and (main == "input_ids" or has_decoder):
            inputs = {main: inputs}
        if not isinstance(inputs, dict):
            return batch
        target = batch.target
        if is_text:
            inputs = {name: inputs[name] for name in taken if name in inputs}
        if _has_extra_axis(inputs.get("input_ids")):  # A tokenizer gives one text as a batch of one.
            inputs, target = map_tensors(lambda t: t[:, 0] if _has_extra_axis(t) else t, (inputs, target))
        if finds_end_by_padding:
            _check_padding(inputs, text.special_id(config, "pad"))
        if has_decoder and "decoder_input_ids" not in inputs:
            inputs = inputs | {"decoder_input_ids": _shifted_right(target, module)}
        if "input_ids" in inputs:
            _check_ids(inputs["input_ids"], config.get_text_config(encoder=True).vocab_size)
        if target is None and task in ("text-generation", "fill-mask") and "attention_mask" in inputs:
            target = inputs["input_ids"].masked_fill(inputs["attention_mask"] == 0, IGNORED_LABEL)
        return Example(inputs, target)

    return complete


def as_prompts(module: Any) -> Callable[[Example], Example]:
    """Return the `Signature.from_items` of requests to generate."""
    config, start = module.config, text.decoder_start(module)

    def complete(batch: Example) -> Example:
        ids = batch.inputs["input_ids"]
        _check_ids(ids, config.get_text_config(encoder=True).vocab_size)
        decoder = (
            {"decoder_input_ids": torch.full_like(ids[:, :1], start)} if config.is_encoder_decoder else {}
        )
        return Example({"input_ids": ids, "attention_mask": batch.inputs["attention_mask"]} | decoder)

    return complete


def _has_extra_axis(value: Any) -> bool:
    return isinstance(value, Tensor) and value.ndim > 2 and value.shape[1] == 1


def _check_padding(inputs: dict[str, Tensor], pad_id: int | None) -> None:
    """A decoder classifies by its last token that is not the padding id, whatever the mask says."""
    if "attention_mask" in inputs and "input_ids" in inputs:
        padding = inputs["input_ids"][inputs["attention_mask"][:, -1] == 0, -1]
        if len(wrong := padding[padding != pad_id]):
            raise InputError(
                f"The dataset pads with token id {wrong[0]}, but the model would look for {pad_id}. "
                f"Pass +model.args.pad_token_id={wrong[0]}."
            )


def _shifted_right(labels: Any, module: Any) -> Tensor:
    """Return the decoder's input. In training the model would make it, but a test gives it no labels."""
    if not (isinstance(labels, Tensor) and labels.ndim == 2):
        raise InputError(
            "dataset=custom: the model has a decoder, so each item needs labels or decoder_input_ids."
        )
    ids = functional.pad(labels[:, :-1], (1, 0), value=text.decoder_start(module))
    return ids.masked_fill(ids == IGNORED_LABEL, text.special_id(module.config, "pad") or 0)


def _check_ids(ids: Tensor, vocabulary: int) -> None:
    if len(wrong := ids[(ids < 0) | (ids >= vocabulary)]):
        raise InputError(
            f"The dataset has token id {wrong[0]}, but the model's ids are from 0 to {vocabulary - 1}. "
            "Use the model's own tokenizer."
        )

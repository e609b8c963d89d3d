"""Trace a decoder into the form that OpenVINO GenAI loads, in which the KV cache is the model's own state.

OpenVINO's exporter for this, optimum-intel, does not take the versions of transformers that Runner needs.
"""

import contextlib
import inspect
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import openvino
import torch
import transformers
from openvino import opset13 as ops
from openvino.op.util import Variable, VariableInfo
from torch import Tensor, nn
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer
from transformers.masking_utils import eager_mask

from runner.errors import Unsupported

BATCH, CACHED, NEW = 2, 5, 3
"""The sizes that are traced. They differ, and none is 1, so that no two axes are taken for one."""
ATTENTION = "sdpa_with_a_whole_mask"


class _OneStep(nn.Module):
    """The model as a function of tensors: from the cache and the new tokens to the logits and the cache."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, takes = model, inspect.signature(model.forward).parameters
        self.names = ["input_ids", "attention_mask", *(["position_ids"] if "position_ids" in takes else [])]
        self.cache_name = "cache" if "cache" in takes else "past_key_values"

    def forward(self, inputs: list[Tensor], past: list[Tensor]) -> tuple[Tensor, ...]:
        cache = transformers.DynamicCache()
        for keys, values in zip(past[::2], past[1::2], strict=True):
            cache.layers.append(layer := DynamicLayer())
            layer.lazy_initialization(keys, values)
            layer.keys, layer.values = keys, values
        named = dict(zip(self.names, inputs, strict=True)) | {self.cache_name: cache}
        return self.model(**named, use_cache=True).logits, *_tensors(cache)


def _tensors(cache: Any) -> list[Tensor]:
    return [each for layer in cache.layers for each in (layer.keys, layer.values)]


@torch.no_grad()
def convert(model: Any) -> Any:
    step, past = _OneStep(model).eval(), _example_cache(model)
    inputs = [
        torch.ones(BATCH, NEW, dtype=torch.long),
        torch.ones(BATCH, CACHED + NEW, dtype=torch.long),
        torch.arange(CACHED, CACHED + NEW).repeat(BATCH, 1),
    ]
    with _whole_masks(model), warnings.catch_warnings(action="ignore"):
        traced = openvino.convert_model(step, example_input=(inputs[: len(step.names)], past))
    return _with_state(traced, step.names, past)


def longest_traced(model: Any) -> int | None:
    """Return the length beyond which the model changes its rotary embedding. A trace may not."""
    settings = getattr(model.config.get_text_config(), "rope_parameters", None) or {}
    return (
        settings.get("original_max_position_embeddings") if settings.get("rope_type") == "longrope" else None
    )


def _example_cache(model: Any) -> list[Tensor]:
    output = model(input_ids=torch.ones(BATCH, 1, dtype=torch.long), use_cache=True)
    cache = next((each for each in output.values() if isinstance(each, transformers.Cache)), None)
    kinds = {type(layer) for layer in cache.layers} if cache is not None else set()
    if not kinds or kinds - {DynamicLayer, DynamicSlidingWindowLayer}:
        raise Unsupported(
            f"Runner converts only models with a plain KV cache for OpenVINO GenAI, and "
            f"{type(model).__name__} has another kind of state. Try another engine."
        )
    return [each.repeat(1, 1, CACHED, 1) for each in _tensors(cache)]


@contextlib.contextmanager
def _whole_masks(model: Any) -> Iterator[None]:
    """With `sdpa`, transformers leaves out a mask that the traced sizes do not need."""
    if (own := model.config._attn_implementation) == "sdpa":
        transformers.AttentionInterface.register(ATTENTION, transformers.AttentionInterface()["sdpa"])
        transformers.AttentionMaskInterface.register(ATTENTION, eager_mask)
        model.set_attn_implementation(ATTENTION)
    try:
        yield
    finally:
        model.set_attn_implementation(own)


def _with_state(traced: Any, names: list[str], past: list[Tensor]) -> Any:
    """Turn each input and output of the cache into a variable, whose rows `beam_idx` chooses."""
    parameters, (logits, *presents) = traced.get_parameters(), traced.get_results()
    inputs = [*parameters[: len(names)], ops.parameter([-1], openvino.Type.i32)]
    for parameter, name in zip(inputs, [*names, "beam_idx"], strict=True):
        parameter.friendly_name = name
        parameter.output(0).set_names({name})
    logits.output(0).set_names({"logits"})
    batch, writes = ops.gather(ops.shape_of(inputs[0]), [0], 0), []
    for at, (parameter, present) in enumerate(zip(parameters[len(names) :], presents, strict=True)):
        (_, heads, _, width), suffix = past[at].shape, f"{at // 2}.{'value' if at % 2 else 'key'}"
        info = VariableInfo()
        info.data_shape, info.data_type = openvino.PartialShape([-1, heads, -1, width]), openvino.Type.f32
        info.variable_id = f"past_key_values.{suffix}present.{suffix}"
        variable = Variable(info)
        shape = ops.concat([batch, *(np.array([size]) for size in (heads, 0, width))], 0)
        kept = ops.read_value(ops.broadcast(np.float32(0), shape), variable)
        parameter.output(0).replace(ops.gather(kept, inputs[-1], 0).output(0))
        writes.append(ops.assign(present.input_value(0).get_node(), variable))
    model = openvino.Model([logits], writes, inputs)
    model.validate_nodes_and_infer_types()
    return model

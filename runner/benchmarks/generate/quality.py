"""Measure what a run's engine, types and quantization cost: its divergence from eager fp32 on real text."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from runner.benchmarks.generate import divergence, passages
from runner.benchmarks.generate.passages import Passage
from runner.benchmarks.harness.context import Context
from runner.errors import InputError
from runner.formats import counted
from runner.kinds.generate import GenerateSpec
from runner.models.network import Network
from runner.models.transformers import text
from runner.result import Section, quality
from runner.runtime.devices import Device
from runner.runtime.devices.cpu import CpuDevice
from runner.runtime.engines.conversion.trace import values_digest
from runner.runtime.engines.generation import Generation, Prompts
from runner.runtime.torch_flags import compiler_off, cudnn_off, tf32_allowed

MEMORY_MARGIN = 1.25
CHANCE = 0.95
"""A model whose loss is over this share of a blind guess's has learned nothing of the text."""
RANDOM = "the weights are random, so their outputs mean nothing. Pass model.pretrained=true"


class NoQuality(Exception):
    """Why the run cannot be compared with fp32."""


def measure(context: Context, network: Network, generation: Generation, run: Section) -> Section:
    """Return the figures, or else why there are none. `run` describes the network and its engine."""
    if quality.is_reference(context.spec.model_dump(), run.model):
        return Section()
    try:
        return _measure(context, network, generation, run)
    except NoQuality as reason:
        return Section(scopes={quality.KL: str(reason)})
    finally:
        generation.release()


def _measure(context: Context, network: Network, generation: Generation, run: Section) -> Section:
    spec = context.spec
    assert isinstance(spec.benchmark, GenerateSpec)
    if not spec.benchmark.quality_tokens:
        raise NoQuality("benchmark.quality_tokens is 0")
    if network.trained is False:
        raise NoQuality(RANDOM if not getattr(spec.model, "pretrained", False) else "some weights are random")
    if not spec.tokenizer:
        raise NoQuality("the model comes with no tokenizer. Pass dataset=text, with dataset.tokenizer")
    reference = _reference(context, network, run.model["total_parameters"])
    try:
        chosen, source = passages.choose(
            spec,
            spec.benchmark.quality_tokens,
            text.max_length(reference.config, reference),
            run.environment.get("engine_max_length"),
        )
    except InputError as error:
        raise NoQuality("the model has no tokenizer. Pass dataset=text, with dataset.tokenizer") from error
    if not chosen:
        raise NoQuality(f"no text in {source} has two tokens")
    words = text.vocabulary_size(reference.config)
    if max(max(each.prompt + each.tokens) for each in chosen) >= words:
        raise NoQuality("the tokenizer has tokens that the model lacks")

    rows, total = list[np.ndarray](), sum(len(each.tokens) for each in chosen)
    # The longest goes first, so that a static cache has one size for all.
    for passage in sorted(chosen, key=lambda each: -len(each.prompt + each.tokens)):
        context.progress("generate: comparing with fp32", sum(map(len, rows)), total)
        tokens = torch.tensor([passage.tokens], device=context.device.torch)
        logits = torch.cat(
            generation.forced(_prompts(reference, passage, context.device.torch), tokens).logits
        )
        rows.append(divergence.by_token(logits, _fp32_logits(reference, passage), tokens[0]))
    if not np.isfinite(every := np.concatenate(rows)).all() or every[:, 2].mean() > 700:
        raise NoQuality("some logits are not finite, or are far out of range. Try another precision")
    found = divergence.metrics(rows)
    if math.log(found[quality.FP32_PERPLEXITY]) > CHANCE * math.log(words):
        raise NoQuality(f"in fp32 too, the model predicts {source} no better than random weights would")
    amount = f"{counted(total, 'token')} from {counted(len(chosen), 'passage')} of {source}"
    return Section(found, {quality.KL: f"from eager fp32, in nats a token, on {amount}"})


def _reference(context: Context, network: Network, parameters: int) -> Any:
    """Build the model again in fp32, on the run's device if it has room, and else on the host."""
    needed_mb, limit_mb = (
        MEMORY_MARGIN * 4 * parameters / 1e6,
        1000 * (context.spec.memory_limit_gb or math.inf),
    )
    context.device.release_memory()
    places: list[tuple[Device, float]] = [(context.device, limit_mb)]
    if context.device.is_gpu:
        places.append((CpuDevice(torch.device("cpu")), math.inf))
    if not (device := next((each for each, limit in places if each.free_memory_mb(limit) > needed_mb), None)):
        raise NoQuality(f"there is no room for the model in fp32, which needs about {needed_mb:,.0f} MB")
    plain, described = (
        replace(context, spec=context.spec.model_copy(update=quality.EAGER_FP32), device=device),
        Section(),
    )
    module = plain.network(described, inference=True).module
    if not set(module.parameters()).isdisjoint(network.module.parameters()):
        raise NoQuality("model.target shares its weights between calls, so there is no second model in fp32")
    if stored := described.model.get("weight_type"):
        raise NoQuality(f"model.target returns {stored} weights, so there is no fp32 model to compare with")
    if context.spec.model.runs_users_code:
        first = values_digest(list(module.parameters()))
        del module
        module = plain.network(Section(), inference=True).module
        if values_digest(list(module.parameters())) != first:
            raise NoQuality("model.target returns other weights at each call. Seed what it draws at random")
    return module.eval()


def _prompts(module: Any, passage: Passage, device: torch.device) -> Prompts:
    ids = torch.tensor([passage.prompt], device=device)
    prompts = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    if module.config.is_encoder_decoder:
        prompts["decoder_input_ids"] = torch.full_like(ids[:, :1], text.decoder_start(module))
    return prompts


def _fp32_logits(module: Any, passage: Passage) -> Tensor:
    """One pass without a cache gives the logits before every token."""
    inputs = _prompts(module, passage, device := next(module.parameters()).device)
    name = "decoder_input_ids" if module.config.is_encoder_decoder else "input_ids"
    inputs[name] = torch.cat([inputs[name], torch.tensor([passage.tokens], device=device)[:, :-1]], dim=1)
    inputs["attention_mask"] = torch.ones_like(inputs["input_ids"])
    with torch.no_grad(), tf32_allowed(False), cudnn_off(), compiler_off():
        return module(**inputs).logits[0, -len(passage.tokens) :]

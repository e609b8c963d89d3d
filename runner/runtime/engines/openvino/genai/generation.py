"""Run a language model's requests in OpenVINO GenAI's `LLMPipeline`."""

import contextlib
import math
import sys
import time
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import openvino
import openvino_genai as genai
import torch
from torch import Tensor

from runner.errors import WrongFigure
from runner.inputs.batches import Batch
from runner.models.network import Network
from runner.runtime.engines.base import InferenceRequest
from runner.runtime.engines.conversion import language_model
from runner.runtime.engines.conversion.stages import Stages, refusing
from runner.runtime.engines.generation import Generation, Inspected, Prompts, Work
from runner.runtime.engines.openvino import product_types, settings
from runner.runtime.engines.openvino.genai import converting, forcing, stateful
from runner.runtime.engines.openvino.genai.converting import LIBRARY
from runner.spec.run import RunSpec

WINDOWS = ("sliding_window", "attention_chunk_size")
LARGEST_SHORTFALL = 0.1
"""How far below the top logit rounding may put the chosen tokens, on average, in standard deviations."""


class OpenVinoGeneration(Generation):
    """Times the pipeline. The logits and the labels come from the same file, compiled a second time."""

    def __init__(self, network: Network, request: InferenceRequest, spec: RunSpec) -> None:
        super().__init__(network.module, spec)
        stages, prompts = Stages(spec, request, can_fork=True), request.batches[0].inputs
        if limit := stateful.longest_traced(network.module):
            why = f"The trace for {LIBRARY} may keep the rotary embedding of short texts"
            language_model.limit_length(stages, prompts["input_ids"].shape[1] + self.new_tokens, limit, why)
        self._folder = converting.convert(network, stages)
        # Left alone, it keeps the KV cache in 8 bits.
        self._properties = settings.properties(spec) | {"KV_CACHE_PRECISION": settings.TYPES[spec.precision]}
        self._greedy = genai.GenerationConfig(max_new_tokens=self.new_tokens, ignore_eos=True, eos_token_id=0)
        with stages.timed("setup"), refusing(f"{LIBRARY} cannot run {network.name}", "Try another engine."):
            compiled = self._request.get_compiled_model()
            settings.read_back(compiled, spec, request.section)
            self._products = product_types.of_decoder(compiled)
            self._position_bytes = (
                _cached_values(self._folder) * compiled.get_property("KV_CACHE_PRECISION").size
            )
            files, before_mb = (
                language_model.files_in(self._folder, converting.MODEL),
                language_model.weights_mb(network),
            )
            language_model.record(network, stages, files, "weight-only", self._products.weights, before_mb)
            self._load(network, prompts)
        request.section.environment |= {"engine": spec.engine, "paged_attention": self.cache_kind == "paged"}

    def _load(self, network: Network, prompts: Prompts) -> None:
        """Use paged attention, as the library does by default, where that gives the model's own tokens.

        It replaces the graph's mask with a causal one, so it would lose a window.
        """
        module: Any = network.module
        config = module.config.get_text_config()
        load = partial(genai.LLMPipeline, self._folder, "CPU", **self._properties)
        if not any(getattr(config, name, None) for name in WINDOWS):
            scheduler = genai.SchedulerConfig()
            scheduler.enable_prefix_caching, scheduler.max_num_batched_tokens = False, sys.maxsize
            scheduler.max_num_seqs = len(prompts["input_ids"])
            with contextlib.suppress(RuntimeError):
                self._pipeline, self.cache_kind = load(scheduler_config=scheduler), "paged"
                if self._follows_its_logits(prompts):
                    return
        self._pipeline, self.cache_kind = load(ATTENTION_BACKEND="SDPA"), "dynamic"
        if not self._follows_its_logits(prompts):
            raise WrongFigure(
                f"generate: no figure, as {LIBRARY} does not choose the model's likeliest tokens."
            )

    def _follows_its_logits(self, prompts: Prompts) -> bool:
        tokens, _ = self.timed_request(prompts)
        logits = torch.stack(self.forced(prompts, tokens).logits, dim=1)
        shortfall = logits.amax(2) - logits.gather(2, tokens[..., None])[..., 0]
        return bool((shortfall / logits.std(2)).mean() < LARGEST_SHORTFALL)

    @cached_property
    def _request(self) -> Any:
        path = self._folder / converting.MODEL
        return settings.core().compile_model(path, "CPU", self._properties).create_infer_request()

    def release(self) -> None:
        vars(self).pop("_request", None)

    def timed_request(self, prompts: Prompts) -> tuple[Tensor, list[float]]:
        """The library notes when each token is chosen, on this same clock. A streamer hears of it later."""
        began = time.monotonic()
        inputs = (openvino.Tensor(prompts[name].numpy()) for name in ("input_ids", "attention_mask"))
        made = self._pipeline.generate(genai.TokenizedInputs(*inputs), self._greedy)
        times = [began, *(each / 1000 for each in made.perf_metrics.raw_metrics.m_new_token_times)]
        if len(times) != self.new_tokens + 1 or not began < times[1] <= times[-1] <= time.monotonic():
            raise WrongFigure(
                f"generate: no figure, as {LIBRARY} did not time each token of the whole batch."
            )
        return torch.tensor(made.tokens), np.diff(times).tolist()

    def forced(self, prompts: Prompts, tokens: Tensor) -> Inspected:
        logits = forcing.logits(self._request, prompts, tokens)
        return Inspected(logits, self._cache_bytes(prompts, tokens.shape[1] - 1))

    def _cache_bytes(self, prompts: Prompts, decoded: int) -> int:
        """Return the size of the keys and values. A paged cache has none for padding."""
        mask = prompts["attention_mask"]
        positions = (int(mask.sum()) if self.cache_kind == "paged" else mask.numel()) + decoded * len(mask)
        return positions * self._position_bytes

    def work(self, batch: Batch) -> Work:
        found = self._products
        return Work(None, found.weight_bytes, found.macs, self._cache_bytes(batch.inputs, 1), [])


def _cached_values(folder: Path) -> int:
    """Return how many numbers the KV cache holds for one token."""
    variables = settings.core().read_model(folder / converting.MODEL).get_variables()
    shapes = (each.get_info().data_shape for each in variables)
    return sum(math.prod(axis.get_length() for axis in shape if axis.is_static) for shape in shapes)

"""Generate text with a transformers model: greedily, for an exact number of tokens, timing each."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from transformers import CompileConfig, GenerationConfig, StoppingCriteria, StoppingCriteriaList

from runner.errors import Unsupported, first_line
from runner.inputs.batches import Batch
from runner.inputs.trees import reachable_tensors
from runner.kinds.generate import GenerateSpec
from runner.models.transformers.text import decoder_start
from runner.runtime.devices import Device
from runner.runtime.engines.generation import Generation, Inspected, Prompts, Work
from runner.runtime.engines.pytorch.weight_reads import WeightReads
from runner.runtime.product_types import ProductCounter
from runner.runtime.settings import HALF_TYPES, autocast
from runner.runtime.torch_flags import cudnn_off
from runner.spec.run import RunSpec

CACHE_LENGTH = "_previous_max_cache_length"
"""Here transformers keeps the length of a model's longest static cache so far. It makes none shorter."""


class _AfterEachToken(StoppingCriteria):
    """Never stops generation. It is the one hook that runs after each token without a copy to the host."""

    def __init__(self, action: Callable[[], object]) -> None:
        self._action = action
        self._never: Tensor | None = None

    def __call__(self, input_ids: Tensor, scores: Any, **kwargs: Any) -> Any:
        self._action()
        if self._never is None or len(self._never) != len(input_ids):
            self._never = torch.zeros(len(input_ids), dtype=torch.bool, device=input_ids.device)
        return self._never


class PyTorchGeneration(Generation):
    """Runs requests through the model's own `generate`."""

    def __init__(self, module: Any, spec: RunSpec, device: Device) -> None:
        assert isinstance(spec.benchmark, GenerateSpec)
        super().__init__(module, spec)
        self._module, self._spec, self._precision = module.eval(), spec, autocast(spec, device)
        self._clock, self._has_tf32, self._cache_length = device.clock(), device.has_tf32, -1
        self._marks = StoppingCriteriaList([_AfterEachToken(self._clock.mark)])
        self.cache_kind = "static" if spec.benchmark.cache == "static" or spec.compile else "dynamic"
        # The model's own settings may sample, search with beams, or stop at an end token.
        start = decoder_start(module)
        module.generation_config = GenerationConfig(decoder_start_token_id=start, pad_token_id=0)
        self._eager = GenerationConfig(do_sample=False, num_beams=1, use_cache=True, disable_compile=True)
        self._timed = copy.copy(self._eager)
        self._timed.max_new_tokens = self.new_tokens
        self._timed.cache_implementation = "static" if self.cache_kind == "static" else None
        if spec.compile:
            torch.compiler.reset()
            mode = "default" if spec.compile is True else spec.compile
            self._timed.disable_compile = False
            self._timed.compile_config = CompileConfig(mode=mode, dynamic=False, fullgraph=False)
            self._timed.compile_config._compile_all_devices = True  # Otherwise a CPU runs it eagerly.

    def timed_request(self, prompts: Prompts) -> tuple[Tensor, list[float]]:
        vars(self._module)[CACHE_LENGTH] = self._cache_length  # A forced request may have been longer.
        self._clock.start()
        ids = self._generate(prompts, self._timed, self._marks)
        seconds = self._clock.stop()[: self.new_tokens]
        self._cache_length = vars(self._module)[CACHE_LENGTH]
        return ids[:, _given_tokens(prompts) :], seconds

    def forced(self, prompts: Prompts, tokens: Tensor) -> Inspected:
        settings, given, rows = copy.copy(self._timed), _given_tokens(prompts), tokens.tolist()
        settings.return_dict_in_generate = settings.output_logits = True
        settings.max_new_tokens = tokens.shape[1]
        output = self._generate(
            prompts, settings, prefix_allowed_tokens_fn=lambda row, ids: [rows[row][len(ids) - given]]
        )
        return Inspected(output.logits, _cache_bytes(output))

    def work(self, batch: Batch) -> Work:
        """Count what a request does, in two short requests that run eagerly."""
        settings = copy.copy(self._eager)
        settings.max_new_tokens, settings.return_dict_in_generate = 1, True
        with ProductCounter(self._has_tf32) as prefill:
            self._generate(batch.inputs, settings)
        settings.max_new_tokens, reads = 2, WeightReads(self._module)
        with cudnn_off(), reads:
            hooks = StoppingCriteriaList([_AfterEachToken(reads.end_token)])
            output = self._generate(batch.inputs, settings, hooks)
        flops = None if prefill.unknown_products() else prefill.total.flops
        widest = 2 if self._spec.precision in HALF_TYPES else 8  # Autocast keeps the matrices that it casts.
        read = reads.of_second_token(widest)
        return Work(flops, read, prefill.macs_by_type, _cache_bytes(output), prefill.caveats())

    def _generate(self, prompts: Prompts, settings: Any, hooks: Any = None, **options: Any) -> Any:
        try:
            with self._precision():
                return self._module.generate(
                    **prompts, generation_config=settings, stopping_criteria=hooks, **options
                )
        except ValueError as error:
            if settings.cache_implementation and "cache" in str(error):
                raise Unsupported(
                    f"The model cannot use a static cache: {first_line(error, 200)}."
                ) from error
            raise


def _given_tokens(prompts: Prompts) -> int:
    return prompts.get("decoder_input_ids", prompts["input_ids"]).shape[1]


def _cache_bytes(output: Any) -> int:
    """Return the size of what a request carries from token to token, whatever kind of object holds it."""
    state = [value for name, value in output.items() if name not in ("sequences", "logits", "scores")]
    return sum(each.nbytes for each in set(reachable_tensors(state)) if each.is_floating_point())

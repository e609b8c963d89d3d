"""Generate text with a transformers model: greedily, for an exact number of tokens, timing each."""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import CompileConfig, GenerationConfig, StoppingCriteria, StoppingCriteriaList

from runner.errors import Unsupported, first_line
from runner.inputs.trees import reachable_tensors
from runner.kinds.generate import GenerateSpec
from runner.models.transformers.text import decoder_start
from runner.runtime.devices import Device
from runner.runtime.engines.pytorch.weight_reads import WeightReads
from runner.runtime.product_types import MacsByType, ProductCounter
from runner.runtime.settings import HALF_TYPES, autocast
from runner.runtime.torch_flags import cudnn_off
from runner.spec.run import RunSpec


class Work(NamedTuple):
    """What a request computes and reads, for the whole batch."""

    prefill_flops: float | None
    """None if a product could not be counted."""
    weight_bytes: int | None
    """The weights that decoding one token reads. None if the token chooses them, as it does experts."""
    macs_by_type: MacsByType | None
    first_cache_bytes: int
    """The KV cache at the first decoded token."""
    caveats: list[str]


class Inspected(NamedTuple):
    """The logits of each of a request's new tokens, and the size of its KV cache at the end."""

    logits: tuple[Tensor, ...]
    cache_bytes: int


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


class Generation:
    """Runs requests through the model's own `generate`, and keeps the seconds of each token."""

    def __init__(self, module: Any, spec: RunSpec, device: Device) -> None:
        assert isinstance(spec.benchmark, GenerateSpec)
        self._module, self._spec, self._precision = module.eval(), spec, autocast(spec, device)
        self._new_tokens, self._clock = spec.benchmark.new_tokens, device.clock()
        self._has_tf32 = device.has_tf32
        self._marks = StoppingCriteriaList([_AfterEachToken(self._clock.mark)])
        self.static_cache = spec.benchmark.cache == "static" or bool(spec.compile)
        self.token_seconds: list[list[float]] = []
        """For each request: the seconds to its first token, and then from each token to the next."""
        # The model's own settings may sample, search with beams, or stop at an end token.
        start = decoder_start(module)
        module.generation_config = GenerationConfig(decoder_start_token_id=start, pad_token_id=0)
        self._eager = GenerationConfig(do_sample=False, num_beams=1, use_cache=True, disable_compile=True)
        self._timed = copy.copy(self._eager)
        self._timed.max_new_tokens = self._new_tokens
        self._timed.cache_implementation = "static" if self.static_cache else None
        if spec.compile:
            torch.compiler.reset()
            mode = "default" if spec.compile is True else spec.compile
            self._timed.disable_compile = False
            self._timed.compile_config = CompileConfig(mode=mode, dynamic=False, fullgraph=False)
            self._timed.compile_config._compile_all_devices = True  # Otherwise a CPU runs it eagerly.

    def step(self, batch: Any) -> Tensor:
        """Run one request, and return its new tokens."""
        self._clock.start()
        ids = self._generate(batch, self._timed, self._marks)
        self.token_seconds.append(self._clock.stop()[: self._new_tokens])
        given = batch.inputs.get("decoder_input_ids", batch.inputs["input_ids"]).shape[1]
        if (made := ids.shape[1] - given) != self._new_tokens:
            raise Unsupported(
                f"The model's own generate made {made} tokens where {self._new_tokens} were asked for."
            )
        return ids[:, given:]

    def inspect(self, batch: Any) -> Inspected:
        """Run one request with the timed settings, and return what it made.

        The tokens are forced. Otherwise a near tie could send two settings on to different texts.
        """
        settings = copy.copy(self._timed)
        settings.return_dict_in_generate = settings.output_logits = True
        output = self._generate(batch, settings, prefix_allowed_tokens_fn=lambda _, ids: [int(ids[0])])
        return Inspected(output.logits, _cache_bytes(output))

    def work(self, batch: Any) -> Work:
        """Count what a request does, in two short requests that run eagerly."""
        settings = copy.copy(self._eager)
        settings.max_new_tokens, settings.return_dict_in_generate = 1, True
        with ProductCounter(self._has_tf32) as prefill:
            self._generate(batch, settings)
        settings.max_new_tokens, reads = 2, WeightReads(self._module)
        with cudnn_off(), reads:
            output = self._generate(batch, settings, StoppingCriteriaList([_AfterEachToken(reads.end_token)]))
        flops = None if prefill.unknown_products() else prefill.total.flops
        widest = 2 if self._spec.precision in HALF_TYPES else 8  # Autocast keeps the matrices that it casts.
        read = reads.of_second_token(widest)
        return Work(flops, read, prefill.macs_by_type, _cache_bytes(output), prefill.caveats())

    def _generate(self, batch: Any, settings: Any, hooks: Any = None, **options: Any) -> Any:
        try:
            with self._precision():
                return self._module.generate(
                    **batch.inputs, generation_config=settings, stopping_criteria=hooks, **options
                )
        except ValueError as error:
            if settings.cache_implementation and "cache" in str(error):
                raise Unsupported(
                    f"The model cannot use a static cache: {first_line(error, 200)}."
                ) from error
            raise


def _cache_bytes(output: Any) -> int:
    """Return the size of what a request carries from token to token, whatever kind of object holds it."""
    state = [value for name, value in output.items() if name not in ("sequences", "logits", "scores")]
    return sum(each.nbytes for each in set(reachable_tensors(state)) if each.is_floating_point())

"""What `benchmark=generate` may ask of an engine."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from torch import Tensor

from runner.errors import Unsupported
from runner.inputs.batches import Batch
from runner.kinds.generate import GenerateSpec
from runner.runtime.product_types import MacsByType
from runner.spec.run import RunSpec

Prompts = dict[str, Tensor]
"""`input_ids` and `attention_mask`, padded on the left, and any decoder's `decoder_input_ids`."""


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
    cache_share_read: float = 1.0
    """Below 1 if the cache has room that is not read, as outside a sliding window."""


class Inspected(NamedTuple):
    """The logits of each of a request's new tokens, and the size of its KV cache at the end."""

    logits: tuple[Tensor, ...]
    cache_bytes: int


class Generation(ABC):
    """Runs requests in one engine, and keeps the seconds of each token.

    In every engine, a request begins with the prompts' ids and an empty cache. A token's time ends when its
    id has been chosen, greedily. No end token ends a request.
    """

    cache_kind: str
    """How the KV cache is kept. A `static` one is read whole for every token."""

    def __init__(self, module: Any, spec: RunSpec) -> None:
        from runner.models.transformers.text import ordinary_id  # It needs an optional extra.

        assert isinstance(spec.benchmark, GenerateSpec)
        self.new_tokens, self._ordinary_id = spec.benchmark.new_tokens, ordinary_id(module)
        self.token_seconds: list[list[float]] = []
        """For each request: the seconds to its first token, and then from each token to the next."""

    def step(self, batch: Batch) -> Tensor:
        """Run one request, and return its new tokens."""
        tokens, seconds = self.timed_request(batch.inputs)
        if (made := tokens.shape[1]) != self.new_tokens:
            raise Unsupported(
                f"The model's own generate made {made} tokens where {self.new_tokens} were asked for."
            )
        self.token_seconds.append(seconds)
        return tokens

    def inspect(self, batch: Batch) -> Inspected:
        """Run one request of the timed length, and return what it made.

        The tokens are forced. Otherwise a near tie could send two settings on to different texts.
        """
        ids = batch.inputs["input_ids"]
        return self.forced(batch.inputs, ids.new_full((len(ids), self.new_tokens), self._ordinary_id))

    @abstractmethod
    def timed_request(self, prompts: Prompts) -> tuple[Tensor, list[float]]:
        """Return the new tokens, and the seconds of each."""

    @abstractmethod
    def forced(self, prompts: Prompts, tokens: Tensor) -> Inspected:
        """Decode as the timed requests do, but go on with these tokens, whichever the model would choose.

        In a batch of several, none may be an end token.
        """

    @abstractmethod
    def work(self, batch: Batch) -> Work: ...

    def own_gpu_memory_mb(self) -> float:
        """Return the GPU memory that the engine holds outside PyTorch's allocator."""
        return 0.0

    def release(self) -> None:  # noqa: B027
        """Free what only `forced` and `work` need."""

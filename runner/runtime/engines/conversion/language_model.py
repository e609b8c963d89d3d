"""What the engines share in converting a language model: its identity, its tokenizer and its record."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from runner import scratch
from runner.data.loaders import tokenizing
from runner.errors import InputError, Unsupported
from runner.models.network import Network
from runner.result import arithmetic
from runner.runtime import model_code
from runner.runtime.engines.conversion.export import record_files
from runner.runtime.engines.conversion.stages import Stages, versions
from runner.runtime.engines.conversion.trace import trace, values_digest
from runner.runtime.torch_flags import tf32_allowed
from runner.spec.run import RunSpec

GROUP_SIZE = 32
"""In int4, this many weights share a scale, in every engine."""
LEAST_QUANTIZED = 0.9
"""A model with a smaller share of quantized weights is refused, since its label would mislead."""
CHECKED_PROMPT, SAME_MODEL = 6, 0.01
"""Engines approximate some activations, which moves the logits by less than this."""
WeightsByType = Counter[str]
"""The number of weights in the matrix products that decoding runs, by the name of their type."""


def identity(network: Network, stages: Stages) -> list[object]:
    """Return the part of a cache key that changes with the model's weights, settings or code."""
    module: Any = network.module
    return [
        values_digest([*module.parameters(), *module.buffers()]),
        [type(each).__qualname__ for each in module.modules()],
        module.config.to_json_string(),
        module.generation_config.to_json_string(),
        model_code.identity(stages.spec.model),
        stages.spec.model.runs_users_code and stages.spec.engine != "torch" and _operators(network),
        versions("torch", "transformers"),
    ]


def _operators(network: Network) -> str:
    """A hook or a patched method may depend on anything, and shows only when it runs."""
    ids = torch.ones(1, CHECKED_PROMPT, dtype=torch.long, device=next(network.module.parameters()).device)
    return trace(network, {"input_ids": ids, "attention_mask": torch.ones_like(ids)}).digest


def tokenizer(spec: RunSpec) -> Any:
    """Return the tokenizer to put beside a converted model, or None. Timing does not need it."""
    try:
        return tokenizing.tokenizer(spec.tokenizer) if spec.tokenizer else None
    except InputError:
        return None


def tokenizer_identity(found: Any) -> str | None:
    if not found:
        return None
    with scratch.folder() as folder:
        found.save_pretrained(folder)
        return model_code.digest(sorted(filter(Path.is_file, folder.rglob("*"))))


def require_fp32_decoder(network: Network, library: str) -> None:
    from transformers import PreTrainedModel

    module: Any = network.module
    if not isinstance(module, PreTrainedModel):
        raise Unsupported(
            f"{library} takes a model of transformers, and {network.name} wraps one. "
            "Return the model itself, with any adapters merged, or pass engine=torch."
        )
    if any(
        type(each) is not torch.nn.Parameter or each.dtype != torch.float32 for each in module.parameters()
    ):
        raise Unsupported(
            f"{library} converts fp32 weights, and {network.name} has others. Have model.target return it in "
            "fp32, and pass precision or quantize."
        )
    if module.config.is_encoder_decoder:
        raise Unsupported(
            f"{library} generates text only with a decoder, and {network.name} has an encoder too. "
            "Pass engine=torch."
        )


@torch.no_grad()
def require_same_logits(module: Any, converted: Callable[[Tensor, int], Tensor], library: str) -> None:
    """Check a conversion in fp32, where no quantizing can hide that it is another model.

    `converted` is given ids and the length of the prompt among them. It returns the later ids' logits.
    """
    words, generator = module.get_input_embeddings().num_embeddings, torch.Generator().manual_seed(0)
    ids = torch.randint(words, (1, CHECKED_PROMPT + 3), generator=generator)
    given = ids.to(module.device)
    with tf32_allowed(False):
        logits = module(input_ids=given, attention_mask=torch.ones_like(given)).logits
    expected = logits[:, CHECKED_PROMPT - 1 : -1].cpu()
    if not (error := (converted(ids, CHECKED_PROMPT) - expected).norm() / expected.norm()) < SAME_MODEL:
        raise Unsupported(
            f"{library} does not convert {type(module).__name__} faithfully: in fp32, the logits are "
            f"{error:.1%} from PyTorch's. Try another engine."
        )


def limit_length(stages: Stages, length: int, limit: int, why: str) -> None:
    """For a conversion that may differ from its model beyond `limit` tokens. `length` is a request's."""
    if length > limit:
        raise Unsupported(
            f"{why}, so it is trusted only up to {limit:,} tokens, and a request has {length:,}. "
            "Try another engine."
        )
    stages.request.section.environment["engine_max_length"] = limit


def files_in(folder: Path, first: str) -> list[Path]:
    return [folder / first, *sorted(set(filter(Path.is_file, folder.rglob("*"))) - {folder / first})]


def record(
    network: Network, stages: Stages, files: list[Path], method: str, weights: WeightsByType, before_mb: float
) -> None:
    """Record the files that the engine runs. If they are quantized, record which types their weights have."""
    asked = stages.spec.quantize
    record_files(stages, files, before_mb, method if asked else None)
    if not asked:
        return
    shares = {name: count / weights.total() for name, count in weights.most_common()}
    quantized = sum(share for name, share in shares.items() if name.startswith("int"))
    if quantized < LEAST_QUANTIZED or asked not in arithmetic.notable(shares):
        raise Unsupported(
            f"quantize={asked}: with engine={stages.spec.engine}, only {shares.get(asked, 0):.0%} of the "
            f"weights of {network.name}'s matrix products would be in {asked}. Try another engine."
        )
    stages.request.section.metrics |= {arithmetic.WEIGHT_SHARE + name: each for name, each in shares.items()}


def weights_mb(network: Network) -> float:
    return sum(each.nbytes for each in network.module.parameters()) / 1e6

"""Valid token ids for a model, and the longest sequence that it takes."""

from typing import Any

import torch
from torch import Tensor, nn

from runner.errors import InputError, Unsupported

SPECIAL = ("pad", "bos", "eos", "sep", "cls", "mask", "decoder_start", "image", "video", "audio")


def special_id(config: Any, name: str) -> int | None:
    return next(iter(_special_ids(config, name)), None)


def _special_ids(config: Any, name: str) -> list[int]:
    values = (
        getattr(each, f"{name}_token_{word}", None)
        for each in (config, config.get_text_config(decoder=True))
        for word in ("id", "index")
    )
    return [i for value in values for i in (value if isinstance(value, list) else [value]) if i is not None]


def decoder_start(module: Any) -> int:
    """Return the token that the decoder of a sequence-to-sequence model begins with."""
    settings = module.generation_config if module.can_generate() else module.config
    ids = (getattr(settings, "decoder_start_token_id", None), special_id(module.config, "bos"), 0)
    return next(each for each in ids if each is not None)


def vocabulary_size(config: Any) -> int:
    """Return the number of ids that both the encoder and the decoder know."""
    sides = (config.get_text_config(encoder=True), config.get_text_config(decoder=True))
    if not (sizes := [side.vocab_size for side in sides if getattr(side, "vocab_size", None)]):
        raise InputError("The model's config gives no vocabulary. Describe its inputs in model.inputs.")
    return min(sizes)


def random_ids(config: Any, shape: tuple[int, ...], generator: torch.Generator) -> Tensor:
    """Return ids of ordinary tokens. Padding and end tokens would change the work that a model does."""
    special = {each for name in SPECIAL for each in _special_ids(config, name)}
    ordinary = torch.tensor(
        [i for i in range(vocabulary_size(config)) if i not in special], device=generator.device
    )
    return ordinary[torch.randint(len(ordinary), shape, generator=generator, device=generator.device)]


def ordinary_id(module: Any) -> int:
    """Return one id that ends no text, by the config or by the settings for generation."""
    ends = module.generation_config.eos_token_id
    special = {each for name in SPECIAL for each in _special_ids(module.config, name)}
    special |= set(ends) if isinstance(ends, list) else {ends}
    size = vocabulary_size(module.config)
    return next((each for each in range(size // 2, size) if each not in special), 0)


def max_length(config: Any, module: nn.Module | None = None) -> int | None:
    """Return the number of positions, or None if the model has no limit. It is exact only with `module`."""
    text = config.get_text_config(decoder=True)
    limit = getattr(text, "max_target_positions", None) or getattr(text, "max_position_embeddings", None)
    if not limit or limit < 0:
        return None
    for name, layer in module.named_modules() if module else ():
        if name.endswith("position_embeddings") and getattr(layer, "padding_idx", None) is not None:
            return int(limit - layer.padding_idx - 1)  # As RoBERTa does, it counts from after the padding id.
    return int(limit)


def check_length(name: str, length: int, limit: int | None, keys: str) -> None:
    if limit and length > limit:
        raise Unsupported(f"{name} takes at most {limit:,} tokens, and {keys} is {length:,}. Lower it.")

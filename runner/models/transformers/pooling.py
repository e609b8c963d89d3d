"""How a sentence-transformers model turns its tokens' outputs into one embedding."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from torch import Tensor
from transformers.utils import cached_file

from runner.inputs.trees import tensors
from runner.spec.model import TransformersSpec

FILE = "1_Pooling/config.json"


def of(spec: TransformersSpec) -> Callable[[Any, Tensor], Tensor] | None:
    """Return None unless the model's own file names the mean or the first token."""
    try:
        settings = json.loads(Path(cached_file(spec.name, FILE) or "").read_bytes())
    except (OSError, ValueError):
        return None
    modes = [name for name, is_on in settings.items() if name.startswith("pooling_mode_") and is_on]
    mode = settings.get("pooling_mode") or "+".join(modes).removeprefix("pooling_mode_")
    return {"mean": _mean, "mean_tokens": _mean, "cls": _first, "cls_token": _first}.get(str(mode))


def _mean(output: Any, mask: Tensor) -> Tensor:
    hidden = next(tensors(output)).float().masked_fill(mask[..., None] == 0, 0)
    return hidden.sum(1) / mask.sum(1, keepdim=True)


def _first(output: Any, mask: Tensor) -> Tensor:
    return next(tensors(output))[:, 0]

"""Get a stateful model's logits from OpenVINO itself, since its GenAI library gives out only tokens."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from runner.runtime.engines.generation import Prompts


def logits(request: Any, prompts: Prompts, tokens: Tensor) -> tuple[Tensor, ...]:
    """Prefill the prompts, feed the tokens one at a time, and return the logits that precede each."""
    request.reset_state()
    ids, mask = prompts["input_ids"].numpy(), prompts["attention_mask"].numpy()
    names, found = [each.any_name for each in request.model_inputs], []
    for column in tokens.numpy().T:
        inputs = {
            "input_ids": ids,
            "attention_mask": mask,
            "position_ids": np.maximum(mask.cumsum(axis=1) - 1, 0)[:, -ids.shape[1] :],
            "beam_idx": np.arange(len(ids), dtype=np.int32),
        }
        output = request.infer({name: inputs[name] for name in names}, share_outputs=True)
        found.append(torch.tensor(output["logits"][:, -1]))
        ids, mask = column[:, None], np.pad(mask, ((0, 0), (0, 1)), constant_values=1)
    return tuple(found)

"""Weights from a file, without running any code in it."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

from runner.errors import InputError, shortened

WRAPPERS = ("state_dict", "model_state_dict", "model")
"""Keys under which training scripts keep the weights in a checkpoint."""
PREFIXES = ("_orig_mod.", "module.", "_orig_mod.")
"""What torch.compile and DistributedDataParallel put before every name, in either order."""


def load_state(module: nn.Module, path: Path) -> None:
    """Load a safetensors file or a saved state dict. Every name and shape must fit."""
    state, expected = _read(path), module.state_dict()
    for prefix in PREFIXES:
        if state.keys().isdisjoint(expected) and all(name.startswith(prefix) for name in state):
            state = {name.removeprefix(prefix): value for name, value in state.items()}
    try:
        module.load_state_dict(state)
    except RuntimeError as error:
        problems = " ".join(f"{shortened(line, 200)}." for line in str(error).splitlines()[1:4])
        raise InputError(f"model.weights: {path} does not fit this model. {problems}") from error


def _read(path: Path) -> Mapping[str, Any]:
    try:
        if path.suffix.lower() == ".safetensors":
            return safetensors.torch.load_file(path)
        state = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise InputError(
            f"model.weights: {path} is not plain tensors, and pickled code is never run. "
            "Save the weights with torch.save(model.state_dict(), ...) or as .safetensors."
        ) from error
    except Exception as error:
        raise InputError(f"model.weights: {path} is damaged or is not a weights file ({error}).") from error
    if isinstance(state, Mapping):
        state = next((state[key] for key in WRAPPERS if isinstance(state.get(key), Mapping)), state)
    if not isinstance(state, Mapping) or not all(isinstance(name, str) for name in state):
        raise InputError(f"model.weights: {path} holds no state dict. Save model.state_dict().")
    return state

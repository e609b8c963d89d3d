"""Load weights from a file without running any code that it contains."""

import contextlib
import os
import pickle
import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import nn

from runner.errors import InputError, shortened

WRAPPERS = ("state_dict", "model_state_dict", "model_state", "model", "module", "net", "network", "weights")
"""Keys under which training scripts keep the weights in a checkpoint."""
COMPILED = "_orig_mod."
"""What torch.compile adds to the names of a module's weights."""
SKIPPED_OBJECTS = (
    "argparse.Namespace",
    "types.SimpleNamespace",
    *(f"numpy.{core}.multiarray.{name}" for core in ("core", "_core") for name in ("scalar", "_reconstruct")),
    "numpy.dtype",
    "numpy.ndarray",
    *(f"{module}.{name}Path" for module in ("pathlib", "pathlib._local") for name in ("Posix", "Windows")),
    *(f"datetime.{name}" for name in ("datetime", "date", "timedelta", "timezone")),
    *(
        f"builtins.{name}"
        for name in ("bool", "dict", "float", "int", "list", "long", "range", "slice", "str")
    ),
    "typing.Any",
    "omegaconf.dictconfig.DictConfig",
    "omegaconf.listconfig.ListConfig",
    "omegaconf.base.ContainerMetadata",
    "omegaconf.base.Metadata",
    *(f"omegaconf.nodes.{name}Node" for name in ("Any", "Boolean", "Float", "Integer", "String")),
)
SKIPPED_MAPPINGS = (
    "collections.defaultdict",
    "lightning.fabric.utilities.data.AttributeDict",
    "lightning_fabric.utilities.data.AttributeDict",
    "pytorch_lightning.utilities.parsing.AttributeDict",
)
"""What training scripts save beside the weights. None is imported or called: an inert stand-in is made."""


class _Skipped:
    """Stands in for an object in a checkpoint, and discards its contents."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


class _SkippedMapping:
    """Stands in for a subclass of dict, which torch can fill only if it is a plain mapping."""

    def __new__(cls, *arguments: object) -> Any:
        return OrderedDict()


def load_state(module: nn.Module, path: Path) -> None:
    """Load a safetensors file or a saved state dict. Every name and shape must fit."""
    state = _with_shared_weights(read_state(path), module)
    state = _with_shared_weights(_without_prefix(state, module, path), module)
    try:
        module.load_state_dict(state)
    except RuntimeError as error:
        problems = " ".join(f"{shortened(line, 200)}." for line in str(error).splitlines()[1:4])
        raise InputError(f"model.weights: {path} does not fit this model. {problems}") from error


def read_state(path: Path) -> Mapping[str, Any]:
    stand_ins: list[Any] = [(_Skipped, name) for name in SKIPPED_OBJECTS]
    stand_ins += [(_SkippedMapping, name) for name in SKIPPED_MAPPINGS]
    try:
        if path.suffix.lower() == ".safetensors":
            return safetensors.torch.load_file(path)
        with torch.serialization.safe_globals(stand_ins):
            state = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        named = re.search(r"GLOBAL (\S+)", str(error))
        cause = f"refers to {named[1]}" if named else "is not plain tensors"
        raise InputError(
            f"model.weights: {path} {cause}, and pickled code is never run. "
            "Save the weights with torch.save(model.state_dict(), ...) or as .safetensors."
        ) from error
    except Exception as error:
        raise InputError(f"model.weights: {path} is damaged or is not a weights file ({error}).") from error
    if isinstance(state, Mapping):
        state = next((state[key] for key in WRAPPERS if isinstance(state.get(key), Mapping)), state)
    if not isinstance(state, Mapping) or not all(isinstance(name, str) for name in state):
        raise InputError(f"model.weights: {path} holds no state dict. Save model.state_dict().")
    return state


@contextlib.contextmanager
def weights_only() -> Iterator[None]:
    """Keep a library from running pickled code in weights that it downloads, as torch.hub would."""
    names = ("TORCH_FORCE_WEIGHTS_ONLY_LOAD", "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")
    before = {name: os.environ.pop(name) for name in names if name in os.environ}
    os.environ[names[0]] = "1"
    try:
        yield
    finally:
        os.environ.pop(names[0], None)
        os.environ.update(before)


def _without_prefix(state: Mapping[str, Any], module: nn.Module, path: Path) -> Mapping[str, Any]:
    """Return the module's part of a wrapper's state, as of DistributedDataParallel or a LightningModule."""
    expected = module.state_dict().keys()
    wanted = [name for name, _ in module.named_parameters()] or list(expected)
    if not wanted or state.keys() >= set(wanted):
        return state
    if not any(COMPILED in name for name in expected):
        state = {name.replace(COMPILED, ""): value for name, value in state.items()}
    prefixes = [name.removesuffix(wanted[0]) for name in state if f".{name}".endswith(f".{wanted[0]}")]
    whole = [prefix for prefix in prefixes if all(prefix + name in state for name in wanted)]
    if len(whole) > 1:
        raise InputError(
            f"model.weights: {path} holds several copies of this model, under {' and '.join(whole[:3])} "
            "Save the one to measure by itself."
        )
    # If no prefix fits wholly, one that every name has still makes for a clearer error.
    prefix = next(
        iter(whole or [each for each in prefixes if all(name.startswith(each) for name in state)]), ""
    )
    return {name.removeprefix(prefix): value for name, value in state.items() if name.startswith(prefix)}


def _with_shared_weights(state: Mapping[str, Any], module: nn.Module) -> Mapping[str, Any]:
    """Add the other names of each weight that layers share. safetensors stores it under only one."""
    names_of: dict[int, list[str]] = defaultdict(list)
    for name, weight in module.state_dict(keep_vars=True).items():
        names_of[id(weight)].append(name)
    added = {
        other: state[name]
        for names in names_of.values()
        for name in names
        if name in state
        for other in names
        if other not in state
    }
    return {**state, **added} if added else state

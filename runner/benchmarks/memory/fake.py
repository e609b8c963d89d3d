"""Put a network on fake tensors, which have shapes and no data, to predict its memory."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch._subclasses.fake_tensor import FakeTensorMode

from runner import models
from runner.benchmarks.harness.context import Context
from runner.errors import InputError, Unsupported, first_line
from runner.models.network import Network
from runner.result import Section

WITHOUT_WEIGHTS = {"weights": None, "pretrained": False}
"""The values of weights make no difference to their size, so they are neither fetched nor read."""
DEPENDS_ON_DATA = ("DataDependent", "DynamicOutputShape", "GuardOnDataDependent")
"""The names of PyTorch's errors for a value that a fake tensor does not have."""
SHAPE_RULES = "_meta_registrations.py"
"""PyTorch's file of rules for fake tensors, some of which refuse what the real kernel takes."""
MEASURE = "Measure it at a small batch, with benchmark.predict=false."
NOT_THE_MODEL = (f"{Path(torch.__file__).parent}/", str(Path(__file__).parents[1]))


def network(context: Context, section: Section, inference: bool) -> Network:
    """Build the network with no memory for its weights, unless its builder has to compute with them."""
    model = context.spec.model
    model = model.model_copy(
        update={key: value for key, value in WITHOUT_WEIGHTS.items() if hasattr(model, key)}
    )
    try:
        if model.kind not in ("transformers", "timm", "torchvision", "custom"):
            return models.build(model, context.build_options(torch.device("cpu"), inference))
        options = context.build_options(torch.device("meta"), inference)
        with options.device:
            return models.build(model, options)
    except (RuntimeError, InputError, TypeError) as error:
        if "meta" not in str(error).lower():
            raise
    section.notes.append(
        "The model cannot be built without values, so its weights did take the host's memory."
    )
    return models.build(model, context.build_options(torch.device("cpu"), inference))


@contextlib.contextmanager
def faked(context: Context, built: Network) -> Iterator[None]:
    """Replace the network's tensors with fake ones on the device. Within the block, every new one is fake."""
    if isinstance(built.module, torch.jit.ScriptModule):
        raise Unsupported("TorchScript cannot run on fake tensors. Pass benchmark.predict=false.")
    spec, is_recurrent = context.spec, any(isinstance(each, nn.RNNBase) for each in built.module.modules())
    if is_recurrent and (spec.trains or context.device.is_gpu):
        raise Unsupported(
            f"{built.name} has recurrent layers, whose saved workspace only the real kernel knows. {MEASURE}"
        )
    if spec.fold_batch_norm and not spec.trains:
        raise Unsupported(f"fold_batch_norm=true needs real weights to fold. {MEASURE}")
    try:
        with FakeTensorMode(allow_non_fake_inputs=True):
            _replace_tensors(built.module, context.device.torch, context.spec.channels_last)
            yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        if not type(error).__name__.startswith(DEPENDS_ON_DATA):
            if not any(each.filename.endswith(SHAPE_RULES) for each in frames):
                raise
            raise Unsupported(
                f"PyTorch cannot run {built.name} on fake tensors: {first_line(error, 200)}. {MEASURE}"
            ) from error
        line = next(
            (each for each in reversed(frames) if not each.filename.startswith(NOT_THE_MODEL)), frames[0]
        )
        raise Unsupported(
            f"{built.name}'s memory cannot be predicted, because its shapes or its path depend on its data: "
            f"{first_line(error, 100)}, at `{line.line}` ({Path(line.filename).name}, line {line.lineno}). "
            f"{MEASURE}"
        ) from error


def _replace_tensors(root: nn.Module, device: torch.device, channels_last: bool) -> None:
    replaced: dict[int, tuple[Tensor, Tensor]] = {}  # Tied weights must stay one tensor.

    def fake(tensor: Tensor) -> Any:
        if id(tensor) not in replaced:
            layout = torch.channels_last if channels_last and tensor.ndim == 4 else torch.contiguous_format
            made = torch.empty(tensor.shape, dtype=tensor.dtype, device=device, memory_format=layout)
            is_parameter = isinstance(tensor, nn.Parameter)
            replaced[id(tensor)] = tensor, nn.Parameter(made, tensor.requires_grad) if is_parameter else made
        return replaced[id(tensor)][1]

    for module in root.modules():
        registered = [*module.named_parameters(recurse=False, remove_duplicate=False)]
        registered += module.named_buffers(recurse=False, remove_duplicate=False)  # type: ignore[arg-type]
        loose = [
            (name, each) for name, each in vars(module).items() if isinstance(each, Tensor) and each.is_meta
        ]
        for name, tensor in (*registered, *loose):
            setattr(module, name, fake(tensor))

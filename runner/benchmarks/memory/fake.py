"""Put a network on fake tensors, which have shapes and no data, to predict its memory."""

import contextlib
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch import Tensor, nn
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode, unset_fake_temporarily
from torch.utils._python_dispatch import TorchDispatchMode

from runner import models
from runner.benchmarks.harness.context import Context
from runner.benchmarks.memory.stored_parts import stored_parts
from runner.data import lengths
from runner.errors import InputError, Unsupported, first_line
from runner.inputs.trees import map_tensors, reachable_tensors
from runner.models import packed_weights
from runner.models.network import Network
from runner.models.synthetic_inputs import repeating
from runner.result import Section

WITHOUT_WEIGHTS = {"weights": None, "pretrained": False}
"""The values of weights make no difference to their size, so they are neither fetched nor read."""
DEPENDS_ON_DATA = ("DataDependent", "DynamicOutputShape", "GuardOnDataDependent")
"""The names of PyTorch's errors for a value that a fake tensor does not have."""
SHAPE_RULES = "_meta_registrations.py"
"""PyTorch's file of rules for fake tensors, some of which refuse what the real kernel takes."""
MEASURE = "Measure it at a small batch, with benchmark.predict=false."
COMPRESSED = f"A fake tensor cannot stand in for a compressed or quantized weight. {MEASURE}"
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
            built = models.build(model, options)
        if not _sparse_tensors(built.module):
            return built  # A sparse tensor's size depends on its values.
    except (RuntimeError, InputError, TypeError) as error:
        if not any(word in str(error).lower() for word in ("meta", "sparse")):
            raise
    section.notes.append(
        "The model cannot be built without values, so its weights did take the host's memory."
    )
    return models.build(model, context.build_options(torch.device("cpu"), inference))


def with_longest_samples(context: Context, built: Network, training: bool, size: int) -> Network:
    """If the dataset has sequences, give the network's synthetic batches the shape of its longest."""
    if context.spec.dataset.kind not in ("text", "custom"):
        return built
    count = min(size, 2)
    if not (known := lengths.of(feed := context.feed(built, count, training))):
        return built
    batch = lengths.one_batch(feed, [*known.longest_batch(1), *known.shortest_batch][:count])
    inputs, target = (repeating(map_tensors(torch.Tensor.cpu, each), count) for each in batch[:2])
    return replace(built, signature=replace(built.signature, inputs=inputs, target=target))


def without_full_masks(built: Network) -> Network:
    """Leave out an attention mask that is all ones, as a transformers model itself does with a real one."""
    make = built.signature.inputs
    if not (make and hasattr(built.module, "base_model_prefix")):
        return built
    example = make(built.signature.nearest_batch(2), torch.Generator())
    if not (isinstance(example, dict) and "attention_mask" in example and example["attention_mask"].all()):
        return built

    def unmasked(size: int, generator: torch.Generator) -> Any:
        return {name: each for name, each in make(size, generator).items() if name != "attention_mask"}

    return replace(built, signature=replace(built.signature, inputs=unmasked))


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
    if packed_weights.find(built.module):
        raise Unsupported(f"{built.name} has quantized layers, which cannot run on fake tensors. {MEASURE}")
    if spec.fold_batch_norm and not spec.trains:
        raise Unsupported(f"fold_batch_norm=true needs real weights to fold. {MEASURE}")
    _add_parts_of_sparse_tensors(built.module)
    try:
        with FakeTensorMode(allow_non_fake_inputs=True), _RealStorageSizes(), _without_packed_sequences():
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


class _RealStorageSizes(TorchDispatchMode):
    """Gives an operator's output the storage that it would really have, where a fake one has another."""

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        if func.is_view and func is not torch.ops.aten.lift_fresh.default and _is_real_and_dense(args[0]):
            with unset_fake_temporarily():  # A fake view of a real constant would count as a copy of it.
                return func(*args, **(kwargs or {}))
        output = func(*args, **(kwargs or {}))
        # The kernel of `fold` shrinks a tensor of its input's size into its output, which keeps that memory.
        if func is torch.ops.aten.col2im.default and args[0].numel() > output.numel():
            return output.new_empty(args[0].numel())[: output.numel()].view(output.shape)
        return output


def _is_real_and_dense(value: object) -> bool:
    return isinstance(value, Tensor) and not isinstance(value, FakeTensor) and value.layout == torch.strided


def _sparse_tensors(root: nn.Module) -> list[Tensor]:
    held = reachable_tensors([vars(each) for each in root.modules()])
    return list({id(each): each for each in held if each.layout != torch.strided}.values())


def _add_parts_of_sparse_tensors(root: nn.Module) -> None:
    """A fake sparse tensor has no entries, so dense buffers of the same size stand in for them."""
    held = _sparse_tensors(root)
    if not all(each.is_sparse for each in held):
        raise Unsupported(COMPRESSED)
    for number, part in enumerate(part for each in held for part in stored_parts(each)):
        root.register_buffer(f"sparse_part_{number}", part)


def _replace_tensors(root: nn.Module, device: torch.device, channels_last: bool) -> None:
    replaced: dict[int, tuple[Tensor, Tensor]] = {}  # Tied weights must stay one tensor.

    def fake(tensor: Tensor) -> Any:
        if id(tensor) not in replaced:
            made = _empty_like(tensor, device, channels_last)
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


def _empty_like(tensor: Tensor, device: torch.device, channels_last: bool) -> Tensor:
    if tensor.is_sparse:
        return torch.empty(tensor.shape, dtype=tensor.dtype, device=device, layout=torch.sparse_coo)
    if tensor.layout != torch.strided or hasattr(tensor, "__tensor_flatten__"):
        raise Unsupported(COMPRESSED)
    layout = torch.channels_last if channels_last and tensor.ndim == 4 else torch.contiguous_format
    return torch.empty(tensor.shape, dtype=tensor.dtype, device=device, memory_format=layout)


def _without_packed_sequences() -> contextlib.AbstractContextManager[Any]:
    """transformers reads the position ids to see that each row is one sequence, which fake ones cannot show.

    It would then build a whole mask for each layer, where a real step has none.
    """
    if not (masks := sys.modules.get("transformers.masking_utils")):
        return contextlib.nullcontext()
    return mock.patch.object(masks, "find_packed_sequence_indices", lambda position_ids: None)

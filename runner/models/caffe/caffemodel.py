"""Load weights from a .caffemodel, matching layers by name."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from google.protobuf.message import DecodeError
from torch import Tensor, nn

from runner.errors import InputError
from runner.models.caffe import schema
from runner.models.layers.normalization import BatchNorm
from runner.models.weights import load_state

MAX_BYTES = 2**31 - 1
"""Protobuf's own limit."""

STATE_DICT_SUFFIXES = (".safetensors", ".pt", ".pth", ".bin", ".ckpt", ".tar")


def load_weights(graph: nn.Module, path: Path) -> None:
    """Load a .caffemodel or a state dict. A .caffemodel's layers that the graph lacks are ignored."""
    if path.suffix.lower() in STATE_DICT_SUFFIXES:
        load_state(graph, path)
        return
    stored = _stored_layers(path)
    loaded: set[Tensor] = set()
    absent = []
    for layer in graph.children():
        if not layer.state_dict():
            continue
        # Layers with the same name take that name's entries in order; any extra layers reuse the last entry.
        if entries := stored.get(str(layer.layer_name)):
            _load_layer(layer, entries.pop(0) if len(entries) > 1 else entries[0], path)
            loaded.update(layer.parameters())
        elif not getattr(layer, "filled", False):
            absent.append(layer)
    for layer in absent:
        if isinstance(layer, BatchNorm) or not loaded.issuperset(layer.parameters()):
            raise InputError(
                f'model.weights: {path} has no weights for layer "{layer.layer_name}". '
                "Use the weights that were trained with this network."
            )


def read_message(path: Path, message_name: str) -> Any:
    """Parse a binary protobuf file. Raise InputError if it cannot be read."""
    message = schema.new(message_name)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over protobuf's limit of 2 GiB.")
        message.ParseFromString(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except DecodeError as error:
        raise InputError(f"{path} is cut short or is not a binary Caffe file. Fetch it again.") from error
    return message


def blob_tensor(blob: Any) -> Tensor:
    """Convert a stored blob to a tensor. Raise ValueError if its values do not match its shape."""
    shape = (
        list(blob.shape.dim) if blob.HasField("shape") else [blob.num, blob.channels, blob.height, blob.width]
    )
    chunks, kind = (blob.double_data, "<f8") if blob.double_data else (blob.data, "<f4")
    values = np.frombuffer(b"".join(chunks), kind).astype(np.float32)
    return torch.from_numpy(values.reshape(shape if any(shape) else values.shape))


def _stored_layers(path: Path) -> dict[str, list[Any]]:
    if path.suffix.lower() == ".h5":
        raise InputError(f"model.weights: {path} is in HDF5. Save it from Caffe as a binary .caffemodel.")
    net, stored = read_message(path, "Weights"), defaultdict(list)
    for layer in [*net.layer, *(old.layer if old.HasField("layer") else old for old in net.layers)]:
        if layer.blobs:
            stored[layer.name].append(layer.blobs)
    return stored


def _without_leading_ones(shape: torch.Size) -> list[int]:
    """Strip leading axes of length 1, which old files add to give every blob four axes."""
    dims = list(shape)
    while dims and dims[0] == 1:
        del dims[0]
    return dims


@torch.no_grad()
def _load_layer(layer: Any, blobs: Any, path: Path) -> None:
    where = f'model.weights: {path} does not fit layer "{layer.layer_name}"'
    targets = list(layer.parameters())
    if isinstance(layer, BatchNorm):
        targets = [layer.running_mean, layer.running_var, torch.empty(1), *targets]
    try:
        values = [blob_tensor(blob) for blob in blobs]
    except ValueError as error:
        raise InputError(f"{where}: a blob's values do not fill its shape. The file is damaged.") from error
    if [_without_leading_ones(value.shape) for value in values] != [
        _without_leading_ones(target.shape) for target in targets
    ]:
        raise InputError(
            f"{where}: it holds {[list(value.shape) for value in values]} and the layer needs "
            f"{[list(target.shape) for target in targets]}. Check the input size and the number of classes."
        )
    if isinstance(layer, BatchNorm):
        # The statistics are running sums; the third blob is their total weight.
        weight = float(values[2])
        values[:2] = [value * (1 / weight if weight else 0) for value in values[:2]]
    for target, value in zip(targets, values, strict=True):
        target.copy_(value.reshape(target.shape))

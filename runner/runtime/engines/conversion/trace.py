"""Identify a network by what it computes: every operator of one forward pass, with its weights."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.weak import WeakIdKeyDictionary

from runner.inputs.trees import call, map_tensors, named_tensors, tensors
from runner.models.network import Arithmetic, Network
from runner.runtime import model_code
from runner.runtime.cost import operator_cost
from runner.runtime.torch_flags import cudnn_off, fused_attention_off


class TracedPass(NamedTuple):
    """What one forward pass shows of a network."""

    digest: str
    """It changes with the operators, their wiring, the weights or the names, not with the input values."""
    arithmetic: Arithmetic


def trace(network: Network, inputs: Any) -> TracedPass:
    named = dict(named_tensors(inputs))
    with torch.no_grad(), cudnn_off(), fused_attention_off(), _Recorder(named) as recorder:
        output = call(network.module.eval(), inputs)
    recorder.add([(name, recorder.label(each)) for name, each in named_tensors(output)])
    recorder.add([name for name, _ in network.module.named_modules()])
    return TracedPass(recorder.hash.hexdigest(), Arithmetic(recorder.convolutions, recorder.products))


def file_digest(network: Network) -> str:
    assert network.file
    return model_code.digest(network.file.paths)


def values_digest(tree: Any) -> str:
    total = hashlib.sha256()
    for tensor in tensors(tree):
        total.update(f"{tensor.dtype}{tuple(tensor.shape)}".encode())
        values = tensor.detach().to_dense().cpu().contiguous().flatten()
        total.update(values.view(torch.uint8).numpy().data if values.numel() else b"")
    return total.hexdigest()


class _Recorder(TorchDispatchMode):
    """Hashes each operator call. A tensor that no call has made is a constant, so its values are hashed."""

    def __init__(self, inputs: dict[str, Tensor]) -> None:
        super().__init__()
        self.hash = hashlib.sha256()
        self.convolutions = self.products = self._made = 0
        self._labels = WeakIdKeyDictionary()
        for name, tensor in inputs.items():
            self._labels[tensor] = f"{name} {tensor.dtype} {tuple(tensor.shape)} {tensor.device.type}"
        self.add(list(self._labels.values()))

    def add(self, value: object) -> None:
        self.hash.update(repr(value).encode())

    def label(self, tensor: Tensor) -> Any:
        if tensor not in self._labels:
            self._labels[tensor] = values_digest(tensor)
        return self._labels[tensor]

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        self.add((str(func), map_tensors(self.label, (args, kwargs))))
        output = func(*args, **(kwargs or {}))
        for tensor in tensors(output):
            self._labels[tensor] = f"result {self._made}"
            self._made += 1
        if cost := operator_cost(func, args, output):
            if "convolution" in str(func):
                self.convolutions += cost.macs
            else:
                self.products += cost.macs
        return output

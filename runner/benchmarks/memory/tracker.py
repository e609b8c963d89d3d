"""Follow the life of every tensor's storage, on real or on fake tensors.

PyTorch's MemTracker counts in the same way, but gives neither a timeline nor a module's separate calls.
"""

import math
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch._subclasses.fake_tensor import FakeTensor
from torch.utils._python_dispatch import TorchDispatchMode

from runner.benchmarks.memory.stored_parts import stored_parts
from runner.errors import Unsupported
from runner.inputs.trees import tensors
from runner.result.metrics import MEMORY_KINDS

CUDA_ROUNDING = 512
"""The caching allocator hands out multiples of this many bytes."""


@dataclass(eq=False)
class Allocation:
    """One storage, which all views and in-place results of a tensor share. Its times are ticks."""

    bytes: int
    kind: str
    made: int
    freed: int | None = None
    saved: int | None = None
    """When autograd first saved it for the backward pass."""

    def is_live_at(self, tick: int) -> bool:
        return self.made <= tick and (self.freed is None or tick < self.freed)


class StorageTracker(TorchDispatchMode):
    """Records when each storage on one device is made and freed. Every event is one tick of its clock."""

    def __init__(self, device: torch.device) -> None:
        super().__init__()
        self.allocations: list[Allocation] = []
        self.kind = "temporaries"
        """The kind that a new storage gets."""
        self.is_saving = False
        """Whether the function that is running is this tracker's own, and so no row."""
        self.now = 0
        self._device, self._rounding = device.type, CUDA_ROUNDING if device.type == "cuda" else 1
        self._live: dict[int, Allocation] = {}

    def tick(self) -> int:
        self.now += 1
        return self.now

    def label(self, held: Iterable[Tensor], kind: str) -> None:
        """Give these tensors' storages a kind. Any that is not known yet has been there from the start."""
        for storage in self._storages(held):
            (self._live.get(id(storage)) or self._add(storage, 0)).kind = kind

    def saving(self) -> torch.autograd.graph.saved_tensors_hooks:
        """Return a context in which each tensor that autograd saves is noted."""

        def pack(tensor: Tensor) -> Tensor:
            for storage in self._storages([tensor]):
                if (known := self._live.get(id(storage))) and known.saved is None:
                    known.saved = self.tick()
            self.is_saving = True
            detached = tensor.detach()  # An output that held itself would never be freed.
            self.is_saving = False
            return detached

        return torch.autograd.graph.saved_tensors_hooks(pack, lambda tensor: tensor)

    def timeline(self) -> np.ndarray:
        """Return the bytes in use at each tick, with a column for each of `MEMORY_KINDS`."""
        changes = np.zeros((self.now + 1, len(MEMORY_KINDS)), np.int64)
        for each in self.allocations:
            changes[each.made, MEMORY_KINDS.index(each.kind)] += each.bytes
            if each.freed is not None:
                changes[each.freed, MEMORY_KINDS.index(each.kind)] -= each.bytes
        return changes.cumsum(axis=0)

    def __torch_dispatch__(self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        # An input that no operator has made is a constant of the model's. `torch.tensor` is the exception.
        for storage in self._storages(tensors(args)) if func is not torch.ops.aten.lift_fresh.default else ():
            if id(storage) not in self._live:
                self._add(storage, 0).kind = "parameters"
        output = func(*args, **(kwargs or {}))
        if not func.is_view and any(
            isinstance(each, FakeTensor) and each.is_sparse for each in tensors(output)
        ):
            raise Unsupported(
                "The step makes a sparse tensor, whose size the data decides. Pass benchmark.predict=false."
            )
        for storage in self._storages(tensors(output)):
            known = self._live.get(id(storage))
            if not known or known.bytes != self._size(storage):  # An `out=` argument is resized in place.
                self._free(id(storage))
                self._add(storage, self.tick())
        return output

    def _storages(self, held: Iterable[Tensor]) -> list[Any]:
        # A fake tensor's storage is on the meta device, so ask the tensor where it is.
        here = (each for each in held if each.device.type == self._device)
        return [part.untyped_storage() for each in here for part in stored_parts(each)]

    def _size(self, storage: Any) -> int:
        return math.ceil(storage.nbytes() / self._rounding) * self._rounding

    def _add(self, storage: Any, tick: int) -> Allocation:
        self.allocations.append(made := Allocation(self._size(storage), self.kind, tick))
        self._live[id(storage)] = made
        weakref.finalize(storage, _free_in, weakref.ref(self), id(storage)).atexit = False
        return made

    def _free(self, key: int) -> None:
        if known := self._live.pop(key, None):
            known.freed = self.tick()


def _free_in(tracker: "weakref.ref[StorageTracker]", key: int) -> None:
    if alive := tracker():
        alive._free(key)

"""Copy batches from reused host buffers to the device. On CUDA a copy overlaps the previous step."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

Buffers = dict[str, Tensor]
"""A batch's tensors, each with the batch as its first axis."""


class NoTransfer:
    """The transfer for the CPU, which uses the host's buffers directly and copies nothing."""

    def __init__(self, host: list[Buffers]) -> None:
        self._host = host

    def start(self, slot: int, images: int) -> None:
        pass

    @contextmanager
    def on_device(self, slot: int, images: int) -> Iterator[Buffers]:
        yield {name: tensor[:images] for name, tensor in self._host[slot].items()}

    def wait_until_free(self, slot: int) -> None:
        pass


class CudaTransfer:
    """Copies batches to the GPU on a side stream, alternating between two sets of device buffers.

    At most two copies may have been started and not yet consumed with `on_device`. They must be consumed in
    the order in which they were started.
    """

    def __init__(
        self,
        host: list[Buffers],
        device: torch.device,
        cuda: Any = torch.cuda,
        allocate: Callable[..., Tensor] = torch.empty_like,
    ) -> None:
        self._host, self._device, self._cuda = host, device, cuda
        self._copy_stream = cuda.Stream(device)
        self._buffers = [{name: allocate(t, device=device) for name, t in host[0].items()} for _ in range(2)]
        self._copied = [cuda.Event() for _ in host]
        self._consumed = [cuda.Event() for _ in self._buffers]
        for event in self._consumed:
            # The allocator may have handed out memory that queued work is still using.
            event.record(cuda.current_stream(device))
        self._started = 0
        self._buffer_of_slot: dict[int, int] = {}

    def start(self, slot: int, images: int) -> None:
        """Queue the copy of a filled slot."""
        buffer_index = self._buffer_of_slot[slot] = self._started % len(self._buffers)
        self._started += 1
        self._copy_stream.wait_event(self._consumed[buffer_index])
        with self._cuda.stream(self._copy_stream):
            for name, tensor in self._host[slot].items():
                self._buffers[buffer_index][name][:images].copy_(tensor[:images], non_blocking=True)
        self._copied[slot].record(self._copy_stream)

    @contextmanager
    def on_device(self, slot: int, images: int) -> Iterator[Buffers]:
        """Yield the slot's device tensors, valid for work queued on the current stream inside the block."""
        buffer_index, stream = self._buffer_of_slot[slot], self._cuda.current_stream(self._device)
        stream.wait_event(self._copied[slot])
        try:
            yield {name: tensor[:images] for name, tensor in self._buffers[buffer_index].items()}
        finally:
            self._consumed[buffer_index].record(stream)

    def wait_until_free(self, slot: int) -> None:
        """Wait until the host may write to the slot again."""
        self._copied[slot].synchronize()


Transfer = NoTransfer | CudaTransfer


def transfer_for(host: list[Buffers], device: torch.device) -> Transfer:
    return CudaTransfer(host, device) if device.type == "cuda" else NoTransfer(host)

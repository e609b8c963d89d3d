"""Run an ONNX Runtime session on PyTorch's own memory, with no copy in either direction."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from onnx import TensorProto
from torch import Tensor

from runner.models.onnx.graph import TORCH_TYPES
from runner.runtime.devices import Device
from runner.runtime.engines.base import NodeTime
from runner.runtime.engines.conversion.file_engine import NamedTensors
from runner.runtime.engines.conversion.layer_names import LayerNames
from runner.runtime.engines.onnxruntime import profile
from runner.runtime.product_types import MacsByType

Observe = Callable[[NamedTensors], MacsByType | None]
ONNX_TYPES = {dtype: number for number, dtype in TORCH_TYPES.items()}


class SessionBinding:
    """ONNX Runtime's `Binding`."""

    def __init__(self, session: Any, device: Device, observe: Observe, inputs: NamedTensors | None) -> None:
        """`inputs` have the only shape that it will get. None stands for any."""
        self._observe = observe
        self._session, self._device, self._io = session, device, session.io_binding()
        self._place = device.torch.type, device.torch.index or 0
        self._input_names = [each.name for each in session.get_inputs()]
        self._output_names = [each.name for each in session.get_outputs()]
        self._outputs = _allocate_outputs(session, inputs, device) if inputs else None
        for name, tensor in zip(self._output_names, self._outputs or [], strict=False):
            self._io.bind_output(name, *self._describe(tensor))

    def bind(self, inputs: NamedTensors) -> None:
        for name in self._input_names:
            self._io.bind_input(name, *self._describe(inputs[name]))

    def run(self) -> list[Tensor]:
        if self._outputs is None:  # Their shapes may differ from the last run's, so the engine allocates.
            self._io.clear_binding_outputs()
            for name in self._output_names:
                self._io.bind_output(name, *self._place)
        if self._device.is_asynchronous:
            # The engine has a stream of its own, which neither waits for PyTorch's nor is seen by its events.
            self._device.synchronize()
            self._session.run_with_iobinding(self._io)
            self._io.synchronize_outputs()
        else:
            self._session.run_with_iobinding(self._io)
        return self._outputs or list(map(torch.from_dlpack, self._io.get_outputs()))

    def macs_by_type(self, inputs: NamedTensors) -> MacsByType | None:
        return self._observe(inputs)

    def node_times(self, names: LayerNames) -> Iterator[list[NodeTime]]:
        file = Path(self._session.end_profiling())
        events = json.loads(file.read_bytes())
        file.unlink()
        return profile.by_run(events, names)

    def _describe(self, tensor: Tensor) -> tuple[Any, ...]:
        return *self._place, ONNX_TYPES[tensor.dtype], tuple(tensor.shape), tensor.data_ptr()


def _allocate_outputs(session: Any, inputs: NamedTensors, device: Device) -> list[Tensor] | None:
    """Return a tensor for each output, or None unless the inputs' shapes decide all of theirs."""
    known = {
        axis: size
        for each in session.get_inputs()
        for axis, size in zip(each.shape, inputs[each.name].shape, strict=False)
        if isinstance(axis, str)
    }
    outputs = []
    for each in session.get_outputs():
        shape = [known.get(axis, axis) for axis in each.shape]
        # An output of unknown rank has the same empty shape as a scalar.
        if not shape or not all(isinstance(size, int) and size > 0 for size in shape):
            return None
        dtype = TORCH_TYPES[TensorProto.DataType.Value(each.type.removeprefix("tensor(")[:-1].upper())]
        outputs.append(torch.empty(shape, dtype=dtype, device=device.torch))
    return outputs

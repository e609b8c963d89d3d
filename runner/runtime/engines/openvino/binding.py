"""Run a compiled OpenVINO model on PyTorch's own memory, with no copy in either direction."""

from collections.abc import Callable, Iterator
from typing import Any

import openvino
import torch
from torch import Tensor

from runner.runtime.engines.base import NodeTime
from runner.runtime.engines.conversion.file_engine import NamedTensors
from runner.runtime.engines.conversion.layer_names import LayerNames
from runner.runtime.product_types import MacsByType


class RequestBinding:
    """OpenVINO's `Binding`: one inference request of a compiled model."""

    def __init__(
        self, compiled: Any, names: list[str], profiled: bool, observe: Callable[[], MacsByType | None]
    ) -> None:
        """`names` has the name of each of the model's inputs, in order."""
        self._observe = observe
        self._compiled, self._names, self._request = compiled, names, compiled.create_infer_request()
        self._is_static = all(each.partial_shape.is_static for each in compiled.outputs)
        self._outputs: list[Tensor] | None = None
        self._profiles: list[Any] | None = [] if profiled else None

    def bind(self, inputs: NamedTensors) -> None:
        for index, name in enumerate(self._names):
            self._request.set_input_tensor(index, openvino.Tensor(inputs[name].numpy(), shared_memory=True))

    def run(self) -> list[Tensor]:
        self._request.infer(share_outputs=True)
        if self._profiles is not None:
            self._profiles.append(self._request.profiling_info)
        if self._outputs is None or not self._is_static:
            self._outputs = [torch.from_numpy(each.data) for each in self._request.output_tensors]
        return self._outputs

    def macs_by_type(self, inputs: NamedTensors) -> MacsByType | None:
        return self._observe()

    def node_times(self, names: LayerNames) -> Iterator[list[NodeTime]]:
        assert self._profiles is not None
        operations = {op.get_friendly_name(): op for op in self._compiled.get_runtime_model().get_ops()}
        earlier: dict[str, float] = {}
        for count, profile in enumerate(self._profiles, 1):
            found = []
            for node in (each for each in profile if each.status.name == "EXECUTED"):
                # OpenVINO gives the mean of all runs so far, so this run's time is the change in their sum.
                total = count * node.real_time.total_seconds()
                seconds, earlier[node.node_name] = total - earlier.get(node.node_name, 0.0), total
                operation = operations[node.node_name]
                fused = operation.get_rt_info()["originalLayersNames"].astype(str).split(",")
                shape = operation.get_output_partial_shape(0)
                sizes = list(shape.to_shape()) if shape.is_static else None
                found.append(NodeTime(node.node_name, node.node_type, names.of_names(fused), sizes, seconds))
            yield found

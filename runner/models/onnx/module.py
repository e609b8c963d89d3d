"""An ONNX file as a torch module, which gives the reference outputs that an engine is checked against."""

from pathlib import Path
from typing import Any

import onnxruntime
import torch
from onnx import ModelProto
from torch import Tensor, nn

from runner.errors import InputError, Unsupported, shortened
from runner.inputs.trees import tensors
from runner.models.network import Arithmetic
from runner.models.onnx import arithmetic, graph, inputs
from runner.spec import onnx_file


class OnnxModule(nn.Module):
    """A `ModelFile` that runs in ONNX Runtime on the CPU, with no optimization. It is never timed."""

    def __init__(self, path: Path, model: ModelProto) -> None:
        super().__init__()
        self.paths = onnx_file.files(path, model)
        self.weights = graph.weights_by_type(model)
        self.weight_count = self.weights.total()
        self.inputs = inputs.declared(model)
        self.input_names = [each.name for each in self.inputs]
        self._outputs = [each.name for each in model.graph.output]
        self._session: Any = None

    def forward(self, /, *positional: Tensor, **named: Tensor) -> Any:
        given = self.named(named or positional)
        self._session = self._session or self._open(onnxruntime.SessionOptions())
        device = next(iter(given.values())).device
        outputs = [torch.from_numpy(each).to(device) for each in self._run(self._session, given)]
        return outputs[0] if len(outputs) == 1 else dict(zip(self._outputs, outputs, strict=True))

    def named(self, batch: Any) -> dict[str, Tensor]:
        names, given = [each.name for each in self.inputs], list(tensors(batch))
        if len(given) != len(names) or (isinstance(batch, dict) and batch.keys() != set(names)):
            raise InputError(
                f"The inputs of {self.paths[0]} are {', '.join(names)}. Give each in model.inputs."
            )
        given = [batch[name] for name in names] if isinstance(batch, dict) else given
        return {
            each.name: _as_declared(tensor, each) for each, tensor in zip(self.inputs, given, strict=True)
        }

    def arithmetic(self, batch: Any) -> tuple[Arithmetic, list[str]]:
        options = onnxruntime.SessionOptions()

        def run() -> Any:
            self._run(session := self._open(options), self.named(batch))
            return session

        found = arithmetic.profiled(options, run)
        convolutions = sum(each.macs or 0 for each in found if "Conv" in each.operator)
        products = sum(each.macs or 0 for each in found) - convolutions
        uncounted = {each.operator for each in found if each.macs is None}
        return Arithmetic(convolutions, products), sorted(uncounted)

    def release(self) -> None:
        self._session = None

    def _open(self, options: Any) -> Any:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads, options.enable_cpu_mem_arena = torch.get_num_threads(), False
        try:
            return onnxruntime.InferenceSession(self.paths[0], options, ["CPUExecutionProvider"])
        except Exception as error:  # Its errors share no other base class.
            raise Unsupported(
                f"ONNX Runtime cannot load {self.paths[0]}: {shortened(str(error))}."
            ) from error

    def _run(self, session: Any, given: dict[str, Tensor]) -> list[Any]:
        try:
            return session.run(None, {name: each.cpu().numpy() for name, each in given.items()})
        except Exception as error:
            if "alloc" in str(error):
                raise MemoryError(shortened(str(error))) from error
            shapes = ", ".join(f"{name} {list(each.shape)}" for name, each in given.items())
            raise InputError(
                f"{self.paths[0]} does not take {shapes}: {shortened(str(error))}. "
                "Describe its inputs in model.input_size, model.sequence_length or model.inputs."
            ) from error


def _as_declared(tensor: Tensor, declared: inputs.FileInput) -> Tensor:
    tensor = tensor.to(declared.dtype) if declared.dtype.is_floating_point else tensor
    return tensor.movedim(0, declared.batch_axis) if 0 < declared.batch_axis < tensor.ndim else tensor
